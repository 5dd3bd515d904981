"""Shows that the tests can fail: plants the faults of faults.toml, one at a time, in a copy of the
tree, and expects a test to catch each. With --validate it plants those of miscompilations.toml, and
--validate or `./dev prove` must also say where each one is."""

import argparse
import re
import sys
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tests.suites.validation import Corpus
from tools.cases import Case, add_jobs_option, run_cases
from tools.paths import ROOT, project_files
from tools.process import Failure, check, run

LIST = Path(__file__).with_suffix(".toml")
MISCOMPILATIONS = LIST.with_stem("miscompilations")
COPY = ROOT / "build-faults"
STEP_SECONDS = 3600
PROVED = ("passes/fold/", "passes/analysis/", "mir/ir/")  # what `./dev prove` can find faults in
VALIDATING_TEST = "tests/files/validate/passes.c"
# Quick to rebuild, and without assertions: what counts is what the Release build's tests catch.
BUILD_OPTIONS = ["-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_CXX_FLAGS_RELEASE=-Og -DNDEBUG",
                 "-DMINICC_TESTS=ON", "-DMINICC_WERROR=OFF",
                 "-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld"]


@dataclass(frozen=True)
class Fault:
    name: str
    file: str
    right: str
    wrong: str
    caught_by: str | None = None
    blames: str | None = None

    def planted(self) -> bytes:
        """The text of the file with the fault in it."""
        text = (ROOT / self.file).read_text() if (ROOT / self.file).is_file() else ""
        if (count := text.count(self.right)) != 1:
            raise Failure(f"{self.file} has this text {count} times instead of once: {self.right}")
        return text.replace(self.right, self.wrong).encode()


class Copy:
    """A copy of the tree and its build, which is kept from one run to the next."""

    def __init__(self, jobs: int, target: str) -> None:
        self.jobs = str(jobs)
        self.tree, self.build_folder = COPY, COPY / "build"
        names = project_files()
        for path in set(self.tree.rglob("*")) - {self.tree / name for name in names}:
            if path.is_file() and not path.is_relative_to(self.build_folder):
                path.unlink()
        for name in names:
            self.write(name, (ROOT / name).read_bytes())
        if not (self.build_folder / "build.ninja").exists():
            check(["cmake", "-GNinja", "-S", self.tree, "-B", self.build_folder, *BUILD_OPTIONS])
        self.build(target)
        self.minicc = self.build_folder / "bin/minicc"

    def write(self, name: str, content: bytes) -> None:
        """Leaves an unchanged file alone, so that it is not built again."""
        path = self.tree / name
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            path.chmod((ROOT / name).stat().st_mode)

    def build(self, target: str = "all") -> None:
        check(["cmake", "--build", self.build_folder, "--parallel", self.jobs, "--target", target],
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

    def failing_proof(self) -> bool:
        self.build("narrow-inputs")
        result = run([self.tree / "dev", "prove"], self.tree, STEP_SECONDS,
                     {"MINICC": str(self.minicc)})
        return result.status == 1

    @contextmanager
    def planted(self, fault: Fault) -> Iterator[None]:
        text = fault.planted()
        try:
            self.write(fault.file, text)
            yield
        finally:
            self.write(fault.file, (ROOT / fault.file).read_bytes())


def name_fault(fault: Fault, copy: Copy, corpus: Corpus) -> None:
    """Stops at the first program on which a pass is blamed."""
    if blame := corpus.first_blame(copy.minicc):
        label, where = blame
        if fault.blames and fault.blames not in label.split("."):
            raise Failure(f"--validate names {label}, not {fault.blames}, {where}")
        print(f"{fault.name}: --validate names {label}, {where}", flush=True)
    elif fault.file.startswith(PROVED) and copy.failing_proof():
        print(f"{fault.name}: ./dev prove fails", flush=True)
    else:
        raise Failure("neither --validate nor ./dev prove finds this fault")


def find_catcher(fault: Fault, copy: Copy) -> str:
    """A likely test of the command comes first, since the others need everything built."""
    likely = fault.caught_by or VALIDATING_TEST
    if not likely.endswith((".c", ".mir")):
        copy.build()
    catcher = copy.failing_test(likely)
    if not catcher:
        copy.build()
        catcher = copy.failing_test()
    if not catcher:
        raise Failure("every test passes with this fault")
    print(f"{fault.name}: caught by {catcher}", flush=True)
    return catcher


def try_fault(fault: Fault, copy: Copy, corpus: Corpus | None, catchers: set[str] | None) -> None:
    with copy.planted(fault):
        copy.build("minicc")
        if catchers is not None:
            catchers.add(find_catcher(fault, copy))
        if corpus:
            name_fault(fault, copy, corpus)


def pass_without_faults(catchers: set[str], copy: Copy) -> None:
    copy.build()
    for catcher in sorted(catchers):
        if copy.failing_test(catcher):
            raise Failure(f"{catcher} fails without a fault too")


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev faults", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="plant only these faults")
    parser.add_argument("--check", action="store_true",
                        help="build nothing; only check that each fault still fits its file")
    parser.add_argument("--validate", action="store_true",
                        help="expect --validate or `./dev prove` to find each fault first")
    parser.add_argument("--no-tests", action="store_true",
                        help="with --validate, leave out the tests")
    parser.add_argument("--list", type=Path, metavar="FILE", help="take the faults from FILE")
    add_jobs_option(parser)
    options = parser.parse_args()
    if options.no_tests and not options.validate:
        parser.error("--no-tests needs --validate")
    source = options.list or (MISCOMPILATIONS if options.validate else LIST)
    faults = {name: Fault(name, **fields)
              for name, fields in tomllib.loads(source.read_text()).items()}
    for name in set(options.names) - set(faults):
        parser.error(f"{source.name} has no fault '{name}'")
    chosen = [faults[name] for name in options.names or faults]
    if not chosen:
        parser.error(f"{source.name} lists no faults")
    if options.check:
        return 0 if run_cases([Case(fault.name, fault.planted) for fault in chosen], 1) else 1

    copy = Copy(options.jobs, "minicc")
    corpus = Corpus(copy.minicc, copy.build_folder / "corpus") if options.validate else None
    catchers: set[str] | None = None if options.no_tests else set()
    cases = [Case(fault.name, partial(try_fault, fault, copy, corpus, catchers))
             for fault in chosen]
    if catchers is not None:
        cases.append(Case("no fault", partial(pass_without_faults, catchers, copy)))
    return 0 if run_cases(cases, 1) else 1


if __name__ == "__main__":
    sys.exit(main())
