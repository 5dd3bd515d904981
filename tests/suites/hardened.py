"""zlib, Lua and SQLite, built with the flags that Debian passes to every package.

Each must pass its tests, and hardening-check must say of it what it says of gcc's build.
"""

import shlex
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tests.suites import projects
from tools.paths import cached, digest, minicc, scratch
from tools.process import Failure, check, difference, run

# What the Debian releases after 12 add.
LATER_FLAGS = ["-fstack-clash-protection", "-fcf-protection"]

# How to build and test each project, and the files to inspect.
PROJECTS: dict[str, tuple[Callable[[projects.Build], str | None], list[str]]] = {
    "zlib": (projects.zlib, ["minigzip", "libz.so"]),
    "lua": (projects.lua, ["src/lua", "src/luac"]),
    "sqlite": (projects.sqlite, ["sqlite3"]),
}


def debian_flags(folder: Path, *variables: str) -> list[str]:
    wishes = {"DEB_BUILD_MAINT_OPTIONS": "hardening=+all"}
    return shlex.split(" ".join(check(["dpkg-buildflags", "--get", variable], folder, env=wishes)
                                for variable in variables))


def outcome(name: str, compiler: str, flags: list[str], folder: Path) -> str:
    """What the project's workloads print, and then hardening-check's report."""
    project, files = PROJECTS[name]
    compiling = [*debian_flags(folder, "CFLAGS", "CPPFLAGS"), *LATER_FLAGS, *flags]
    output = project(projects.Build(folder, compiler, compiling, debian_flags(folder, "LDFLAGS")))
    # Its status says whether anything is missing, which may be so for gcc too.
    report = run(["hardening-check", *files], folder).stdout
    if report.count("Stack protected: yes") != len(files):
        raise Failure(f"{compiler} left a file without a stack protector:\n{report}")
    return (output or "") + report


def run_project(name: str, flags: list[str], folder: Path) -> None:
    level = flags[:1]

    def record(entry: Path) -> None:
        with scratch() as other:
            (entry / "expected").write_text(outcome(name, "gcc", level, other))
    key = digest(Path(__file__).read_bytes(), projects.workloads_digest().encode())
    expected = (cached(f"hardened/{name}{level[0]}-{key}", record) / "expected").read_text()
    actual = outcome(name, minicc(), ["--verify-each", *flags], folder)
    if actual != expected:
        raise Failure("it differs from gcc's build\n" + difference(expected, actual))


def tests() -> dict[str, Callable[[list[str], Path], None]]:
    return {name: partial(run_project, name) for name in PROJECTS}
