"""Checks each way of getting minicc, as a user would, far from the source tree."""

import argparse
import os
import re
import shlex
import shutil
import sys
from functools import partial
from pathlib import Path

from tools.cases import Case, run_cases
from tools.paths import ROOT, scratch
from tools.process import Failure, check, expect_output

EXAMPLES = ROOT / "examples"
RELEASED = ROOT / "tests/files/release/inputs"  # as release 0.1.0 had them, never to be edited
BUILD_SECONDS = 1800


def build_project(source: Path, folder: Path, target: str, *options: str) -> None:
    check(["cmake", "-S", source, "-B", folder, *options], timeout=BUILD_SECONDS)
    check(["cmake", "--build", folder, "--target", target, "--parallel", str(os.cpu_count())],
          timeout=BUILD_SECONDS)


def check_command(minicc: Path, folder: Path) -> None:
    check([minicc, EXAMPLES / "hello.c", "-o", "hello"], folder)
    expect_output((EXAMPLES / "hello.expected").read_text(), check([folder / "hello"]))


def check_primes(toy: Path, folder: Path) -> None:
    check([toy, EXAMPLES / "toy/primes.toy", "primes"], folder)
    expect_output((EXAMPLES / "toy/primes.expected").read_text(), check([folder / "primes"]))
    (folder / "primes").unlink()


def check_toy(folder: Path, option: str) -> None:
    build_project(EXAMPLES / "toy", folder / "toy", "toy", option)
    check_primes(folder / "toy/toy", folder)


def check_library_users(folder: Path, option: str) -> None:
    """Builds the first CMake and C++ blocks of docs/library.md, and the released examples."""
    page = (ROOT / "docs/library.md").read_text()
    cmake, code = (re.findall(f"```{language}\n(.*?)```", page, re.DOTALL)[0]
                   for language in ("cmake", "cpp"))
    source = folder / "mine"
    source.mkdir()
    (source / "mine.cpp").write_text(code)
    cmake = f"cmake_minimum_required(VERSION 3.25)\nproject(mine CXX)\n" \
            f"add_executable(mine mine.cpp)\n{cmake}"
    for name in ("count", "toy"):
        shutil.copy(RELEASED / f"{name}.cpp.txt", source / f"{name}.cpp")
        # LLVM's package has a target called `count`.
        cmake += f"add_executable(old-{name} {name}.cpp)\n" \
                 f"target_link_libraries(old-{name} PRIVATE minicc::backend)\n"
    (source / "CMakeLists.txt").write_text(cmake)
    build_project(source, source / "build", "all", option)
    for name in ("mine", "old-count"):
        check([source / "build" / name], folder)
        expect_output("2\n", check([folder / "count", "one", "two"]))
        (folder / "count").unlink()
    check_primes(source / "build/old-toy", folder)


def check_c_users(prefix: Path, folder: Path) -> None:
    """Builds the C block of docs/library.md by pkg-config, and runs the Python example."""
    library = next(prefix.rglob("libminicc.so.0"))
    flags = shlex.split(check(["env", f"PKG_CONFIG_PATH={library.parent}/pkgconfig",
                               "pkg-config", "--cflags", "--libs", "minicc"]))
    page = (ROOT / "docs/library.md").read_text()
    (folder / "mine.c").write_text(re.findall("```c\n(.*?)```", page, re.DOTALL)[0])
    check(["cc", "-std=c99", "-Wall", "-Wextra", "-Werror", "-include", "minicc/roots.h", "mine.c",
           *flags, "-o", "mine-c"], folder)
    finding = ["env", f"LD_LIBRARY_PATH={library.parent}"]
    expect_output("49\n", check([*finding, folder / "mine-c"]))
    expect_output("1024.0\n", check([*finding, sys.executable, EXAMPLES / "python/power.py"]))


def installed_and_moved(build: Path) -> None:
    with scratch() as folder:
        check(["cmake", "--install", build, "--prefix", folder / "first"])
        prefix = (folder / "first").rename(folder / "moved here")
        check_command(prefix / "bin/minicc", folder)
        check_toy(folder, f"-DCMAKE_PREFIX_PATH={prefix}")
        check_library_users(folder, f"-DCMAKE_PREFIX_PATH={prefix}")
        check_c_users(prefix, folder)
        for path in [*prefix.rglob("*.cmake"), *prefix.rglob("*.pc")]:
            if str(ROOT) in path.read_text():
                raise Failure(f"{path.name} refers to the source tree")
        if not (prefix / "share/man/man1/minicc.1").is_file():
            raise Failure("the manual page is not installed")


def debian_packages(build: Path) -> None:
    with scratch() as folder:
        check(["cpack", "--config", build / "CPackConfig.cmake", "-B", folder], timeout=600)
        packages = sorted(folder.glob("*.deb"))
        # This changes nothing, and fails if a dependency cannot be met.
        check(["apt-get", "install", "--simulate", *packages])
        for package in packages:
            check(["dpkg-deb", "--extract", package, folder / "root"])
        check_command(folder / "root/usr/bin/minicc", folder)
        check_toy(folder, f"-DCMAKE_PREFIX_PATH={folder}/root/usr")
        check_c_users(folder / "root/usr", folder)
        build_project(EXAMPLES / "lisp", folder / "lisp", "lisp",
                      f"-DCMAKE_PREFIX_PATH={folder}/root/usr")
        expect_output((EXAMPLES / "lisp/tour.expected").read_text(),
                      check([folder / "lisp/lisp", EXAMPLES / "lisp/tour.lisp"]))


def fresh_clone() -> None:
    with scratch() as folder:
        check(["git", "clone", ROOT.as_uri(), "clone"], folder)
        build_project(folder / "clone", folder / "build", "minicc")
        check_command(folder / "build/bin/minicc", folder)


def fetch_content() -> None:
    with scratch() as folder:
        check_toy(folder, f"-DMINICC_GIT={ROOT.as_uri()}")


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev check-install", description=__doc__)
    parser.add_argument("ways", nargs="*", metavar="WAY",
                        help="any of install, deb, clone, fetch; the last two build HEAD")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="a finished build")
    options = parser.parse_args()
    build = options.build.resolve()
    cases = [Case("install", partial(installed_and_moved, build)),
             Case("deb", partial(debian_packages, build)),
             Case("clone", fresh_clone),
             Case("fetch", fetch_content)]
    for way in set(options.ways) - {case.name for case in cases}:
        parser.error(f"unknown way '{way}'")
    chosen = [case for case in cases if case.name in options.ways or not options.ways]
    return 0 if run_cases(chosen, 1) else 1


if __name__ == "__main__":
    sys.exit(main())
