"""Lists each name that docs/accepted.md calls obeyed and no test uses.

A row of flags counts as one, since its spellings share one action. The C library's functions are
left to accepted.test, which links each.
"""

import re
import sys
from collections.abc import Iterator

from tools.paths import ROOT

FORMS = {"Attributes": r"\b_*{}_*\b", "Pragmas": r"(pragma |\"){}\b",
         "Built-in functions": r"(\b|__builtin_){}(f|l|ll)?\b"}


def flag_pattern(spelling: str) -> str:
    stem = re.escape(spelling.rstrip("*+")).replace(r"\[no\-\]", "(no-)?")
    return rf"(?<![\w-]){stem}" + ("" if spelling[-1] in "*+" else r"(?![\w-])")


def obeyed() -> Iterator[tuple[str, str]]:
    """Each name, and what a test that uses it would hold."""
    section = ""
    for line in (ROOT / "docs/accepted.md").read_text().splitlines():
        if line.startswith("## "):
            section = line[3:]
        elif "| obeyed |" in line and "by these names alone" not in line:
            names = re.findall(r"`([^`]+)`", line.split("|")[1])
            if section in FORMS:
                yield from ((name, FORMS[section].format(name)) for name in names)
            else:
                yield names[0], "|".join(map(flag_pattern, names))


def main() -> int:
    # The release's own tests check only that a name is accepted.
    files = [path for folder in ("files", "programs")
             for path in (ROOT / "tests" / folder).rglob("*")
             if path.is_file() and "release" not in path.parts]
    text = "".join(path.read_text(errors="replace") for path in files)
    names = list(obeyed())
    untested = [name for name, pattern in names if not re.search(pattern, text)]
    print(f"{len(names)} obeyed, {len(untested)} in no test", *untested)
    return 1 if untested or not names else 0


if __name__ == "__main__":
    sys.exit(main())
