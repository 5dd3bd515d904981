"""Lab 7: liveness by its definition, a search for a path to a use, which then is the evidence."""

import re
from collections import deque
from collections.abc import Iterator

from checker.compiler import Wrong, compiled
from checker.mir import VALUE, Function

CLAIM = re.compile(r";\s*live (in|out):(.*)")
LABEL = re.compile(r"\s*([\w.]+):")


def path_to_use(function: Function, value: str, block: str, end: str) -> str | None:
    """From the start (`in`) or the end (`out`) of the block, with no definition on the way."""
    pending, seen = deque([([block], end)]), set()
    while pending:
        path, end = pending.popleft()
        code = function.blocks[path[-1]] if end == "in" else []
        if any(instruction.result == value for instruction in code):
            continue
        users = [each for each in code if each.opcode != "phi" and value in each.uses]
        if users:
            return f"{' -> '.join(path)} leads to\n  {users[0].text}"
        for successor in function.successors(path[-1]):
            for phi in function.blocks[successor]:
                if phi.choices.get(path[-1]) == value:
                    return f"{' -> '.join([*path, successor])} leads to\n  {phi.text}"
            if successor not in seen:
                seen.add(successor)
                pending.append(([*path, successor], "in"))
    return None


def values_of(function: Function) -> list[str]:
    return [*VALUE.findall(function.header),
            *filter(None, (each.result for each in function.instructions()))]


def claims_in(text: str) -> Iterator[tuple[str, str, re.Match[str] | None]]:
    """Each line, with its block and the claim that it makes."""
    block = ""
    for line in text.splitlines():
        block = label[1] if (label := LABEL.match(line)) else block
        yield line, block, CLAIM.search(line)


def annotated(start: str) -> str:
    function, lines = Function(compiled(start)), []
    for line, block, claim in claims_in(start):
        if claim:
            live = [value for value in values_of(function)
                    if path_to_use(function, value, block, claim[1])]
            line = " ".join([line[:claim.start(2)], *live])
        lines.append(line)
    return "\n".join(lines) + "\n"


def check_sets(function: Function, text: str) -> None:
    for line in re.findall(r"(?m)^[ \t]*;[ \t,]*%[%\w. \t,]*$", text):
        raise Wrong(f"a set has to be on one line, and this belongs to none:\n{line.strip()}")
    claims = [(block, claim) for _, block, claim in claims_in(text) if claim]
    for block in function.blocks:
        for end in ("in", "out"):
            said = [claim[2] for owner, claim in claims if (owner, claim[1]) == (block, end)]
            if len(said) != 1:
                raise Wrong(f"{block} needs one line '; live {end}:', and has {len(said)}")
            words = said[0].replace(",", " ").split()
            for word in sorted(set(words) - set(values_of(function))):
                raise Wrong(f"'{word}', in {block}, is not a value of the function")
            for value in values_of(function):
                path = path_to_use(function, value, block, end)
                where = f"live {'into' if end == 'in' else 'out of'} {block}"
                if path and value not in words:
                    raise Wrong(f"{value} is {where} too: {path}")
                if not path and value in words:
                    raise Wrong(f"{value} is not {where}: no path from there reaches a use of it "
                                "before its definition")
