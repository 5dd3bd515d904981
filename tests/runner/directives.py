"""Reads the `// NAME: text` comment lines by which a test file says how to run it."""

import re
from pathlib import Path


def directives(path: Path, name: str) -> list[str]:
    """The text of each such line, in order. One that ends in a backslash goes on in the next."""
    source = path.read_text(encoding="utf-8-sig", errors="surrogateescape")
    pattern = rf"^[ \t]*(?://|;+|#|/\*)[ \t]*{name}:[ \t]*(.*?)[ \t]*(?:\*/)?$"
    texts = re.findall(pattern, source, re.MULTILINE)
    return "\n".join(texts).replace("\\\n", " ").splitlines()
