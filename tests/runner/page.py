"""Keeps a Markdown page true, by running the code blocks that it marks.

A block after `<!-- file: NAME -->` is saved as NAME. A block after `<!-- test -->` is a terminal
session: each line that starts with `$ ` is run, and must print the lines up to the next one, where
`...` stands for any lines. A command may fail only if the page shows what it says.

A page's blocks run in order in one scratch folder, which has copies of examples/ and docs/.
"""

import os
import re
import shutil
from pathlib import Path

from tools.paths import ROOT, minicc, scratch
from tools.process import Failure, difference, run

MARKER = re.compile(r"^<!-- (?:test|file: (?P<file>\S+)) -->\n", re.MULTILINE)
BLOCK = re.compile(MARKER.pattern + r"\n*```.*\n(?P<body>(?:.*\n)*?)```$", re.MULTILINE)
STEP = re.compile(r"^\$ (?P<command>(?:.*\\\n)*.*)\n(?P<output>(?:(?!\$ ).*\n)*)", re.MULTILINE)


def has_examples(path: Path) -> bool:
    return MARKER.search(path.read_text()) is not None


def matches(shown: str, printed: str) -> bool:
    pattern = "".join(r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line.rstrip()) + r"\n"
                      for line in shown.rstrip().splitlines())
    return re.fullmatch(pattern, printed) is not None


class Session:
    def __init__(self, folder: Path, update: bool) -> None:
        self.folder = folder
        self.update = update
        self.status = 0  # of the last command, for `echo $?`
        for name in ("examples", "docs"):
            shutil.copytree(ROOT / name, folder / name)

    def run_step(self, step: re.Match[str]) -> str:
        """Runs one command, and returns the text that the page should have for it."""
        command, shown = step["command"], step["output"]
        result = run(["bash", "-c", f"exec 2>&1; (exit {self.status}); {command}"], self.folder,
                     env={"PATH": f"{Path(minicc()).parent}:{os.environ['PATH']}"})
        self.status = result.status
        printed = "".join(line.rstrip() + "\n" for line in result.stdout.rstrip().splitlines())
        if result.status != 0 and shown.strip() in ("", "..."):
            raise Failure(f"$ {command}\n{printed}[{result.ending()}]")
        if matches(shown, printed):
            return step[0]
        if self.update:
            return f"$ {command}\n{printed}"
        raise Failure(f"$ {command}\n{difference(shown, printed)}")

    def run_block(self, block: re.Match[str]) -> str:
        body = block["body"]
        if block["file"]:
            (self.folder / block["file"]).write_text(body)
            return block[0]
        if not body.startswith("$ "):
            raise Failure(f"a test block must start with '$ ':\n{body}")
        return block[0].replace(body, STEP.sub(self.run_step, body))


def run_page(path: Path, update: bool) -> None:
    text = path.read_text()
    if len(MARKER.findall(text)) != len(BLOCK.findall(text)):
        raise Failure("a marker is not followed by a code block")
    with scratch() as folder:
        true_text = BLOCK.sub(Session(folder, update).run_block, text)
    if true_text != text:
        path.write_text(true_text)
