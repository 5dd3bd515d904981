"""Each test works in a folder of its own, which is kept only if the test does not pass."""

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path

from tools.cases import Skip
from tools.paths import ROOT, emptied
from tools.process import Failure

FOLDER = ROOT / "build/suites"


@contextlib.contextmanager
def workspace(suite: str, name: str) -> Iterator[Path]:
    folder = emptied(FOLDER / suite / name)
    try:
        yield folder
    except Failure as failure:
        (folder / "report.txt").write_text(f"{failure}\n")
        raise Failure(f"{failure}\nkept in {folder.relative_to(ROOT)}") from None
    except Skip:
        shutil.rmtree(folder)
        raise
    shutil.rmtree(folder)


def failed_tests(suite: str) -> list[str]:
    return sorted(folder.name for folder in FOLDER.glob(f"{suite}/*"))
