"""Shows that the tests can fail: plants the faults of faults.toml, one at a time, in a copy of the
tree, and expects a test to catch each."""

import argparse
import re
import sys
import tomllib
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tools.cases import Case, add_jobs_option, run_cases
from tools.paths import ROOT, project_files
from tools.process import Failure, check, run

LIST = Path(__file__).with_suffix(".toml")
COPY = ROOT / "build-faults"
STEP_SECONDS = 3600
# Quick to rebuild, and without assertions: what counts is what the Release build's tests catch.
BUILD_OPTIONS = ["-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_CXX_FLAGS_RELEASE=-Og -DNDEBUG",
                 "-DMINICC_TESTS=ON", "-DMINICC_WERROR=OFF"]


@dataclass(frozen=True)
class Fault:
    name: str
    file: str
    right: str
    wrong: str
    caught_by: str | None = None

    def planted(self) -> bytes:
        """The text of the file with the fault in it."""
        text = (ROOT / self.file).read_text() if (ROOT / self.file).is_file() else ""
        if (count := text.count(self.right)) != 1:
            raise Failure(f"{self.file} has this text {count} times instead of once: {self.right}")
        return text.replace(self.right, self.wrong).encode()


class Copy:
    """A copy of the tree and its build, which is kept from one run to the next."""

    def __init__(self, jobs: int) -> None:
        self.jobs = str(jobs)
        self.tree, self.build_folder = COPY / "tree", COPY / "build"
        names = project_files()
        for path in set(self.tree.rglob("*")) - {self.tree / name for name in names}:
            if path.is_file():
                path.unlink()
        for name in names:
            self.write(name, (ROOT / name).read_bytes())
        check(["cmake", "-GNinja", "-S", self.tree, "-B", self.build_folder, *BUILD_OPTIONS])
        self.build()

    def write(self, name: str, content: bytes) -> None:
        """Leaves an unchanged file alone, so that it is not built again."""
        path = self.tree / name
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            path.chmod((ROOT / name).stat().st_mode)

    def build(self) -> None:
        check(["cmake", "--build", self.build_folder, "--parallel", self.jobs],
              timeout=STEP_SECONDS)

    def failing_test(self, only: str | None = None) -> str | None:
        """Runs one test or all of them, as far as the first that fails."""
        choice = ["--tests-regex", f"^{re.escape(only)}$"] if only else []
        result = run(["ctest", "--test-dir", self.build_folder, "--parallel", self.jobs,
                      "--stop-on-failure", "--no-tests=error", *choice], timeout=STEP_SECONDS)
        if failed := re.search(r"^\s+\d+ - (\S+) \(", result.stdout, re.MULTILINE):
            return failed[1]
        result.require_success()
        return None


def try_fault(fault: Fault, copy: Copy) -> None:
    try:
        copy.write(fault.file, fault.planted())
        copy.build()
        catcher = (fault.caught_by and copy.failing_test(fault.caught_by)) or copy.failing_test()
    finally:
        if (ROOT / fault.file).is_file():
            copy.write(fault.file, (ROOT / fault.file).read_bytes())
    if not catcher:
        raise Failure("every test passes with this fault")
    copy.build()
    if copy.failing_test(catcher):
        raise Failure(f"{catcher} fails without the fault too")
    print(f"{fault.name}: caught by {catcher}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev faults", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="plant only these faults")
    parser.add_argument("--check", action="store_true",
                        help="build nothing; only check that each fault still fits its file")
    add_jobs_option(parser)
    options = parser.parse_args()
    faults = {name: Fault(name, **fields)
              for name, fields in tomllib.loads(LIST.read_text()).items()}
    for name in set(options.names) - set(faults):
        parser.error(f"{LIST.name} has no fault '{name}'")
    chosen = [faults[name] for name in options.names or faults]
    if not chosen:
        parser.error(f"{LIST.name} lists no faults")
    if options.check:
        cases = [Case(fault.name, fault.planted) for fault in chosen]
    else:
        copy = Copy(options.jobs)
        cases = [Case(fault.name, partial(try_fault, fault, copy)) for fault in chosen]
    return 0 if run_cases(cases, 1) else 1


if __name__ == "__main__":
    sys.exit(main())
