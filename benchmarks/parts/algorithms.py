"""What the core algorithms gain: passes on and off, and the allocators side by side."""

import re
from collections import Counter
from pathlib import Path

from benchmarks.bench import Bench, build, run_job, work_folder
from benchmarks.catalog import COMPILE_SECONDS, REFERENCE, Program
from benchmarks.tables import print_figures, print_ratios, relative
from tools.process import Failure, run

SWITCHES = {"tail duplication": "-fno-tail-dup", "modulo scheduling": "-fno-modulo-sched"}
ALLOCATORS = ["bottom-up", "top-down", "fast", "global"]


def object_code(program: Program, folder: Path) -> list[bytes]:
    return [path.read_bytes() for path in program.objects(folder)]


def passes(bench: Bench) -> None:
    """Tail duplication and modulo scheduling, or the passes of --pass, each on and off."""
    switches = {name: f"--disable-pass={name}" for name in bench.options.passes} or SWITCHES
    for level in bench.levels(2):
        def measure(program: Program) -> dict[str, float]:
            on = build(program, bench.minicc(level))
            off = {name: build(program, bench.minicc(level, flag))
                   for name, flag in switches.items()}
            return {name: 1.0 if object_code(program, folder) == object_code(program, on)
                    else bench.stopwatch.duel(run_job(program, on), run_job(program, folder))
                    for name, folder in off.items()}

        print_ratios(f"Speed at -O{level} with each pass, over the speed without it "
                     "(1.00 where the code is the same)",
                     bench.rows(bench.programs(), measure))


def build_and_count(program: Program, compiler: list[str]) -> tuple[Path, Counter[str]]:
    folder = work_folder(program.name, compiler)
    command = program.compile_command([*compiler, "--stats"])
    result = run(command, folder, COMPILE_SECONDS).require_success()
    program.link(compiler, folder, folder)
    counts: Counter[str] = Counter()
    for count, name in re.findall(r"^ *(\d+) +\S+ +(.+)$", result.stderr, re.MULTILINE):
        counts[name] += int(count)
    if not counts:
        raise Failure(f"no statistics in:\n{result.report()}")
    return folder, counts


def allocators(bench: Bench) -> None:
    """The allocators' spills, reloads and run times, on the same optimized code."""
    base = " ".join(REFERENCE)
    for level in bench.levels(1):
        def measure(program: Program) -> tuple[dict[str, float], dict[str, float]]:
            builds = {name: build_and_count(program, bench.minicc(level, f"--regalloc={name}"))
                      for name in ALLOCATORS}
            folders = {name: folder for name, (folder, _) in builds.items()}
            return (bench.run_times(program, folders | {base: program.peer_build(REFERENCE)}),
                    {f"{kind}, {name}": counts[kind] for kind in ("spills", "reloads")
                     for name, (_, counts) in builds.items()})

        rows = bench.rows(bench.programs(), measure)
        times = {name: times for name, (times, _) in rows.items()}
        print_figures(f"Spills and reloads in the code at -O{level}",
                      {name: counts for name, (_, counts) in rows.items()}, "{:,}".format)
        print_ratios(f"Speed at -O{level} with each allocator, with {base} as 1",
                     relative(times, base, inverse=True))
