"""Asks minicc about an answer. No code of a MIR answer is ever assembled, linked or run."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

LABS = Path(__file__).resolve().parent.parent


class Wrong(Exception):
    """The answer fails a check. The text says how."""


@cache
def minicc() -> Path:
    found = shutil.which("minicc") or shutil.which(f"{LABS}/../../build/bin/minicc")
    if not found:
        sys.exit("there is no minicc; run ./dev build")
    return Path(found).resolve()


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                          errors="replace")
    if done.returncode != 0:
        raise Wrong(done.stdout + done.stderr or f"it ended with status {done.returncode}")
    return done


def as_argument(path: Path) -> str:
    """A name that cannot be taken for an option, or for a file of options."""
    return f"./{path}" if str(path).startswith(("-", "@")) else str(path)


def printed(path: Path, *flags: str) -> str:
    """The file, verified, as minicc prints it after the passes that the flags name."""
    return run(minicc(), "-x", "mir", as_argument(path), "--emit=mir", "--threads=1",
               "-mtune=textbook", *(flags or ["--passes="])).stdout


@contextmanager
def saved(name: str, text: str) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_text(text)
        yield path


def compiled(text: str, *flags: str) -> str:
    with saved("start.mir", text) as path:
        return printed(path, *flags)


def compare(answer: Path, original: str) -> None:
    """Refuses an answer with the input on which it differs."""
    with saved("original.mir", original) as path:
        printed(answer, "--passes=", f"--original={path}")
