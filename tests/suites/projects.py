"""Real projects, built by their own build systems with CC=minicc and checked by their own tests."""

import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from tools.debian import source_tree, sqlite_amalgamation
from tools.paths import ROOT, cached, digest, minicc, scratch
from tools.process import Failure, check, expect_output

WORKLOADS = ROOT / "tests/suites/workloads"
STEP_SECONDS = 900


class Build:
    """A private copy of a project, and the compiler to build it with."""

    def __init__(self, folder: Path, compiler: str, flags: list[str],
                 link_flags: Sequence[str] = ()) -> None:
        self.folder = folder
        self.compiler = compiler
        self.flags = flags
        self.link_flags = link_flags

    def copy(self, package: str) -> None:
        shutil.copytree(source_tree(package), self.folder, dirs_exist_ok=True)

    def step(self, *command: str | Path) -> str:
        return check(command, self.folder, STEP_SECONDS,
                     {"CC": self.compiler, "CFLAGS": " ".join(self.flags),
                      "LDFLAGS": " ".join(self.link_flags)})


def expect_text(wanted: str, output: str) -> None:
    if wanted not in output:
        raise Failure(f"'{wanted}' is missing from:\n{output}")


def zlib(build: Build) -> None:
    build.copy("zlib")
    build.step("./configure")
    output = build.step("make", "test")
    expect_text("zlib test OK", output)
    expect_text("zlib shared test OK", output)


def hello(build: Build) -> None:
    """GNU hello uses autoconf, automake and gnulib."""
    build.copy("hello")
    build.step("./configure")
    output = build.step("make", "check", "MAKEINFO=true", "HELP2MAN=true")
    expect_text("PASS: tests/hello-1", output)


def mimalloc(build: Build) -> None:
    """mimalloc uses CMake, C11's atomics and thread-local storage."""
    build.copy("mimalloc")
    # The build type None adds no flags, so CFLAGS decides the level.
    build.step("cmake", "-B", "out", "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_C_STANDARD_REQUIRED=ON")
    build.step("cmake", "--build", "out")
    build.step("ctest", "--test-dir", "out", "--output-on-failure", "--no-tests=error")


def lua(build: Build) -> str:
    build.copy("lua5.4")
    build.step("make", "linux", f"CC={build.compiler}", f"MYCFLAGS={' '.join(build.flags)}",
               f"MYLDFLAGS={' '.join(build.link_flags)}")
    scripts = [WORKLOADS / "language.lua", ROOT / "benchmarks/programs/workload.lua"]
    return "".join(build.step("src/lua", script) for script in scripts)


def sqlite(build: Build) -> str:
    sources = sqlite_amalgamation()
    build.step(build.compiler, *build.flags, "-DSQLITE_ENABLE_FTS5", "-DSQLITE_ENABLE_RTREE",
               "-DSQLITE_ENABLE_MATH_FUNCTIONS", sources / "sqlite3.c", sources / "shell.c", "-lm",
               *build.link_flags, "-o", "sqlite3")
    scripts = [WORKLOADS / "features.sql", ROOT / "benchmarks/programs/workload.sql"]
    return "".join(build.step("./sqlite3", "-bail", f"{script.stem}.db", f".read '{script}'")
                   for script in scripts)


def workloads_digest() -> str:
    scripts = sorted([*WORKLOADS.iterdir(), *ROOT.glob("benchmarks/programs/workload.*")])
    return digest(*map(Path.read_bytes, scripts))


def like_gcc(project: Callable[[Build], str], build: Build) -> None:
    """For a project that has no tests to run: its workloads must print what gcc's build prints."""
    def record(entry: Path) -> None:
        with scratch() as folder:
            (entry / "expected").write_text(project(Build(folder, "gcc", ["-O0"])))
    entry = cached(f"projects/{project.__name__}-{workloads_digest()}", record)
    expect_output((entry / "expected").read_text(), project(build))


PROJECTS: dict[str, Callable[[Build], None]] = {
    "zlib": zlib,
    "lua": partial(like_gcc, lua),
    "sqlite": partial(like_gcc, sqlite),
    "hello": hello,
    "mimalloc": mimalloc,
}


def run_project(name: str, flags: list[str], folder: Path) -> None:
    PROJECTS[name](Build(folder, minicc(), ["--verify-each", *flags]))


def tests() -> dict[str, Callable[[list[str], Path], None]]:
    return {name: partial(run_project, name) for name in PROJECTS}
