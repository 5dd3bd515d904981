"""The benchmark programs: what each is made of, and what it must print."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tools.debian import source_tree, sqlite_amalgamation
from tools.paths import ROOT, cached, digest
from tools.process import Command, check

FOLDER = ROOT / "benchmarks/programs"
REFERENCE = ["gcc", "-O2"]
COMPILE_SECONDS = 900


def duktape_sources() -> list[Path]:
    return [Path("/usr/share/duktape/duktape.c")]


def lua_sources() -> list[Path]:
    sources = sorted((source_tree("lua5.4") / "src").glob("*.c"))
    return [source for source in sources if source.stem not in ("lua", "luac")]


def sqlite_sources() -> list[Path]:
    return [sqlite_amalgamation() / "sqlite3.c"]


def zlib_sources() -> list[Path]:
    return [source for source in sorted(source_tree("zlib").glob("*.c"))
            if not source.stem.startswith("gz")]


@dataclass(frozen=True)
class Program:
    """programs/NAME.c, and the library that it drives unless that is a header."""
    name: str
    library: Callable[[], list[Path]] = list
    input: str | Path | None = None
    flags: Callable[[], list[str]] = list  # what the library's own build would define and include

    @property
    def main(self) -> Path:
        return FOLDER / f"{self.name}.c"

    @cached_property
    def sources(self) -> list[Path]:
        """The files whose compilation is measured."""
        return self.library() or [self.main]

    def compile_command(self, compiler: list[str]) -> Command:
        return [*compiler, *self.flags(), "-w", "-c", *self.sources]

    def objects(self, folder: Path) -> list[Path]:
        return [folder / f"{source.stem}.o" for source in self.sources]

    def run_command(self, folder: Path) -> Command:
        return [folder / "program", *([FOLDER / self.input] if self.input else [])]

    def compile(self, compiler: list[str], folder: Path) -> None:
        check(self.compile_command(compiler), folder, COMPILE_SECONDS)

    def link(self, compiler: list[str], objects: Path, folder: Path) -> None:
        """Makes `folder`/program of the object files in `objects`."""
        main = [] if self.main in self.sources else [f"-I{self.sources[0].parent}", str(self.main)]
        check([*compiler, *self.flags(), *main, *self.objects(objects), "-lm", "-o", "program"],
              folder)

    def build(self, compiler: list[str], folder: Path) -> Command:
        """Returns the command that runs the program."""
        self.compile(compiler, folder)
        self.link(compiler, folder, folder)
        return self.run_command(folder)

    def cache_name(self, peer: list[str], sources: list[Path]) -> str:
        headers = sorted(FOLDER.glob("*.h")) if self.main in sources else []
        key = digest(check([peer[0], "--version"]), *map(Path.read_bytes, sources + headers))
        return f"benchmarks/{self.name}-{''.join(peer)}-{key}"

    def peer_objects(self, peer: list[str], compiled: Path | None = None) -> Path:
        """The cache's folder of a peer's object files. `compiled` may have them already."""
        def fill(folder: Path) -> None:
            if compiled:
                shutil.copytree(compiled, folder, dirs_exist_ok=True)
            else:
                self.compile(peer, folder)
        return cached(self.cache_name(peer, self.sources), fill)

    def peer_build(self, peer: list[str]) -> Path:
        """The cache's folder with a peer's executable."""
        return cached(self.cache_name(peer, [self.main, *self.sources]),
                      lambda folder: self.link(peer, self.peer_objects(peer), folder))

    @cached_property
    def expected(self) -> str:
        return check(self.run_command(self.peer_build(REFERENCE)))


def packaged(name: str, package: str, patterns: str, flags: str = "",
             input: str | None = None) -> Program:
    """A program made of some files of a source package. In `flags`, {} is the package's folder."""
    def library() -> list[Path]:
        return [source for pattern in patterns.split()
                for source in sorted(source_tree(package).glob(f"{pattern}.c"))]
    return Program(name, library, input,
                   lambda: [flag.format(source_tree(package)) for flag in flags.split()])


DUKTAPE = Program("duktape", duktape_sources, "workload.js")

# Real code, from Debian's packages.
LIBRARIES = [
    DUKTAPE,
    Program("lua", lua_sources, "workload.lua"),
    Program("sqlite", sqlite_sources, "workload.sql"),
    Program("zlib", zlib_sources),
    Program("xxhash"),
    Program("stb_image"),
    Program("stb_image_write"),
    Program("stb_image_resize"),
    Program("stb_dxt"),
    Program("stb_sprintf"),
    Program("stb_truetype", input=Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")),
]

# More of it, for the speed and size of the code.
APPLICATIONS = [
    packaged("bzip2", "bzip2", "blocksort bzlib *compress *table huffman"),
    packaged("lz4", "lz4", "lib/lz4 lib/lz4hc"),
    packaged("gsm", "libgsm", "src/add src/*code src/gsm_create src/*_term src/lpc src/preprocess "
             "src/rpe src/table", "-I{}/inc -DSASR -DNeedFunctionPrototypes=1"),
    packaged("yaml", "libyaml", "src/*", '-I{}/include -DYAML_VERSION_STRING="" '
             "-DYAML_VERSION_MAJOR=0 -DYAML_VERSION_MINOR=2 -DYAML_VERSION_PATCH=5"),
    packaged("mujs", "mujs", "one", input="workload.js"),
    packaged("tommath", "libtommath", "bn_*"),
    packaged("lbfgs", "liblbfgs", "lib/lbfgs", "-I{}/include"),
    packaged("fairymax", "fairymax", "fairymax",
             '-Wno-implicit-int -Dmain=engine_main -DFAIRYDIR="{}/data"'),
]

# No choice in the optimizer was made by looking at these. Keep it so: they show what to expect of
# a program that minicc has not met.
HELD_OUT = [
    packaged("cjson", "cjson", "cJSON"),
    packaged("picosat", "picosat", "picosat", "-DNDEBUG"),
    packaged("mbedtls", "mbedtls", "library/camellia library/chacha20 library/des library/poly1305 "
             "library/sha* library/platform_util", "-I{}/include"),
    packaged("kissfft", "kissfft", "kiss_fft"),
]

PROGRAMS = [
    *LIBRARIES,
    *APPLICATIONS,
    Program("matrix"),
    Program("nbody"),
    Program("polynomial"),
    Program("sort"),
    Program("hash_table"),
    Program("recursion"),
    Program("alignment"),
    Program("switch_vm"),
    Program("threaded_vm"),
    *HELD_OUT,
]
