"""Runs the formatter and the linters over every file that git does not ignore."""

import argparse
import json
import re
import sys
from functools import cache, partial
from pathlib import Path

from tools.cases import Case, add_jobs_option, run_cases
from tools.paths import ROOT, cached, digest
from tools.process import check

BUILD = ROOT / "build-lint"  # configured by ./dev lint, for its compile commands
TOOLS = ["clang-format", "flake8", "mypy", "shellcheck", "clang-tidy"]
C_HEADERS = re.compile(r"frontend/include/|benchmarks/|tests/(?!unit/).*\.h$")


def files(*patterns: str) -> list[str]:
    listing = check(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--",
                     *patterns], ROOT)
    return [name for name in listing.split("\0") if (ROOT / name).is_file()]


@cache
def own_includes(path: Path) -> list[Path]:
    names = re.findall(r'^#include "(.*)"', path.read_text(), re.MULTILINE)
    candidates = [folder / name for name in names for folder in (ROOT, path.parent)]
    return [candidate for candidate in candidates if candidate.is_file()]


def content_with_includes(path: Path) -> list[bytes]:
    reached = [path]
    for file in reached:
        reached += [header for header in own_includes(file) if header not in reached]
    return [file.read_bytes() for file in reached]


def tidy(path: Path, command: str) -> None:
    """clang-tidy takes seconds a file, so a pass is remembered until something it read changes."""
    key = digest(command.replace(str(ROOT), ""), (ROOT / ".clang-tidy").read_bytes(),
                 *content_with_includes(path))
    cached(f"tidy/{key}",
           lambda _: check(["clang-tidy-19", "--quiet", "-p", BUILD, path], timeout=900))


def cases_for(tool: str) -> list[Case]:
    if tool == "clang-tidy":
        entries = json.loads((BUILD / "compile_commands.json").read_text())
        commands = {Path(entry["file"]): entry["command"] for entry in entries}
        return [Case(f"{tool} {path}", partial(tidy, path, command))
                for path, command in commands.items() if not path.is_relative_to(BUILD)]
    cxx = [name for name in files("*.cpp", "*.h") if not C_HEADERS.match(name)]
    command = {
        "clang-format": ["clang-format-19", "--dry-run", "--Werror", *cxx],
        "flake8": ["flake8", *files("*.py")],
        "mypy": ["mypy", *files("*.py")],
        "shellcheck": ["shellcheck", *files("dev", ".ci/run", "*.sh")],
    }[tool]
    return [Case(tool, partial(check, command, ROOT, timeout=900))]


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev lint", description=__doc__)
    parser.add_argument("tools", nargs="*", metavar="TOOL", help=f"any of {', '.join(TOOLS)}")
    add_jobs_option(parser)
    options = parser.parse_args()
    for tool in set(options.tools) - set(TOOLS):
        parser.error(f"unknown tool '{tool}'")
    cases = [case for tool in options.tools or TOOLS for case in cases_for(tool)]
    return 0 if run_cases(cases, options.jobs) else 1


if __name__ == "__main__":
    sys.exit(main())
