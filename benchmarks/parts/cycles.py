"""How well the modulo scheduler's model predicts a real processor."""

import json
from statistics import median

from benchmarks.bench import Bench, work_folder
from benchmarks.tables import print_table
from tools.paths import ROOT
from tools.process import check

# A program's loops run faster or slower with where its data and code happen to lie.
RUNS = 5


def cycles(bench: Bench) -> None:
    """The predicted and the measured cycles for an iteration of 30 loops."""
    # At -O1 a loop is neither unrolled nor vectorized, so its iterations are the source's.
    compiler = bench.minicc(1, "-mtune=native")
    folder = work_folder("thirty_loops", compiler)
    check([*compiler, ROOT / "benchmarks/thirty_loops.c", "-lm", "--report=report.json"], folder)
    report = json.loads((folder / "report.json").read_text())
    loops = {function["name"]: function["loops"] for function in report["functions"]}
    runs = [dict(map(str.split, check(["./a.out"], folder).splitlines())) for _ in range(RUNS)]

    rows = []
    errors: list[float] = []
    for name in runs[0]:
        (loop,) = loops[f"loop_{name}"]
        predicted, measured = loop["predicted_cycles"], median(float(run[name]) for run in runs)
        errors.append(predicted / measured - 1)
        rows.append([name, str(loop["ii"] or ""), f"{predicted:.1f}", f"{measured:.1f}",
                     f"{errors[-1]:+.0%}"])
    sizes = sorted(abs(error) for error in errors)
    print_table(f"Cycles for an iteration, by the model of {report['machine']}",
                ["loop", "II", "predicted", "measured", "error"], rows)
    print(f"The error's size is {median(sizes):.0%} at the median, {sum(sizes) / len(sizes):.0%} "
          f"on average and {sizes[-1]:.0%} at most.\n")
