"""Measures minicc, checks what each program prints, and prints the figures as Markdown tables."""

import argparse
import os
import shlex
import sys
import textwrap
from collections.abc import Callable
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.catalog import PROGRAMS
from benchmarks.measure import CLOCKS
from benchmarks.parts import (algorithms, compile_speed, counts, cycles, packages, peers, scaling,
                              tune)
from benchmarks.shapes import SHAPES

PARTS: dict[str, Callable[[Bench], object]] = {
    "peers": peers.both,
    "compile": peers.compile_times,
    "run": peers.run_times,
    "march": peers.with_march,
    "simd": packages.simd,
    "size": peers.sizes,
    "counts": counts.counts,
    "passes": algorithms.passes,
    "allocators": algorithms.allocators,
    "cycles": cycles.cycles,
    "threads": compile_speed.threads,
    "debug": compile_speed.debug_info,
    "make": packages.make,
    "phases": compile_speed.phases,
    "llc": compile_speed.llc,
    "startup": compile_speed.startup,
    "scaling": scaling.scaling,
    "growth": scaling.growth,
    "tune": tune.tune,
}
PROGRAM_NAMES = [program.name for program in PROGRAMS]


def describe_names() -> str:
    return "\n".join(["parts (default: peers):",
                      *(f"  {name:12}{part.__doc__}" for name, part in PARTS.items()), "",
                      textwrap.fill(f"programs: {', '.join(PROGRAM_NAMES)}", 80), "",
                      textwrap.fill(f"shapes, for scaling and growth: {', '.join(SHAPES)}", 80)])


def describe_machine() -> str:
    fields = dict(line.split("\t: ", 1) for line in Path("/proc/cpuinfo").read_text().splitlines()
                  if "\t: " in line)
    return f"{fields['model name']}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}"


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__,
                                     epilog=describe_names(),
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME",
                        help="the parts to run, and the programs or shapes to keep to")
    parser.add_argument("-O", dest="levels", type=int, choices=range(3), action="append",
                        help="a level of minicc to measure; may be repeated")
    parser.add_argument("--flags", type=shlex.split, default=[], help="more flags for minicc")
    parser.add_argument("--seconds", type=float, default=0.6,
                        help="repeat a command until its runs add up to this (default: 0.6)")
    parser.add_argument("--clock", choices=CLOCKS,
                        help="cpu suits a busy machine (default: cpu for tune, otherwise wall)")
    parser.add_argument("--only-tcc", action="store_true",
                        help="leave out the peers that compile slowly")
    parser.add_argument("--count", action="store_true",
                        help="for tune: count instructions with callgrind, and write hot.s")
    parser.add_argument("--against", type=shlex.split, action="append", default=[],
                        metavar="COMMAND", help="for counts: the path of another minicc with any "
                        "flags, or flags alone for this one; may be repeated")
    parser.add_argument("--pass", dest="passes", action="append", default=[], metavar="PASS",
                        help="for passes: one to switch on and off; may be repeated")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="for peers: where the SVG goes")
    options = parser.parse_intermixed_args()
    for name in set(options.names) - {*PARTS, *PROGRAM_NAMES, *SHAPES, *packages.SIMD}:
        parser.error(f"'{name}' is no part, program or shape; see --help")
    if not all(options.against):
        parser.error("--against needs a compiler or a flag")
    parts = [name for name in options.names if name in PARTS] or ["peers"]
    options.clock = options.clock or ("cpu" if parts == ["tune"] else "wall")

    print(f"{describe_machine()}; {options.clock} time.\n", flush=True)
    bench = Bench(options)
    for name in parts:
        PARTS[name](bench)
    return int(bench.failed)


if __name__ == "__main__":
    sys.exit(main())
