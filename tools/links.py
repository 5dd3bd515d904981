"""Checks that each link from a Markdown page into the tree leads to a file, and to a heading."""

import re
from pathlib import Path

from tools.paths import ROOT, project_files
from tools.process import Failure

CODE_BLOCK = re.compile(r"^```.*?^```$", re.MULTILINE | re.DOTALL)
LOCAL_LINK = re.compile(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)")


def prose_of(page: Path) -> str:
    return CODE_BLOCK.sub("", page.read_text())


def anchors_of(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def check_links() -> None:
    broken = []
    for name in project_files("*.md"):
        page = ROOT / name
        for link in LOCAL_LINK.finditer(prose_of(page)):
            path, anchor = link.groups()
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{name}: nothing is at {link[0][1:]}")
    if broken:
        raise Failure("\n".join(broken))
