"""minicc beside tcc, gcc and clang: the time to compile, and the speed and size of the code."""

from benchmarks.bench import FOLDER, Bench, build, code_size, label, work_folder
from benchmarks.catalog import HELD_OUT, LIBRARIES, REFERENCE, Program
from benchmarks.chart import draw_chart
from benchmarks.measure import Cost, Job
from benchmarks.tables import (Figures, means, milliseconds, print_figures, print_ratios, ratio,
                               relative)

PEERS = [["tcc"], ["gcc", "-O0"], REFERENCE, ["clang-19", "-O2"]]
BASE = " ".join(REFERENCE)
# A fused product rounds differently, and the programs must print what the reference prints.
NEWER = ["-march=x86-64-v3", "-ffp-contract=off"]


def chosen_peers(bench: Bench) -> list[list[str]]:
    return PEERS[:1] if bench.options.only_tcc else PEERS


def compile_times(bench: Bench) -> Figures:
    """Compile time and peak memory, beside the peers'."""
    peers = chosen_peers(bench)
    compilers = [*map(bench.minicc, bench.levels(0, 1, 2)), *peers]

    def measure(program: Program) -> dict[str, Cost]:
        jobs = {label(compiler): Job(program.compile_command(compiler),
                                     work_folder(program.name, compiler)) for compiler in compilers}
        costs = bench.stopwatch.race(jobs)
        for peer in peers:
            program.peer_objects(peer, jobs[label(peer)].folder)
        return costs

    rows = bench.rows(bench.programs(), measure)
    times = {name: {column: cost.seconds for column, cost in row.items()}
             for name, row in rows.items()}
    peaks = {name: {column: cost.mebibytes for column, cost in row.items()}
             for name, row in rows.items()}
    large = {program.name: times[program.name] for program in LIBRARIES if program.name in times}
    print_figures("Compile time, in ms", times, milliseconds)
    if large:
        print_ratios("Compile time of the libraries, as a multiple of tcc's",
                     relative(large, "tcc"))
        if REFERENCE in peers:
            print_figures(f"Compile speed of the libraries, as a multiple of {BASE}'s",
                          relative(large, BASE, inverse=True), ratio)
    print_figures("Peak memory of the compiler, in MiB", peaks, "{:.0f}".format)
    return times


def run_times(bench: Bench) -> Figures:
    """Speed and size of the code, beside the peers'."""
    peers = [peer for peer in PEERS if peer in (*chosen_peers(bench), REFERENCE)]

    def measure(program: Program) -> tuple[dict[str, float], dict[str, float]]:
        ours = {label(compiler): build(program, compiler)
                for compiler in map(bench.minicc, bench.levels(0, 1, 2))}
        executables = ours | {label(peer): program.peer_build(peer) for peer in peers}
        objects = ours | {label(peer): program.peer_objects(peer) for peer in peers}
        return (bench.run_times(program, executables),
                {name: code_size(program.objects(folder)) for name, folder in objects.items()})

    rows = bench.rows(bench.programs(), measure)
    times = {name: times for name, (times, _) in rows.items()}
    sizes = {name: sizes for name, (_, sizes) in rows.items()}
    print_figures("Run time, in ms", times, milliseconds)
    speeds = relative(times, BASE, inverse=True)
    print_ratios(f"Speed of the code, with {BASE} as 1", speeds)
    held_out = {each.name: speeds[each.name] for each in HELD_OUT if each.name in speeds}
    if held_out:
        print_ratios("The same, of the programs that are kept out of tuning", held_out)
    print_ratios(f"Size of the code, with {BASE} as 1", relative(sizes, BASE))
    return times


def with_march(bench: Bench) -> None:
    """Speed of the code for a processor with AVX2, beside the peers'."""
    def measure(program: Program) -> dict[str, float]:
        builds = {"minicc -O2": build(program, bench.minicc(2)),
                  "minicc -O2, v3": build(program, bench.minicc(2, *NEWER)),
                  BASE: program.peer_build(REFERENCE)}
        for peer in ("gcc", "clang-19"):
            builds[f"{peer} -O2, v3"] = program.peer_build([peer, "-O2", *NEWER])
        return bench.run_times(program, builds)

    print_ratios(f"Speed of the code with {NEWER[0]}, with plain {BASE} as 1",
                 relative(bench.rows(bench.programs(), measure), BASE, inverse=True))


def sizes(bench: Bench) -> None:
    """Size of the code at -O2 and at -Os, each beside gcc's at that level."""
    def measure(program: Program) -> dict[str, float]:
        row = {}
        for level in ("-O2", "-Os"):
            compiler = bench.minicc(2, level)
            folder = work_folder(program.name, compiler)
            program.compile(compiler, folder)
            theirs = program.peer_objects(["gcc", level])
            row[level] = code_size(program.objects(folder)) / code_size(program.objects(theirs))
        return row

    print_ratios("Size of the code, with gcc's as 1", bench.rows(bench.programs(), measure))


def both(bench: Bench) -> None:
    """`compile` and `run`, and a chart of one against the other."""
    compiling, running = compile_times(bench), run_times(bench)
    names = [name for name in compiling if name in running]
    if not names:
        return
    # A kernel compiles in little more than a compiler's start-up, which says nothing of its speed.
    large = [program.name for program in LIBRARIES if program.name in names] or names
    x = means(relative({name: compiling[name] for name in large}, "tcc"))
    y = means(relative({name: running[name] for name in names}, BASE))
    path = bench.options.chart or FOLDER / "chart.svg"
    path.write_text(draw_chart({name: (x[name], y[name]) for name in x},
                               f"compile time, tcc = 1 ({len(large)} libraries)",
                               f"run time, {BASE} = 1 ({len(names)} programs)"))
    print(f"The chart is in {path}.\n")
