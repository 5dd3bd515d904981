"""Where compile time goes: threads, phases, the back end beside llc, and start-up."""

import re
from collections import defaultdict

from benchmarks.bench import Bench, label, work_folder
from benchmarks.catalog import COMPILE_SECONDS, DUKTAPE, LIBRARIES, Program
from benchmarks.measure import Job
from benchmarks.tables import (milliseconds, print_figures, print_ratios, print_table, ratio,
                               relative)
from tools.paths import ROOT
from tools.process import Command, Failure, check, run

ONE_THREAD = "--threads=1"
THREAD_FLAGS: dict[str, list[str]] = {"one thread": [ONE_THREAD], "all cores": []}
PHASE_RUNS = 3


def race_commands(bench: Bench, name: str, commands: dict[str, Command]) -> dict[str, float]:
    costs = bench.stopwatch.race({column: Job(command, work_folder(name, [column]))
                                  for column, command in commands.items()})
    return {column: cost.seconds for column, cost in costs.items()}


def threads(bench: Bench) -> None:
    """Compile time on one thread and on all cores."""
    compilers = {f"-O{level}, {name}": bench.minicc(level, *flags)
                 for level in bench.levels(0, 1, 2) for name, flags in THREAD_FLAGS.items()}

    def measure(program: Program) -> dict[str, float]:
        return race_commands(bench, program.name,
                             {name: program.compile_command(compiler)
                              for name, compiler in {**compilers, "tcc": ["tcc"]}.items()})

    print_ratios("Compile time by number of threads, as a multiple of tcc's",
                 relative(bench.rows(bench.programs(LIBRARIES), measure), "tcc"))


def debug_info(bench: Bench) -> None:
    """What -g adds to the compile time, on one thread."""
    def measure(program: Program) -> dict[str, float]:
        def job(level: int, *flags: str) -> Job:
            compiler = bench.minicc(level, ONE_THREAD, *flags)
            return Job(program.compile_command(compiler), work_folder(program.name, compiler))
        return {f"-O{level}": bench.stopwatch.duel(job(level), job(level, "-g"))
                for level in bench.levels(0, 1, 2)}

    print_ratios("Compile time with -g, over that without",
                 bench.rows(bench.programs(LIBRARIES), measure))


def phase_times(program: Program, compiler: list[str]) -> dict[str, float]:
    """The seconds that --time-passes reports for each phase, in the fastest of a few runs."""
    def read() -> dict[str, float]:
        result = run(program.compile_command([*compiler, ONE_THREAD, "--time-passes"]),
                     work_folder(program.name, compiler), COMPILE_SECONDS).require_success()
        times: dict[str, float] = defaultdict(float)
        for time, phase in re.findall(r"^ *([\d.]+) ms .*?(\S+)$", result.stderr, re.MULTILINE):
            times[phase] += float(time) / 1000
        if not {"frontend", "total"} <= times.keys():
            raise Failure(f"no times of 'frontend' and 'total' in:\n{result.report()}")
        return times
    return min((read() for _ in range(PHASE_RUNS)), key=lambda times: times["total"])


def phases(bench: Bench) -> None:
    """The time of each phase, on one thread."""
    levels = bench.levels(0, 1, 2)
    rows = bench.rows(bench.programs([DUKTAPE]),
                      lambda program: [phase_times(program, bench.minicc(level))
                                       for level in levels])
    for name, columns in rows.items():
        in_order = dict.fromkeys(phase for times in reversed(columns) for phase in times)
        print_table(f"Phases of compiling {name} on one thread, in ms",
                    ["phase", *(f"-O{level}" for level in levels)],
                    [[phase, *(milliseconds(times[phase]) if phase in times else ""
                               for times in columns)] for phase in in_order])


def llc(bench: Bench) -> None:
    """The back end at -O0 on one thread, beside LLVM's."""
    def measure(program: Program) -> list[str]:
        folder = work_folder(program.name, ["bitcode"])
        check(program.compile_command(["clang-19", "-O0", "-emit-llvm"]), folder, COMPILE_SECONDS)
        module = folder / "linked.module"
        check(["llvm-link-19", *sorted(folder.glob("*.bc")), "-o", module])
        # minicc's back end is handed MIR in memory, so llc is not charged for reading its input.
        theirs = race_commands(bench, program.name, {
            "llc": ["llc-19", "-O0", "-filetype=obj", "-relocation-model=pic", "-disable-verify",
                    module, "-o", "module.o"],
            "reading": ["opt-19", "-disable-output", "-disable-verify", module]})
        ours = phase_times(program, bench.minicc(0))
        back_ends = [theirs["llc"] - theirs["reading"], ours["total"] - ours["frontend"]]
        return [*map(milliseconds, [theirs["llc"], *back_ends]), ratio(back_ends[0] / back_ends[1])]

    rows = bench.rows(bench.programs([DUKTAPE]), measure)
    print_table("The back end at -O0 on one thread, in ms",
                ["program", "llc-19", "without start-up and reading", "minicc", "times as fast"],
                [[name, *cells] for name, cells in rows.items()])


def startup(bench: Bench) -> None:
    """The time to compile a hello-world that includes stdio.h."""
    compilers = [*map(bench.minicc, bench.levels(0, 1, 2)), ["tcc"], ["gcc"], ["clang-19"]]
    times = bench.rows({"hello.c": ROOT / "examples/hello.c"}, lambda source: race_commands(
        bench, "hello", {label(compiler): [*compiler, "-c", source] for compiler in compilers}))
    print_figures("Time to compile a hello-world, in ms", times, lambda time: f"{time * 1000:.2f}")
