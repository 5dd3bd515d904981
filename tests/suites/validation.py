"""--validate on real programs, where it must find nothing, and on a compiler with a fault."""

import re
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.catalog import PROGRAMS, Program
from tests.suites.generators import loops
from tools.paths import ROOT, emptied, minicc
from tools.process import run

VALIDATE_SECONDS = 3600
INTERNAL_ERROR = 70
COUNTS = re.compile(r"exercised (\d+) of (\d+) functions and (\d+) of (\d+) blocks")
# A difference, an assertion in a pass, or a rule of the verifier.
BLAME = re.compile(r"internal error: (?:in|verifier, after) ([\w.-]+), in '([^']*)'")

FIRST = ROOT / "tests/files/validate/passes.c"
FOLDERS = ["tests/files/optimizer", "tests/files/select", "tests/files/ssa", "tests/files/switch",
           "tests/files/tail-dup", "tests/files/pipeliner", "tests/files/abi", "tests/programs"]
RANDOM_PROGRAMS = 12
TOO_SLOW = ["sqlite", "duktape", "stb_image"]
LEVELS = [["-O2"], ["-O1", "--pipeline-all"]]


def validate_program(program: Program, flags: list[str], folder: Path) -> None:
    command = program.compile_command([minicc(), "--validate", *flags])
    report = run(command, folder, VALIDATE_SECONDS).require_success().stderr
    exercised, functions, reached, blocks = (sum(map(int, column))
                                             for column in zip(*COUNTS.findall(report)))
    print(f"{program.name} {flags[0]}: {exercised} of {functions} functions, "
          f"{100 * reached // blocks}% of {blocks} blocks", flush=True)


def tests() -> dict[str, Callable[[list[str], Path], None]]:
    return {program.name: partial(validate_program, program) for program in PROGRAMS}


class Corpus:
    """The tests' programs, some random ones and the benchmarks, to try a faulty compiler on."""

    def __init__(self, right: Path, folder: Path) -> None:
        self.right = Path(shutil.copy(right, emptied(folder)))
        sources = [path for name in FOLDERS for path in sorted((ROOT / name).rglob("*"))
                   if path.suffix in (".c", ".mir") and "inputs" not in path.parts]
        for seed in range(1, RANDOM_PROGRAMS + 1):
            sources.append(folder / f"loops{seed}.c")
            sources[-1].write_text(loops.generate(seed))
        sources += [path for program in PROGRAMS
                    if program.name not in TOO_SLOW and not program.flags()
                    for path in program.sources]
        self.sources = [FIRST, *sorted(sources, key=lambda path: path.stat().st_size)]
        self.expected: dict[str, str | None] = {}

    def changed(self, faulty: Path) -> Iterator[list[str]]:
        """The arguments of each compilation whose output the fault changes."""
        for source in self.sources:
            for level in LEVELS:
                arguments = ["-w", *level, "-S", "-o", "-", str(source)]
                if (key := " ".join(arguments)) not in self.expected:
                    result = run([self.right, *arguments])
                    self.expected[key] = result.stdout if result.status == 0 else None
                # A wrong flag on an instruction may change no assembly, so FIRST is always tried.
                if self.expected[key] is not None and (
                        source == FIRST or run([faulty, *arguments]).stdout != self.expected[key]):
                    yield arguments

    def first_blame(self, faulty: Path) -> tuple[str, str] | None:
        """The pass that --validate names, and where."""
        for arguments in self.changed(faulty):
            result = run([faulty, "--validate", *arguments], timeout=VALIDATE_SECONDS)
            if result.status == INTERNAL_ERROR and (blame := BLAME.search(result.stderr)):
                return blame[1], f"in '{blame[2]}' of {Path(arguments[-1]).name}"
        return None
