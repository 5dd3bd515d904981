"""Lists what the random MIR programs do not reach, and fails if there is any.

A pass is reached if it changes a function. A fold rule, or any other counter that the source has,
is reached if --stats shows it.
"""

import argparse
import re
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.suites.random_programs import RANDOM_MIR
from tools.cases import add_jobs_option
from tools.paths import ROOT, minicc, project_files, scratch
from tools.process import Failure, check, run
from tools.rules.language import read_rules

BATCH = 25
PRINTED_BATCHES = 5  # printing after every pass is slow
# Batches take turns among these, so that each allocator and expander counts.
FLAGS = [["-O2"], ["-O2", "--pipeline-all", "--pipeliner=peeling"],
         ["-O1", "--pipeline-all", "-mtune=textbook"],
         ["-O2", "--pipeline-all", "--pipeliner=validate", "--regalloc=top-down"],
         ["-O2", "-fno-inline"]]
OUT_OF_REACH = {
    "pass check-calls": "it only reports",
    "pass keep-tail-calls.2": "no pass puts work after the programs' tail calls",
    "pass pin-variables": "the programs do not call setjmp",
    "variables pinned": "the same",
    "pass place-roots": "the programs have no collector",
    "instructions given up on": "it means that rules undo each other",
    "values kept in memory": "it takes a function of many thousands of blocks",
}
FUNCTION = re.compile(r"^(?:; after (\S+)\n)?(function (\S+?)\(.*?^})$", re.M | re.S)


def counters_in_source() -> set[str]:
    text = "".join((ROOT / name).read_text()
                   for name in project_files("passes/*.cpp", "target-x86/*.cpp"))
    return set(re.findall(r'\bcount\(\s*"([^"]+)"', text))


def passes_that_change(source: str, dumps: str) -> set[str]:
    latest: dict[str, str] = {}
    changing = set()
    for label, text, name in FUNCTION.findall(source + dumps):
        text = re.sub(r"%[\w.]+|\bb\d+|^entry:\n", "", text, flags=re.M)  # names are no change
        if label and text != latest[name]:
            changing.add(label)
        latest[name] = text
    return changing


def reach_of(index: int, first_seed: int) -> Counter[str]:
    source = check([RANDOM_MIR, str(first_seed + index * BATCH), str(BATCH)])
    printing = ["--print-after=all"] * (index < PRINTED_BATCHES)
    with scratch() as folder:
        Path(folder, "test.mir").write_text(source)
        report = run([minicc(), *FLAGS[index % len(FLAGS)], *printing, "--stats", "-c", "test.mir"],
                     folder).require_success().stderr
    reached = Counter(f"pass {label}" for label in passes_that_change(source, report))
    for count, name in re.findall(r"^ *(\d+) \S+ (.+)$", report, re.M):
        reached[name] += int(count)
    return reached


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev reach", description=__doc__)
    parser.add_argument("-n", "--count", type=int, default=2000, metavar="N",
                        help="how many programs (default: 2000)")
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    parser.add_argument("--all", action="store_true", help="also say how often each is reached")
    add_jobs_option(parser)
    options = parser.parse_args()
    batches = range((options.count + BATCH - 1) // BATCH)
    try:
        with ThreadPoolExecutor(options.jobs) as pool:
            reached = sum(pool.map(lambda index: reach_of(index, options.seed), batches),
                          Counter[str]())
    except Failure as failure:
        raise SystemExit(str(failure)) from None

    wanted = {
        "passes": {f"pass {line.split()[0]}"
                   for line in check([minicc(), "--list-passes"]).splitlines()},
        "rules": {f"rule {rule.name}" for rule in read_rules().rules},
        "other counters": counters_in_source(),
    }
    for kind, names in wanted.items():
        print(f"{len(names & set(reached))} of {len(names)} {kind} reached")
        for name in sorted(names, key=lambda each: (reached[each], each)):
            if not reached[name]:
                print(f"  not reached: {name}", *(
                    [f"({OUT_OF_REACH[name]})"] if name in OUT_OF_REACH else []))
            elif options.all:
                print(f"{reached[name]:9} {name}")
    return 1 if set().union(*wanted.values()) - set(reached) - set(OUT_OF_REACH) else 0


if __name__ == "__main__":
    sys.exit(main())
