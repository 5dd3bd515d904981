"""Whole packages, built by their own build systems: how long that takes, and how fast they run."""

import os
import random
import shutil
from dataclasses import dataclass
from pathlib import Path

from benchmarks.bench import Bench, label, work_folder
from benchmarks.catalog import COMPILE_SECONDS
from benchmarks.measure import Job
from benchmarks.tables import print_figures, print_ratios, relative
from tools.debian import source_tree, sqlite_amalgamation
from tools.paths import cached, digest
from tools.process import check

WIDTH, HEIGHT = 1600, 1200


@dataclass(frozen=True)
class Package:
    """Both are shell commands. The work finds a text in `../text`, and a picture in `../image`."""
    build: str
    work: str


SODIUM_TESTS = ("aead_aes256gcm aead_chacha20poly1305 chacha20 generichash pwhash_argon2id "
                "scalarmult stream")
SIMD = {
    "xxhash": Package("make xxhsum", "./xxhsum -H2 $(yes ../text | head -99)"),
    "libsodium": Package("autoreconf -i && ./configure --disable-shared && make -C src && "
                         f"make -C test/default {SODIUM_TESTS}",
                         f"cd test/default && for each in {SODIUM_TESTS}; do ./$each; done"),
    "libzstd": Package("make -C programs zstd-small HAVE_THREAD=0 CFLAGS=\"$CFLAGS\" && "
                       "mv programs/zstd-small zstd",
                       "for n in 1 3 7; do ./zstd -$n < ../text | tee out | md5sum; "
                       "./zstd -d < out | wc -c; done"),
    "libjpeg-turbo": Package("cmake -DWITH_SIMD=OFF -DENABLE_SHARED=OFF -DCMAKE_BUILD_TYPE=None . "
                             "&& make cjpeg-static djpeg-static",
                             "for flag in -baseline -progressive; do ./cjpeg-static $flag ../image "
                             "> out && ./djpeg-static out | cksum; done"),
    "libdeflate": Package("make gzip", "./gzip -6 < ../text > out && cksum out && "
                          "./gzip -dc $(yes out | head -9) | wc -c"),
    "libwebp": Package("make -f makefile.unix CC=\"$CC\" EXTRA_FLAGS= EXTRA_LIBS= CWEBP_LIBS= "
                       "DWEBP_LIBS= CFLAGS=\"$CFLAGS -I. -Isrc\" examples/cwebp examples/dwebp",
                       "examples/cwebp -quiet ../image -o out && "
                       "examples/dwebp -quiet out -ppm -o - | cksum"),
    "libb2": Package("autoreconf -i && ./configure --disable-shared --disable-openmp "
                     "--disable-native --enable-fat && make check",
                     "for n in $(seq 30); do src/blake2b-test; src/blake2s-test; done"),
}


def write_inputs(folder: Path) -> None:
    shutil.copy(sqlite_amalgamation() / "sqlite3.c", folder / "text")
    noise = random.Random(1).randbytes(3 * WIDTH * HEIGHT)
    pixels = bytes((at // 3 % WIDTH * (at % 3 + 1) // 9 + at // (12 * WIDTH) + byte // 16) % 256
                   for at, byte in enumerate(noise))
    (folder / "image").write_bytes(f"P6\n{WIDTH} {HEIGHT}\n255\n".encode() + pixels)


def build_package(name: str, compiler: list[str], folder: Path) -> Path:
    inputs = cached("benchmarks/package-inputs", write_inputs)
    shutil.copytree(inputs, folder, dirs_exist_ok=True)
    shutil.copytree(source_tree(name), folder / "source", symlinks=True)
    check(["sh", "-c", SIMD[name].build], folder / "source", COMPILE_SECONDS,
          {"CC": compiler[0], "CFLAGS": " ".join(compiler[1:])})
    return folder


def simd(bench: Bench) -> None:
    """Speed of packages that are written for SIMD, beside gcc's builds."""
    def measure(name: str) -> dict[str, float]:
        ours = bench.minicc(2)
        folders = {"minicc -O2": build_package(name, ours, work_folder(f"{name}-package", ours)),
                   "gcc -O2": cached(f"benchmarks/{name}-package-{digest(SIMD[name].build)}",
                                     lambda folder: build_package(name, ["gcc", "-O2"], folder))}
        work = ["sh", "-ec", SIMD[name].work]
        expected = check(work, folders["gcc -O2"] / "source")
        costs = bench.stopwatch.race({column: Job(work, folder / "source", expected)
                                      for column, folder in folders.items()})
        return {column: cost.seconds for column, cost in costs.items()}

    names = [name for name in SIMD if name in bench.options.names] or list(SIMD)
    print_ratios("Speed of the packages, with gcc -O2 as 1",
                 relative(bench.rows({name: name for name in names}, measure), "gcc -O2", True))


def make(bench: Bench) -> None:
    """The time of `make -j` for all of Lua, with its library and two programs."""
    compilers = [*map(bench.minicc, bench.levels(0, 1, 2)), bench.minicc(2, "-g"), ["tcc"],
                 ["gcc", "-O0"], ["gcc", "-O2"], ["clang-19", "-O2"]]

    def job(compiler: list[str]) -> Job:
        folder = work_folder("make", compiler)
        shutil.copytree(source_tree("lua5.4") / "src", folder, dirs_exist_ok=True)
        return Job(["make", "--always-make", f"-j{os.cpu_count()}", f"CC={compiler[0]}",
                    f"CFLAGS={' '.join(compiler[1:])}", "all"], folder)

    def measure(_: str) -> dict[str, float]:
        costs = bench.stopwatch.race({label(compiler): job(compiler) for compiler in compilers})
        return {column: cost.seconds for column, cost in costs.items()}

    print_figures("Time of make -j, in seconds", bench.rows({"lua": "lua"}, measure),
                  lambda seconds: f"{seconds:.2f}")
