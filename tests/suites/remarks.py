"""Holds the remarks on a random program against the MIR that they describe, and the simulator
against the program's known output."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tests.suites.flags import varied_flags
from tests.suites.random_programs import GENERATORS, Program
from tools.paths import minicc
from tools.process import Failure, check, expect_output, run

# A pass's remarks, and then the function as it left it.
STEP = re.compile(r"((?:.*: remark: .*\n)*); after (\S+)\n(function @(\S+?)\(.*\n(?:.*\n)*?}\n)")
NAME = r"[\w.]*\w"


@dataclass
class Step:
    label: str
    remarks: str
    before: str
    after: str


def blocks_of(mir: str) -> dict[str, str]:
    return dict(re.findall(rf"^({NAME}):(.*\n(?:  .*\n)*)", mir, re.MULTILINE))


def false_names(step: Step) -> Iterator[str]:
    known = set(re.findall(rf"[%$]?{NAME}", step.before + step.after))
    for name in re.findall(rf"[%$]{NAME}|(?<=\bblock )(?!into|to\b){NAME}", step.remarks):
        if name not in known:
            yield f"there is no {name}"
    for value, block in re.findall(rf"(%{NAME}) gets a phi in block ({NAME})", step.remarks):
        if f"  {value} = phi " not in blocks_of(step.after).get(block, ""):
            yield f"{value} is no phi of {block}"


def false_spills(step: Step) -> Iterator[str]:
    said = sorted(re.findall(rf"spilled (%{NAME})", step.remarks))
    in_slots = sorted(set(re.findall(rf"\${NAME}:(%{NAME})", step.after)))
    if said != in_slots or ("nothing is spilled" in step.remarks) == bool(in_slots):
        yield f"the values in slots are {in_slots}"
    if re.search(r"(outlives the|: the) call at", step.remarks) and "call " not in step.after:
        yield "there is no call"


def false_schedules(step: Step) -> Iterator[str]:
    pattern = r"pipelined: II (\d+), (\d+) stages \(bounds: (\d+) by .*, (\d+) by recurrences(;?)"
    said = []
    for interval, stages, *bounds, excuse in re.findall(pattern, step.remarks):
        said.append((int(interval), int(stages)))
        least = max(map(int, bounds))
        if int(interval) < least or (int(interval) > least) != bool(excuse):
            yield f"II {interval} does not follow from its bounds"
    made = [(int(found[1]), 1 + max(map(int, re.findall(r" stage (\d+)", block))))
            for block in blocks_of(step.after).values()
            if (found := re.match(r".* ii (\d+)", block))]
    if said != made:
        yield f"the schedules have II and stages {made}"
    with_calls = [block for block in blocks_of(step.after).values() if "call " in block]
    if step.remarks.count("it makes a call") > len(with_calls):
        yield "fewer loops make a call"


def falsehoods(steps: list[Step]) -> Iterator[str]:
    """The steps are those of one function."""
    checks = {"regalloc": false_spills, "modulo-schedule": false_schedules}
    for step in steps:
        faults = [*false_names(step), *checks.get(step.label, lambda _: iter(()))(step)]
        if step.label == "select":
            said = sum(each.remarks.count("remark: tail call") for each in steps)
            if said > step.after.count("x86.tailcall"):
                faults.append(f"{said} calls are said to be tail calls, but not all are jumps")
        yield from (f"{fault}:\n{step.remarks}; after {step.label}\n{step.after}"
                    for fault in faults)


def check_remarks(program: Program, flags: list[str]) -> None:
    command = [minicc(), "-w", *flags, program.source.name, "--emit=mir"]
    folder = program.source.parent
    result = run([*command, "--remarks", "--print-after=all"], folder)
    if result.stdout != check(command, folder):
        raise Failure(f"remarks change the code:\n{result.report()}")
    first = check([minicc(), "-w", *flags, program.source.name, "--emit=mir", "--passes="], folder)
    functions: dict[str, list[Step]] = {}
    for remarks, label, mir, name in STEP.findall(result.stderr):
        steps = functions.setdefault(name, [])
        steps.append(Step(label, remarks, steps[-1].after if steps else first, mir))
    if not any(step.remarks for steps in functions.values() for step in steps):
        raise Failure("there are no remarks to check")
    for steps in functions.values():
        for falsehood in falsehoods(steps):
            raise Failure(f"with {' '.join(flags)}, {falsehood}")


def check_simulation(program: Program, flags: list[str]) -> None:
    folder = program.source.parent
    expect_output(program.expected, check([minicc(), "-w", *flags, "-mtune=textbook", "--simulate",
                                           "--report=report.json", program.source.name], folder))
    report = json.loads((folder / "report.json").read_text())
    parts = [function["simulation"] for function in report["functions"]]
    stalled = sum(stall["cycles"] for part in parts for stall in part["stalls"])
    if (sum(part["cycles"] for part in parts), stalled) != (report["cycles"],
                                                            report["stall_cycles"]):
        raise Failure("the functions' cycles and stalls do not add up to the totals")


def try_seed(seed: int, folder: Path) -> None:
    program = GENERATORS["mir" if seed % 4 else "loops"](seed, folder)
    flags = varied_flags(seed % 3, seed)
    check_remarks(program, flags)
    check_simulation(program, flags)
