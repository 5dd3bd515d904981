"""Checks that no code depends on the order of the opcodes or of the mnemonics.

C++ itself refuses `<` and `>` on an Opcode or a Mnemonic. This finds the ways around that: casts,
and a target's own opcodes, which are a plain enum.
"""

import re

from tools.paths import ROOT, project_files
from tools.process import Failure

TABLES = ["mir/ir/opcode.h", "mir/ir/generic_opcodes.h", "target-x86/emit/mnemonics.h",
          "target-x86/instructions.h"]
ENUM = r"(?:Opcode|Mnemonic|Op)"
MEMBER = r"(?:(?:\w+(?:\.|->))*(?:opcode|mnemonic|meaning|op)|(?:Opcode|Mnemonic|G|M)::\w+)"
INTEGER = r"(?:int|unsigned|size_t|u?int\d+_t)"
AS_INTEGER = rf"(?:\b{INTEGER}|static_cast<{INTEGER}>)\({MEMBER}\)"
OPERATOR = r" (?:[-+]|[<>]=?) "
BANNED = re.compile("|".join([
    AS_INTEGER + OPERATOR,
    OPERATOR + AS_INTEGER,
    rf"(?:\b{ENUM}|static_cast<{ENUM}>)\((?:[^()]|\([^()]*\))*{OPERATOR}",
    rf"\bop{OPERATOR}|(?:\+\+|--)op\b",
]))


def check_opcode_order() -> None:
    found = []
    for name in sorted(set(project_files("*.cpp", "*.h")) - set(TABLES)):
        if name.startswith(("benchmarks/", "tests/programs/")):
            continue
        for number, line in enumerate((ROOT / name).read_text().splitlines(), 1):
            if BANNED.search(line.partition("//")[0]):
                found.append(f"{name}:{number}: ask the opcode's row instead: {line.strip()}")
    if found:
        raise Failure("\n".join(found))
