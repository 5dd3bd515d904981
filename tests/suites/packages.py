"""Unmodified Debian source packages, built and tested by their own build systems.

Each is built by minicc and by gcc, with -Wall -Wextra. It passes if its tests end the same way
under both, and if minicc warns only where gcc or clang does. What their builds gave is kept in the
cache, and so is each pass of a given minicc binary, so an interrupted run goes on where it stopped.
"""

import json
import re
import shlex
import shutil
import sys
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tools.debian import source_tree
from tools.paths import ROOT, cached, digest, minicc, scratch
from tools.process import Failure, difference, excerpt, run

STEP_SECONDS = 3600
WARNINGS = ["-Wall", "-Wextra"]
# gcc names the operator or the argument, and minicc may name another line of the same expression.
LINE_SLACK = 3
PEERS = ("gcc", "clang-19")
# How Automake, DejaGnu, CTest and Meson report one test.
OUTCOMES = [re.compile(pattern, re.MULTILINE) for pattern in (
    r"^(?P<outcome>X?PASS|X?FAIL|SKIP|ERROR): (?P<name>.*)",
    r"^# of (?P<name>[a-z ]+)\t+(?P<outcome>\d+)",
    r"Test +#\d+: (?P<name>\S+) \.*[ *]*(?P<outcome>[A-Za-z]+)",
    r"^ *\d+/\d+ (?P<name>.*?) +(?P<outcome>OK|FAIL|SKIP|EXPECTEDFAIL|TIMEOUT|ERROR) ")]
PLACE = re.compile(r"^\S*?([^\s/:]+):(\d+):\d+: (warning|note): .*?(?:\[-W([\w-]+)=?\])?$",
                   re.MULTILINE)


@dataclass(frozen=True)
class Package:
    name: str
    system: str
    options: str = ""
    test: str = ""
    folder: str = "."
    needs: str = ""

    def steps(self, source: Path, compiler: str) -> list[list[str]]:
        """The commands that configure and build it, and last the one that tests it."""
        if self.system == "own":
            return [["sh", "-c", self.options], ["sh", "-c", self.test]]
        options, test = shlex.split(self.options), shlex.split(self.test)
        if self.system == "cmake":  # The build type None adds no flags, so CFLAGS sets the level.
            return [["cmake", "-B", "_out", "-DCMAKE_BUILD_TYPE=None", *options],
                    ["cmake", "--build", "_out"],
                    ["ctest", "--test-dir", "_out", "--no-tests=error", *test]]
        if self.system == "meson":
            return [["meson", "setup", "_out", "--buildtype=plain", "--wrap-mode=nodownload",
                     *options],
                    ["ninja", "-C", "_out", "-j1"],
                    ["meson", "test", "-C", "_out", "--num-processes=1", "--timeout-multiplier=20",
                     *test]]
        if self.system == "make":
            make = ["make", f"CC={compiler}", *options]
            return [make, [*make, *test]]
        generate = [] if (source / "configure").exists() else [["autoreconf", "--install"]]
        return [*generate, ["sh", "./configure", "--disable-static", *options], ["make"],
                ["make", "-k", *(test or ["check"])]]


@dataclass
class Results:
    status: int  # of the tests' command
    tests: list[str]
    warnings: list[tuple[str, str, int]]  # name, file and line, with those of the notes
    log: str


def warnings_in(log: str, with_notes: bool) -> list[tuple[str, str, int]]:
    found, latest = [], ""
    for file, line, severity, name in PLACE.findall(log):
        latest = name if severity == "warning" else latest
        if severity == "warning" or with_notes:
            found.append((latest, file, int(line)))
    return found


def build_and_test(package: Package, compiler: str, flags: list[str], folder: Path) -> Results:
    shutil.copytree(source_tree(package.name), folder, symlinks=True, dirs_exist_ok=True)
    source = folder / package.folder
    environment = {"CC": compiler, "CFLAGS": shlex.join(flags + WARNINGS), "LC_ALL": "C"}
    *building, testing = package.steps(source, compiler)
    steps = [run(step, source, STEP_SECONDS, environment).require_success() for step in building]
    tested = run(testing, source, STEP_SECONDS, environment)
    tests = sorted(f"{match['name']}: {match['outcome']}"
                   for pattern in OUTCOMES for match in pattern.finditer(tested.stdout))
    messages = "".join(step.stdout + step.stderr for step in [*steps, tested])
    return Results(tested.status, tests, warnings_in(messages, compiler in PEERS),
                   excerpt(tested.stdout + tested.stderr))


def by_peer(package: Package, compiler: str) -> Results:
    def record(entry: Path) -> None:
        with scratch() as folder:
            results = build_and_test(package, compiler, ["-O0"], folder)
        (entry / "results.json").write_text(json.dumps(vars(results)))
    entry = cached(f"packages/{package.name}-{compiler}-{digest(repr(package))}", record)
    return Results(**json.loads((entry / "results.json").read_text()))


def compare(expected: Results, actual: Results) -> None:
    if expected.status != 0 and not expected.tests:
        raise Failure(f"error: gcc's build runs no test:\n{expected.log}")
    if (actual.status, actual.tests) != (expected.status, expected.tests):
        raise Failure(f"error: the tests end with {actual.status}, and under gcc with "
                      f"{expected.status}\n"
                      + difference("\n".join(expected.tests), "\n".join(actual.tests))
                      + f"\n{actual.log}")


def check_warnings(package: Package, actual: Results) -> None:
    """A peer builds the package only if the ones before it leave some warning unexplained."""
    # A #warning is the package's own, and may test __OPTIMIZE__, which the peers leave undefined.
    left = {warning for warning in actual.warnings if warning[0] != "cpp"}
    for compiler in PEERS:
        theirs = by_peer(package, compiler).warnings
        left = {(name, file, line) for name, file, line in left
                if not any((name, file) == (other[0], other[1])
                           and abs(line - other[2]) <= LINE_SLACK for other in theirs)}
        if not left:
            return
    raise Failure("error: neither gcc nor clang gives these warnings:\n"
                  + "\n".join(f"{file}:{line}: -W{name}" for name, file, line in sorted(left)))


def run_package(package: Package, flags: list[str], folder: Path) -> None:
    def attempt(_: Path) -> None:
        # Some configure scripts take any name with "icc" in it for Intel's compiler.
        compiler = str(Path(minicc()).with_name("mini-cc"))
        actual = build_and_test(package, compiler, flags, folder)
        compare(by_peer(package, "gcc"), actual)
        check_warnings(package, actual)
    cached(f"packages/{package.name}-{digest(repr(package), *flags, Path(minicc()).read_bytes())}",
           attempt)


def table() -> list[Package]:
    systems = tomllib.loads((ROOT / "tests/suites/packages.toml").read_text())
    return [Package(name, system, **fields)
            for system, rows in systems.items() for name, fields in rows.items()]


def tests() -> dict[str, Callable[[list[str], Path], None]]:
    return {package.name: partial(run_package, package) for package in table()}


if __name__ == "__main__":
    # For ./dev: the Debian packages that the named packages need, or that all do.
    named = [package for package in table() if package.name in sys.argv]
    print(*(package.needs for package in named or table()))
