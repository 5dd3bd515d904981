"""A self-checking program: it must exit with 0 however it was compiled."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from tests.runner.directives import directives
from tools.paths import minicc, scratch
from tools.process import Failure, check, decode, expect_output


@dataclass(frozen=True)
class Variant:
    flags: str
    output: str = "obj"

    def __str__(self) -> str:
        return f"{self.flags} --emit={self.output}"


# With the levels' own allocators (fast, fast, global), each allocator meets plain and optimized
# code.
VARIANTS = [
    *(Variant(f"-O{level}", output) for level in range(3) for output in ("obj", "asm", "nasm")),
    Variant("-O1 --regalloc=top-down"),
    Variant("-O1 --regalloc=global"),
    Variant("-O2 --regalloc=fast"),
    Variant("-O2 --regalloc=bottom-up"),
    Variant("-O1 --pipeline-all --pipeliner=classic"),
    Variant("-O2 --pipeline-all --pipeliner=peeling"),
]

ASSEMBLERS = {"asm": ["as"], "nasm": ["nasm", "-felf64"]}


def build(path: Path, flags: list[str], output: str, folder: Path) -> Path:
    compiler = [minicc(), "--verify-each", *flags]
    if output in ASSEMBLERS:
        check([*compiler, f"--emit={output}", path, "-o", "program.s"], folder)
        check([*ASSEMBLERS[output], "program.s", "-o", "program.o"], folder)
        path = folder / "program.o"
    check([*compiler, path, "-lm", "-o", "program"], folder)
    return folder / "program"


def run_program(path: Path, variants: list[Variant], extra_flags: list[str]) -> None:
    own_flags = shlex.split(" ".join(directives(path, "FLAGS")))
    expected = path.with_suffix(".expected")
    for variant in variants:
        if variant.output == "nasm" and directives(path, "NO-NASM"):
            continue
        flags = [*variant.flags.split(), *own_flags, *extra_flags]
        try:
            with scratch() as folder:
                output = check([build(path, flags, variant.output, folder)], folder, timeout=30)
            if expected.exists():
                expect_output(decode(expected.read_bytes()), output)
        except Failure as failure:
            raise Failure(f"with {variant}:\n{failure}") from None
