"""Where things are: the source tree, the compiler under test, scratch space and the cache."""

import contextlib
import fcntl
import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from tools.process import check

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "minicc-dev"


def minicc() -> str:
    """The absolute path of the compiler under test."""
    name = os.environ.get("MINICC", str(ROOT / "build/bin/minicc"))
    path = shutil.which(name)
    if path is None:
        raise SystemExit(f"error: no compiler at {name}; run ./dev build or set MINICC")
    return os.path.abspath(path)


def project_files(*patterns: str) -> list[str]:
    """The files that git does not ignore, by their paths from the top of the tree."""
    listing = check(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--",
                     *patterns], ROOT)
    return [name for name in listing.split("\0") if (ROOT / name).is_file()]


@contextlib.contextmanager
def scratch() -> Iterator[Path]:
    """An empty folder that is removed afterwards."""
    with tempfile.TemporaryDirectory(prefix="minicc-") as folder:
        yield Path(folder)


def emptied(folder: Path) -> Path:
    """The folder, made anew."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def digest(*parts: str | bytes) -> str:
    """A short name for some content, to key the cache by."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def cached(name: str, fill: Callable[[Path], object]) -> Path:
    """The cache's folder `name`, which `fill` writes on first use.

    The folder appears whole or not at all, and a second run that needs it waits for the first.
    """
    folder = CACHE / name
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with open(f"{folder}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.exists():
                with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
                    draft = emptied(Path(temporary) / "draft")
                    fill(draft)
                    draft.rename(folder)
    return folder
