"""What each lab asks of an answer in MIR. A goal raises Wrong, with its evidence."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path

from checker.compiler import Wrong, compare, compiled, printed
from checker.liveness import LABEL, check_sets
from checker.mir import CONTROL, Function, Instruction
from checker.paths import compare_paths
from checker.variants import Task, unscheduled

CALLEE_SAVED = re.compile(r"\b(?:rbx|rbp|r1[2-5])(?=:)")

# Tests cannot tell whether all of these are true, and no lab needs one.
PROMISE = re.compile(r" (align|alias|base|volatile|nsw|relaxed|acquire|release|acq_rel|seq_cst"
                     r"|pure|readonly|tail|musttail|untracked|cleanup)\b")


class Attempt:
    def __init__(self, path: Path, task: Task) -> None:
        self.path, self.task = path, task
        self.solution = Function(compiled(task.solution))
        self.original = Function(compiled(task.original))

    @cached_property
    def text(self) -> str:
        return self.path.read_text(errors="replace")

    @cached_property
    def answer(self) -> Function:
        return Function(printed(self.path))


Goal = tuple[str, Callable[[Attempt], object]]


def refuse_any(instructions: Iterable[Instruction], heading: str = "") -> None:
    if lines := [f"  {instruction.text}" for instruction in instructions]:
        raise Wrong("\n".join([heading, *lines] if heading else lines))


def refuse_difference(found: list[str], wanted: list[str]) -> None:
    extra, missing = Counter(found) - Counter(wanted), Counter(wanted) - Counter(found)
    if extra or missing:
        raise Wrong("\n".join([*(f"  extra:   {line}" for line in extra.elements()),
                               *(f"  missing: {line}" for line in missing.elements())]))


def is_the_function_alone(attempt: Attempt) -> None:
    refuse_difference(attempt.answer.declarations, attempt.solution.declarations)
    refuse_any((each for each in attempt.answer.instructions()
                if each.opcode not in CONTROL and "branch" not in each.opcode
                and PROMISE.search(each.text)), "the original has no such attribute:")
    for line in attempt.answer.lines:
        if re.match(r"  slot .* (incoming|outgoing)\b", line):
            raise Wrong(f"this memory is for arguments:\n{line}")
    # minicc has dropped any other block before printing.
    written = {label[1] for line in attempt.text.splitlines() if (label := LABEL.match(line))
               and not line[label.end():].startswith(("%", "$"))}
    for block in sorted(written - attempt.answer.blocks.keys()):
        raise Wrong(f"nothing leads to the block {block}; delete it")


def same_results(attempt: Attempt) -> None:
    compare(attempt.path, attempt.task.original)


def same_expressions(attempt: Attempt) -> None:
    compare_paths(attempt.answer, attempt.original)


def has_no_memory(attempt: Attempt) -> None:
    refuse_any(each for each in attempt.answer.instructions() if re.search(r"[\[$@]", each.text))


def same_graph(attempt: Attempt) -> None:
    refuse_difference(*([f"{block} -> {', '.join(function.successors(block)) or 'the caller'}"
                         for block in function.blocks]
                        for function in (attempt.answer, attempt.solution)))


def same_definitions(attempt: Attempt) -> None:
    """Two definitions may have the same value, and still only one is that of the variable."""
    def readings(function: Function) -> list[str]:
        places = {each.result: f"instruction {number} of {block}"
                  for block, code in function.blocks.items()
                  for number, each in enumerate((each for each in code if each.opcode != "phi"), 1)}
        return [f"{each.opcode} in {block} reads "
                + " or ".join(sorted(places.get(source, "a parameter")
                                     for source in function.sources_of(use)))
                for block, code in function.blocks.items()
                for each in code if each.opcode != "phi" for use in each.uses]
    refuse_difference(readings(attempt.answer), readings(attempt.solution))


def same_work_in_each_block(attempt: Attempt) -> None:
    same_graph(attempt)
    refuse_difference(*([f"{each.opcode} in {block}" for block, code in function.blocks.items()
                         for each in code if each.opcode not in (*CONTROL, "copy")]
                        for function in (attempt.answer, attempt.solution)))


def no_more(opcodes: str) -> Callable[[Attempt], None]:
    """Than the solution has, of the instructions whose opcodes match."""
    def goal(attempt: Attempt) -> None:
        found, needed = ([each for each in function.instructions()
                          if re.fullmatch(opcodes, each.opcode)]
                         for function in (attempt.answer, attempt.solution))
        if len(found) > len(needed):
            refuse_any(found, f"there are {len(found)}, and {len(needed)} would do:")
    return goal


def same_code(attempt: Attempt) -> None:
    refuse_difference(*([f"{block}: {unscheduled(line)}" for block, code in function.blocks.items()
                         for line in [function.labels[block], *(each.text for each in code)]]
                        for function in (attempt.answer, attempt.original)))


def least_interval(attempt: Attempt) -> None:
    found, least = (re.search(r" ii (\d+)", function.labels["loop"])
                    for function in (attempt.answer, attempt.solution))
    if not found or not least:
        raise Wrong("the loop has no schedule")
    if int(found[1]) > int(least[1]):
        raise Wrong(f"II is {found[1]}")


def few_saved_registers(attempt: Attempt) -> None:
    allowed = set(CALLEE_SAVED.findall("\n".join(attempt.solution.lines)))
    refuse_any((each for each in attempt.answer.instructions()
                if set(CALLEE_SAVED.findall(each.text)) - allowed),
               f"only {' and '.join(sorted(allowed))} are allowed:")


def no_slot_in_loop(attempt: Attempt) -> None:
    answer = attempt.answer
    refuse_any(each for block, code in answer.blocks.items() if block in answer.reaches(block)
               for each in code if "$" in each.text)


def same_operations(attempt: Attempt) -> None:
    """With nothing added, a wrong answer has no way to hide from the tests."""
    def kind(instruction: Instruction) -> str:
        words = instruction.operation.replace("zext", "sext").split()
        return f"branch {words[2]}" if words[0] == "branch" else " ".join(words[:2])
    refuse_difference(*([kind(each) for each in function.instructions()
                         if each.opcode not in (*CONTROL, "copy")]
                        for function in (attempt.answer, attempt.solution)))


VERIFIED: Goal = ("the verifier accepts it", lambda attempt: attempt.answer)
ALONE: Goal = ("it holds the lab's function, in the lab's form, and no more", is_the_function_alone)
SAME_RESULTS: Goal = ("it does what the original does", same_results)
SAME_EXPRESSIONS: Goal = ("each path computes the original's expressions", same_expressions)

GOALS: dict[int, list[Goal]] = {
    1: [VERIFIED, ALONE, ("no variable is in memory", has_no_memory), SAME_RESULTS,
        ("its blocks and edges are the original's", same_graph), SAME_EXPRESSIONS,
        ("each use has the definitions of its own variable", same_definitions),
        ("it has no more phis than it needs", no_more("phi"))],
    2: [VERIFIED, ALONE, SAME_RESULTS, ("only one branch is left", no_more("branch")),
        SAME_EXPRESSIONS, ("the copies are in the predecessors", same_work_in_each_block),
        ("it has no more phis than it needs", no_more("phi"))],
    3: [("the verifier accepts it", lambda each: printed(each.path, "--passes=modulo-expand")),
        ALONE, SAME_RESULTS, ("only its schedule has changed", same_code),
        ("II is as low as it can be", least_interval)],
    4: [VERIFIED, ALONE, SAME_RESULTS,
        ("it uses only the two callee-saved registers that it may", few_saved_registers),
        ("the loop uses no slot", no_slot_in_loop)],
    5: [VERIFIED, ALONE, ("it does what its comment says", same_results),
        ("it has the original's operations, and one extension", same_operations)],
    7: [VERIFIED, ALONE, ("only its comments have changed", same_code),
        ("each set is right", lambda attempt: check_sets(attempt.answer, attempt.text))],
    8: [VERIFIED, ALONE, SAME_RESULTS,
        ("it has as few instructions as it can", no_more("(?!parameters).*"))],
}
