"""Checks that gdb never shows a wrong value in optimized code. Run inside gdb:

    gdb -batch -x compare_variables.py -ex 'python compare("plain", "optimized", ...)'

It steps through each program by instructions, and notes the line and the numbers in the variables
of each frame. Whatever an optimized program shows, the plain one must have shown at that line too.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import gdb  # type: ignore

Place = tuple[str, int]
Sight = frozenset[tuple[str, str]]
NUMBERS = (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_FLT, gdb.TYPE_CODE_ENUM, gdb.TYPE_CODE_BOOL)
MOST_STEPS = 200_000


def numbers_in(name: str, value: Any) -> Iterator[tuple[str, str]]:
    kind = value.type.strip_typedefs()
    if kind.code == gdb.TYPE_CODE_STRUCT:
        for field in kind.fields():
            yield from numbers_in(f"{name}.{field.name}", value[field])
    elif kind.code in NUMBERS:
        yield name, "?" if value.is_optimized_out else str(value)


def variables_of(frame: Any) -> Iterator[tuple[str, str]]:
    block = frame.block()
    while True:
        for symbol in block:
            if symbol.needs_frame and (symbol.is_variable or symbol.is_argument):
                yield from numbers_in(f"{symbol.name}@{symbol.line}", symbol.value(frame))
        if block.function:
            return
        block = block.superblock


def sights_of(program: str) -> Iterator[tuple[Place, Sight]]:
    for command in (f"file {program}", "tbreak main", "run > /dev/null"):
        gdb.execute(command, to_string=True)
    source = gdb.selected_frame().find_sal().symtab.objfile
    for _ in range(MOST_STEPS):
        frame = gdb.selected_frame()
        table = frame.find_sal().symtab
        if not table or table.objfile != source:
            if not frame.older() or frame.name() == "__libc_start_call_main":
                gdb.execute("kill", to_string=True)
                return
            gdb.execute("finish", to_string=True)
            continue
        while frame:
            yield (frame.name(), frame.find_sal().line), frozenset(variables_of(frame))
            frame = frame.older()
        gdb.execute("stepi", to_string=True)
    raise gdb.GdbError(f"{program} takes too many steps")


def compare(plain: str, *programs: str) -> None:
    gdb.execute("set suppress-cli-notifications on")
    expected: dict[Place, set[Sight]] = defaultdict(set)
    last_lines: dict[str, int] = {}
    for (function, line), sight in sights_of(plain):
        # What holds as a line is left counts for that line too.
        expected[function, last_lines.get(function, line)].add(sight)
        expected[function, line].add(sight)
        last_lines[function] = line
    for program in programs:
        shown = total = wrong = 0
        for place, sight in sorted(set(sights_of(program)), key=str):
            known = frozenset(item for item in sight if item[1] != "?")
            shown += len(known)
            total += len(sight)
            if known and not any(known <= other for other in expected[place]):
                print(f"{program}: at {place}, never true: {sorted(known)}")
                wrong += 1
        print(f"{program}: {wrong} wrong, {100 * shown // total}% shown")
