"""Runs commands under a time limit, and turns their failures into readable reports."""

import difflib
import os
import re
import shlex
import signal
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]

TIMED_OUT = 124  # the status of timeout(1)
REPORT_LINES = 60
TELLING_LINE = re.compile(r"error:|^minicc:|undefined reference|^wrong output|^\[(?!\.\.\.)")


class Failure(Exception):
    """A test did not pass. The text says why."""

    def gist(self) -> str:
        """The setting that the text opens with, if any, and its most telling line."""
        lines = [line for line in str(self).splitlines() if not line.startswith("$ ")]
        setting = [line for line in lines[:1] if line.startswith("with ")]
        telling = [line for line in lines if TELLING_LINE.search(line)] or lines
        return " ".join(setting + [re.sub(r"/\S*/", "", line) for line in telling[:1]])


def excerpt(text: str) -> str:
    """The text, without its middle if it is long."""
    lines = text.splitlines()
    if len(lines) > REPORT_LINES:
        lines[REPORT_LINES // 2:-REPORT_LINES // 2] = ["[...]"]
    return "\n".join(lines)


@dataclass(frozen=True)
class Result:
    command: str
    status: int
    stdout: str
    stderr: str

    def ending(self) -> str:
        if self.status == TIMED_OUT:
            return "timed out"
        if self.status < 0:
            return f"killed: {signal.strsignal(-self.status)}"
        return f"exit status {self.status}"

    def report(self) -> str:
        return f"$ {self.command}\n{excerpt(self.stdout + self.stderr)}\n[{self.ending()}]"

    def require_success(self) -> "Result":
        if self.status != 0:
            raise Failure(self.report())
        return self


def run(command: Command, cwd: Path | None = None, timeout: float = 120,
        env: Mapping[str, str] | None = None) -> Result:
    """Runs a command. timeout(1) enforces the limit, since it also ends the command's children."""
    words = [str(word) for word in command]
    done = subprocess.run(["timeout", "--kill-after=5", str(timeout), *words], cwd=cwd,
                          env={**os.environ, **(env or {})}, stdin=subprocess.DEVNULL,
                          capture_output=True)
    return Result(shlex.join(words), done.returncode, decode(done.stdout), decode(done.stderr))


def check(command: Command, cwd: Path | None = None, timeout: float = 120,
          env: Mapping[str, str] | None = None) -> str:
    """Runs a command that must succeed, and returns its standard output."""
    return run(command, cwd, timeout, env).require_success().stdout


def decode(data: bytes) -> str:
    return data.decode(errors="backslashreplace")


def difference(expected: str, actual: str) -> str:
    lines = difflib.unified_diff(expected.split("\n"), actual.split("\n"), "expected", "actual",
                                 lineterm="")
    return excerpt("\n".join(lines))


def expect_output(expected: str, actual: str) -> None:
    if actual != expected:
        raise Failure("wrong output\n" + difference(expected, actual))
