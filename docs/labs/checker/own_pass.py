"""Lab 6: builds a pass into a copy of minicc, and tries it on more than the lab's own input."""

import random
import re
from functools import cached_property
from pathlib import Path
from subprocess import CompletedProcess

from checker.compiler import Wrong, compare, minicc, run, saved
from checker.variants import folder_of

TABLE_LINE = '  {"cheapen", cheapen, 1, Local, Generic, "shift instead of multiplying"},\n'
# What ninja and make print around the compiler's messages.
BUILD_CHATTER = re.compile(r"^(\[|FAILED:|ninja:|g?make|.*lab_table\.cpp).*\n", re.MULTILINE)
COSTLY = re.compile(r"= (mul|[su]div|[su]rem) ")
OPCODES = ("mul", "udiv", "urem", "sdiv", "srem", "add", "xor")


def make_input(seed: str | None) -> tuple[str, list[str]]:
    """The lab's input and more, and the names of the functions that must become cheap."""
    rng = random.Random(seed or "")
    text, cheap = (folder_of(6) / "input.mir").read_text(), ["times8", "split"]
    for bits in (8, 32, 64):
        powers = {1, 2, 2 ** (bits - 1), *(2 ** rng.randrange(2, bits - 1) for _ in range(3))}
        for opcode in OPCODES:
            for constant in [*sorted(powers), 6, 2 ** rng.randrange(2, bits - 1) + 1, -4]:
                name = f"{opcode}{bits}_by_{constant}".replace("-", "minus_")
                text += (f"\nfunction @{name}(%x:i{bits}, %n:i{bits}) -> i{bits} {{\n"
                         "  branch eq %n, 0, none, some\nnone:\n  return 0\nsome:\n"
                         f"  %y = {opcode} i{bits} %x, {constant}\n  return %y\n}}\n")
                if opcode in OPCODES[:3] and constant in powers:
                    cheap.append(name)
            text += (f"\nfunction @{opcode}{bits}_of_16(%x:i{bits}) -> i{bits} {{\n"
                     f"  %y = {opcode} i{bits} 16, %x\n  return %y\n}}\n")
    return text, cheap


class PassAttempt:
    def __init__(self, path: Path, seed: str | None) -> None:
        self.path = path
        self.input, self.cheap = make_input(seed)

    @cached_property
    def compiler(self) -> Path:
        """minicc-lab, beside minicc, from a copy of the pass table that has one more line."""
        build = minicc().parent.parent
        if not (build / "CMakeCache.txt").exists():
            raise Wrong(f"{minicc()} is not in a build folder; run ./dev build")
        settings = (build / "CMakeCache.txt").read_text()
        root = Path(re.findall(r"^minicc_SOURCE_DIR:STATIC=(.*)", settings, re.MULTILINE)[0])
        table = (root / "driver/pass_table.cpp").read_text()
        if '{"cheapen"' in table:
            raise Wrong("the pass is in driver/pass_table.cpp already, so minicc itself runs it")
        table = re.sub(r'^ *\{"build-ssa".*\n', lambda line: line[0] + TABLE_LINE, table, 1, re.M)
        if re.search(r'["\n]', str(self.path.resolve())):
            raise Wrong("C++ cannot include a file with a quote or a line break in its name")
        (build / "driver/lab_table.cpp").write_text(f'#include "{self.path.resolve()}"\n{table}')
        try:
            run("cmake", "--build", build, "--target", "minicc-lab")
        except Wrong as wrong:
            raise Wrong(BUILD_CHATTER.sub("", str(wrong))) from None
        return minicc().with_name("minicc-lab")

    @cached_property
    def result(self) -> CompletedProcess[str]:
        with saved("input.mir", self.input) as path:
            return run(self.compiler, path, "--passes=cheapen", "--remarks=cheapen",
                       "--verify-each", "--emit=mir")

    def same_results(self) -> None:
        with saved("cheapened.mir", self.result.stdout) as path:
            try:
                compare(path, self.input)
            except Wrong as wrong:
                first = str(wrong).replace(f"{path.parent}/", "")
                raise Wrong(re.split(r"\n +\d+ \| ", first)[0]) from None

    def nothing_costly(self) -> None:
        bodies = dict(re.findall(r"^function @(\w+)(.*?)^}", self.result.stdout, re.M | re.S))
        for name in self.cheap:
            if left := [line for line in bodies[name].splitlines() if COSTLY.search(line)]:
                raise Wrong("\n".join([f"in @{name}:", *left]))

    def has_remarks(self) -> None:
        remarked = set(re.findall(r":(\d+):\d+: remark: .", self.result.stderr))
        name = ""
        for number, line in enumerate(self.input.splitlines(), 1):
            name = found[1] if (found := re.match(r"function @(\w+)", line)) else name
            if name in self.cheap and COSTLY.search(line) and str(number) not in remarked:
                raise Wrong(f"in @{name}, there is none for\n{line}")
