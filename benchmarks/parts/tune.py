"""For work on the quality of the code: minicc beside a cached gcc -O2 build, in detail."""

import re
import shutil
from collections import Counter
from pathlib import Path

from benchmarks.bench import FOLDER, Bench, build, code_size, label, work_folder
from benchmarks.catalog import REFERENCE, Program
from benchmarks.tables import print_ratios, print_table
from tools.paths import cached, digest
from tools.process import check, expect_output

HOT_FUNCTIONS = 12
PROFILE_SECONDS = 900
DISASSEMBLE = ["objdump", "--disassemble", "--no-show-raw-insn", "program"]


def record_profile(program: Program, executable: Path, folder: Path) -> None:
    """Writes `folder`/callgrind.out, with a line for each instruction that ran."""
    output = check(["valgrind", "--tool=callgrind", "--dump-instr=yes", "--dump-line=no",
                    "--compress-pos=no", "--compress-strings=no", "--separate-recs=1",
                    "--callgrind-out-file=callgrind.out", *program.run_command(executable)],
                   folder, PROFILE_SECONDS)
    expect_output(program.expected, output)


def read_profile(path: Path) -> tuple[Counter[str], Counter[int]]:
    """Instructions run in each function, and at each address of the program itself."""
    by_function: Counter[str] = Counter()
    by_address: Counter[int] = Counter()
    function, in_program = "", False
    lines = iter(path.read_text().splitlines())
    for line in lines:
        if line.startswith("ob="):
            in_program = line.endswith("/program")
        elif line.startswith("fn="):
            function = line[3:].partition(".")[0]  # gcc names its clones f.part.0 and so on
        elif line.startswith("calls="):
            next(lines)  # the callee's cost, which is counted there
        elif line.startswith("0x"):
            address, count = line.split()
            by_function[function] += int(count)
            by_address[int(address, 16)] += int(count) * in_program
    return by_function, by_address


def write_hot_code(folder: Path) -> Counter[str]:
    """Writes hot.s: the hottest functions first, with how often each instruction ran."""
    by_function, by_address = read_profile(folder / "callgrind.out")

    def count(line: str) -> int:
        address = re.match(r" *([0-9a-f]+):\t", line)
        return by_address[int(address[1], 16)] if address else 0

    functions = [text.splitlines() for text in (folder / "program.s").read_text().split("\n\n")]
    functions.sort(key=lambda lines: -sum(map(count, lines)))
    (folder / "hot.s").write_text("\n".join(
        "".join(f"{count(line) or '':>11} {line}\n" for line in lines)
        for lines in functions[:HOT_FUNCTIONS]))
    return by_function


def compare_counts(program: Program, ours: Path, theirs: Path) -> float:
    """Prints both profiles, and returns how many times as many instructions minicc's code runs."""
    record_profile(program, ours, ours)
    reference = program.peer_build(REFERENCE)
    shutil.copytree(cached(f"profiles/{reference.name}-{digest(program.expected)}",
                           lambda folder: record_profile(program, reference, folder)),
                    theirs, dirs_exist_ok=True)
    profiles = write_hot_code(ours), write_hot_code(theirs)
    hottest = [name for name, _ in (profiles[0] | profiles[1]).most_common(HOT_FUNCTIONS)]
    print_table(f"Millions of instructions run in {program.name}", ["function", "minicc", "gcc"],
                [*([name, *(f"{counts[name] / 1e6:,.1f}" for counts in profiles)]
                   for name in hottest),
                 ["all", *(f"{counts.total() / 1e6:,.1f}" for counts in profiles)]])
    return profiles[0].total() / profiles[1].total()


def tune(bench: Bench) -> None:
    """minicc against gcc -O2 alone, keeping both programs and their assembly."""
    def measure(program: Program) -> dict[str, float]:
        theirs = work_folder(program.name, REFERENCE)
        shutil.copy(program.peer_build(REFERENCE) / "program", theirs)
        their_size = code_size(program.objects(program.peer_objects(REFERENCE)))
        ours = {f"-O{level}": build(program, bench.minicc(level)) for level in bench.levels(2)}
        for folder in [theirs, *ours.values()]:
            (folder / "program.s").write_text(check(DISASSEMBLE, folder))
        if bench.options.count:
            row = {f"{level} instructions": compare_counts(program, folder, theirs)
                   for level, folder in ours.items()}
        else:
            times = bench.run_times(program, {**ours, "gcc": theirs})
            row = {f"{level} speed": times["gcc"] / times[level] for level in ours}
        return row | {f"{level} size": code_size(program.objects(folder)) / their_size
                      for level, folder in ours.items()}

    print_ratios(f"With {label(REFERENCE)} as 1", bench.rows(bench.programs(), measure))
    print(f"The programs and their assembly are in {FOLDER}.")
