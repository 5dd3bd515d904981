"""Runs clang-tidy on batches of source files.

Nearly all of clang-tidy's time on one file goes into the standard headers. So files with the same
flags are included into one translation unit, which pays for those headers once. Files whose private
names clash with an earlier file's make up a further batch.
"""

import json
import re
import shlex
from collections import defaultdict
from functools import cache, partial
from pathlib import Path

from tools.cases import Case
from tools.paths import CACHE, ROOT, digest, scratch
from tools.process import Failure, run

BUILD = ROOT / "build-lint"  # configured by ./dev lint, for its compile commands
CONFIGURATION = ROOT / ".clang-tidy"
# The commands and the standard library are g++'s, whose stable_sort uses what it has deprecated.
CLANG_FLAGS = ["-Wno-unknown-warning-option", "-Wno-deprecated-declarations", "-Wno-missing-braces"]
BATCH_FILES = 30  # larger batches save little more, and leave a core idle at the end
BATCH_SECONDS = 900


@cache
def own_includes(path: Path) -> list[Path]:
    names = re.findall(r'^#include "(.*)"', path.read_text(), re.MULTILINE)
    candidates = [folder / name for name in names for folder in (ROOT, path.parent)]
    return [candidate for candidate in candidates if candidate.is_file()]


@cache
def stamp(path: Path, flags: tuple[str, ...]) -> Path:
    """A file that exists if `path` has passed, and nothing that it reads has changed since."""
    reached = [path]
    for file in reached:
        reached += [header for header in own_includes(file) if header not in reached]
    return CACHE / "tidy" / digest(" ".join(flags).replace(str(ROOT), ""),
                                   *map(Path.read_bytes, [CONFIGURATION, *reached]))


def write_batch(batch: Path, files: list[Path]) -> None:
    batch.write_text("".join(f'#include "{file}"  // NOLINT(bugprone-suspicious-include)\n'
                             for file in files))


def clashing_files(batch: Path, files: list[Path], flags: tuple[str, ...]) -> list[Path]:
    """Those that do not compile after the ones before them. The first has only itself to blame."""
    write_batch(batch, files)
    errors = run(["clang++-19", *flags, "-fsyntax-only", "-w", "-ferror-limit=0",
                  "-fno-diagnostics-show-note-include-stack", batch], timeout=BATCH_SECONDS).stderr
    lines = set(map(int, re.findall(rf"{batch.name}:(\d+)", errors)))
    return [file for line, file in enumerate(files, 1) if line in lines and line > 1]


def tidy(files: list[Path], flags: tuple[str, ...]) -> None:
    failures = []
    with scratch() as folder:
        batch = folder / "batch.cpp"
        while files:
            later = clashing_files(batch, files, flags) if len(files) > 1 else []
            now = [file for file in files if file not in later]
            write_batch(batch, now)
            result = run(["clang-tidy-19", "--quiet", f"--config-file={CONFIGURATION}", batch, "--",
                          *flags], timeout=BATCH_SECONDS)
            if result.status == 0:
                for file in now:
                    stamp(file, flags).touch()
            else:
                failures.append(result.stdout or result.report())
            files = later
    if failures:
        raise Failure("\n".join(failures))


def tidy_cases(folders: list[Path]) -> list[Case]:
    """The batches of all source files that lie in any of the folders."""
    (CACHE / "tidy").mkdir(parents=True, exist_ok=True)
    groups: dict[tuple[str, ...], list[Path]] = defaultdict(list)
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        path, words = Path(entry["file"]), shlex.split(entry["command"])
        if not path.is_relative_to(BUILD) and any(map(path.is_relative_to, folders)):
            groups[(*words[1:words.index("-o")], *CLANG_FLAGS)].append(path)
    cases = []
    for flags, files in sorted(groups.items(), key=lambda group: -len(group[1])):
        for start in range(0, len(files), BATCH_FILES):
            batch = files[start:start + BATCH_FILES]
            changed = [file for file in batch if not stamp(file, flags).exists()]
            cases.append(Case(f"clang-tidy from {batch[0].relative_to(ROOT)}",
                              partial(tidy, changed, flags)))
    return cases
