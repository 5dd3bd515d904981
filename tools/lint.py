"""Runs the formatter and the linters over every file that git does not ignore."""

import argparse
import re
import sys
from functools import partial
from pathlib import Path

from tools.cases import Case, add_jobs_option, run_cases
from tools.links import check_links
from tools.opcode_order import check_opcode_order
from tools.pass_calls import check_pass_calls
from tools.paths import ROOT, project_files
from tools.process import check
from tools.rules.matcher import check_matcher
from tools.tidy import tidy_cases

TOOLS = ["clang-tidy", "clang-format", "flake8", "mypy", "shellcheck", "tsc", "eslint", "links",
         "opcode-order", "pass-calls", "rules"]
EXPLORER_PAGE = "driver/explorer/page"
C_HEADERS = re.compile(r"frontend/include/|benchmarks/|tests/(?!unit/).*\.h$")


def cases_for(tool: str, folders: list[Path]) -> list[Case]:
    if tool == "clang-tidy":
        return tidy_cases(folders)
    if tool == "links":
        return [Case(tool, check_links)]
    if tool == "opcode-order":
        return [Case(tool, check_opcode_order)]
    if tool == "pass-calls":
        return [Case(tool, check_pass_calls)]
    if tool == "rules":
        return [Case(tool, check_matcher)]
    cxx = [name for name in project_files("*.cpp", "*.h") if not C_HEADERS.match(name)]
    command = {
        "clang-format": ["clang-format-19", "--dry-run", "--Werror", *cxx],
        "flake8": ["flake8", *project_files("*.py")],
        "mypy": ["mypy", *project_files("*.py")],
        "shellcheck": ["shellcheck", *project_files("dev", ".ci/run", "*.sh")],
        "tsc": ["tsc", "--project", EXPLORER_PAGE],
        # Any Node.js then finds Debian's modules.
        "eslint": ["env", "NODE_PATH=/usr/share/nodejs", "eslint", "--format=unix", EXPLORER_PAGE],
    }[tool]
    return [Case(tool, partial(check, command, ROOT, timeout=900))]


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev lint", description=__doc__)
    parser.add_argument("tools", nargs="*", metavar="TOOL", help=f"any of {', '.join(TOOLS)}")
    parser.add_argument("--in", dest="folders", type=Path, action="append", metavar="PATH",
                        help="keep clang-tidy to this folder or file; may be repeated")
    add_jobs_option(parser)
    options = parser.parse_args()
    for tool in set(options.tools) - set(TOOLS):
        parser.error(f"unknown tool '{tool}'")
    folders = [path.resolve() for path in options.folders or [ROOT]]
    cases = [case for tool in options.tools or TOOLS for case in cases_for(tool, folders)]
    return 0 if run_cases(cases, options.jobs) else 1


if __name__ == "__main__":
    sys.exit(main())
