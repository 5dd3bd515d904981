"""Shrinks a MIR program. Few lines of SSA can simply go, so definitions become constants."""

import re
from collections import Counter
from collections.abc import Callable

TYPE = r"\b[if](?:8|16|32|64)\b"
VALUE = re.compile(r"%\w+")
STAYS = re.compile(r"\S|$|  (slot|jump|indirectjump|return|unreachable|switch|-?\d|@)")


def simplified(line: str) -> str:
    """The line with less in it: a constant, a branch that is always taken, or nothing."""
    if branch := re.match(r"  branch .*(, \w+, \w+)( \w+)?$", line):
        return f"  branch eq i32 0, 0{branch[1]}"
    if " = phi " in line:
        return re.sub(r"%\w+ from", "1 from", line)
    if STAYS.match(line):
        return line
    if not (definition := re.match(rf"  (%\w+)(?:.*?({TYPE}))?", line)):
        return ""
    type = "i32" if " = cmp " in line else definition[2] or "i64"
    return f"  {definition[1]} = copy {type} 1"


def without_unused_values(function: str) -> str:
    while True:
        mentions = Counter(VALUE.findall(function))
        shorter = re.sub(r"^  (%\w+)\S* = (?!call).*\n",
                         lambda line: line[0] if mentions[line[1]] > 1 else "",
                         function, flags=re.M)
        if shorter == function:
            return function
        function = shorter


def swept(lines: list[str]) -> list[str]:
    """Without the values, functions and data that nothing uses."""
    text = "".join(f"{line}\n" for line in lines if line)

    def sweep(function: re.Match[str]) -> str:
        is_used = function[1] == "@main" or len(re.findall(rf"{function[1]}\b", text)) > 1
        return without_unused_values(function[0]) if is_used else ""
    text = re.sub(r"^function (@[\w.]+).*?^}\n", sweep, text, flags=re.M | re.S)
    return re.sub(r"^data (@\S+).*\n(?:  .*\n)*",
                  lambda data: data[0] if text.count(data[1]) > 1 else "",
                  text, flags=re.M).splitlines()


def reduce_mir(text: str, still_fails: Callable[[str], bool], has_time: Callable[[], bool]) -> str:
    """Simplifies runs of lines, from the end and long runs first, where the failure stays."""
    lines = text.splitlines()
    length = len(lines)
    while length > 1 and has_time():
        length = (min(length, len(lines)) + 1) // 2
        end = len(lines)
        while end > 0 and has_time():
            start = max(end - length, 0)
            shorter = swept([*lines[:start], *map(simplified, lines[start:end]), *lines[end:]])
            if shorter != lines and still_fails("\n".join(shorter) + "\n"):
                lines = shorter
            end = min(start, len(lines))
    result = "\n".join(lines) + "\n"
    return reduce_mir(result, still_fails, has_time) if len(result) < len(text) else result
