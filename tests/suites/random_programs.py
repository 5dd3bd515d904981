"""The kinds of random program, each with the answer that minicc's build must print."""

import shutil
import signal
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tests.suites.flags import FEATURE_LEVELS, require_processor
from tests.suites.generators import loops, signatures, vectors
from tools.cases import Skip
from tools.paths import ROOT, cached, digest, emptied, minicc
from tools.process import Failure, check, expect_output, run

C_FLAGS = ["-w", "-I/usr/include/csmith"]
RANDOM_MIR = ROOT / "build/bin/random-mir"
SIGNATURES_PER_PROGRAM = 50
REFERENCE_SECONDS = 1  # a Csmith program that runs longer usually never ends
RUN_SECONDS = 20


@dataclass(frozen=True)
class Program:
    source: Path
    expected: str
    # The further arguments of each build that must be made of it.
    builds: list[list[str]] = field(default_factory=lambda: [[*C_FLAGS, "-lm"]])

    def command(self, flags: list[str], build: list[str]) -> list[str]:
        return [minicc(), "--verify-each", *flags, self.source.name, *build, "-o", "program"]

    def verify(self, flags: list[str]) -> None:
        folder = self.source.parent
        (folder / "expected").write_text(self.expected)
        for build in self.builds:
            require_processor(flags + build)
            try:
                check(self.command(flags, build), folder)
                expect_output(self.expected, check(["./program"], folder, RUN_SECONDS))
            except Failure as failure:
                raise Failure(f"with {' '.join(flags + build)}:\n{failure}") from None


def reference_output(source: Path, compiler: list[str]) -> str:
    check([*compiler, *C_FLAGS, source.name, "-lm", "-o", "reference"], source.parent)
    # The limit is on processor time, so that a busy machine skips no more than a quiet one.
    result = run(["prlimit", f"--cpu={REFERENCE_SECONDS}", "./reference"], source.parent)
    (source.parent / "reference").unlink()
    if result.status == -signal.SIGKILL:
        raise Skip("the reference build runs too long")
    if result.status != 0:
        raise Failure(f"the reference build fails:\n{result.report()}")
    return result.stdout


def csmith_program(options: list[str], seed: int, folder: Path) -> Program:
    def generate(entry: Path) -> None:
        check(["csmith", *options, "--seed", str(seed), "--output", "test.c"], entry)
        try:
            (entry / "expected").write_text(reference_output(entry / "test.c", ["gcc"]))
        except Skip:
            (entry / "test.c").unlink()
    entry = cached(f"csmith{''.join(options)}/{seed}", generate)
    if not (entry / "expected").exists():
        raise Skip("the program does not end")
    return Program(Path(shutil.copy(entry / "test.c", folder)), (entry / "expected").read_text())


def loops_program(seed: int, folder: Path) -> Program:
    source = folder / "test.c"
    source.write_text(loops.generate(seed))
    # Without the flag, gcc 12 turns `0.0 - (double)i` into `-(double)i`, which is -0.0 for 0.
    compiler = ["gcc", "-frounding-math"]

    def record(entry: Path) -> None:
        (entry / "expected").write_text(reference_output(source, compiler))
    entry = cached(f"loops/{digest(' '.join(compiler) + source.read_text())}", record)
    return Program(source, (entry / "expected").read_text())


def vectors_program(seed: int, folder: Path) -> Program:
    source = folder / "test.c"
    source.write_text(vectors.generate(seed))

    def record(entry: Path) -> None:
        (entry / "expected").write_text(reference_output(source, ["gcc", "-fwrapv"]))
    entry = cached(f"vectors/{digest(source.read_text())}", record)
    return Program(source, (entry / "expected").read_text(),
                   [[*C_FLAGS, level] for level in FEATURE_LEVELS])


def signatures_program(numbers: Iterable[int], folder: Path) -> Program:
    source = folder / "test.c"
    source.write_text(signatures.generate(numbers))

    # A vector of 32 bytes travels in another way with AVX, so both halves must agree on that.
    avx = ["-mavx" if "-mavx" in source.read_text() else "-mno-avx"]
    require_processor(avx)

    def compile_halves(entry: Path) -> None:
        for half in ("CALLER", "CALLEE"):
            check(["gcc", "-O1", "-w", "-fno-strict-aliasing", *avx, f"-D{half}", "-c", source,
                   "-o", f"{half}.o"], entry)
        # Its va_arg, for one, can fault on an aligned structure that came in registers.
        check(["gcc", "CALLER.o", "CALLEE.o", "-o", "reference"], entry)
        if run(["./reference"], entry).stdout != "done\n":
            raise Skip("gcc disagrees with itself")
    shutil.copytree(cached(f"abi/{digest(source.read_text())}", compile_halves), folder,
                    dirs_exist_ok=True)
    return Program(source, "done\n",
                   [["CALLEE.o", "-DCALLER", *avx], ["CALLER.o", "-DCALLEE", *avx]])


def signature_numbers(seed: int) -> range:
    return range(seed * SIGNATURES_PER_PROGRAM, (seed + 1) * SIGNATURES_PER_PROGRAM)


def abi_program(seed: int, folder: Path) -> Program:
    return signatures_program(signature_numbers(seed), folder)


def interpreted(source: Path) -> Program:
    return Program(source, check([minicc(), "--interpret", source], timeout=RUN_SECONDS),
                   [["-lm"]])


def mir_program(seed: int, folder: Path) -> Program:
    source = folder / "test.mir"
    source.write_text(check([RANDOM_MIR, str(seed)]))
    return interpreted(source)


def compare_mir_batch(seeds: range, flags: list[str], folder: Path) -> None:
    """Many programs in one module share the cost of starting processes and linking."""
    require_processor(flags)
    (folder / "test.mir").write_text(check([RANDOM_MIR, str(seeds.start), str(len(seeds))]))
    try:
        expected = check([minicc(), "--interpret", "test.mir"], folder)
        check([minicc(), "--threads=1", *flags, "test.mir", "-lm", "-o", "program"], folder)
        expect_output(expected, check(["./program"], folder, RUN_SECONDS))
    except Failure as failure:
        for seed in seeds:
            try:
                mir_program(seed, emptied(folder / "alone")).verify(flags)
            except Failure as alone:
                raise Failure(f"{alone}\nin the program of seed {seed}") from None
        raise Failure(f"with {' '.join(flags)}:\n{failure}\nbut no program fails alone") from None


# Each writes the program of a seed into a folder.
GENERATORS: dict[str, Callable[[int, Path], Program]] = {
    "csmith": partial(csmith_program, []),
    "csmith-small": partial(csmith_program, ["--max-funcs", "3"]),
    "loops": loops_program,
    "vectors": vectors_program,
    "abi": abi_program,
    "mir": mir_program,
}
