"""A file test: every RUN line of the file is a bash command that must succeed."""

import re
import shlex
from pathlib import Path

from tests.runner.directives import directives
from tools.paths import ROOT, minicc, scratch
from tools.process import Failure, run

# `not` accepts status 1 alone, so that a crash never passes for a diagnostic.
PRELUDE = """
set -o pipefail
PATH=$PATH:/usr/lib/llvm-19/bin
not() { "$@"; [ $? -eq 1 ]; }
"""


def run_file_test(path: Path) -> None:
    commands = directives(path, "RUN")
    if not commands:
        raise Failure("no RUN line; a helper file belongs in an inputs/ folder")
    with scratch() as folder:
        values = {"minicc": minicc(), "root": ROOT, "s": path, "S": path.parent,
                  "t": folder / "t", "%": "%"}
        for line in commands:
            command = re.sub(f"%({'|'.join(values)})",
                             lambda match: shlex.quote(str(values[match[1]])), line)
            result = run(["bash", "-c", PRELUDE + command], folder, timeout=300)
            if result.status != 0:
                raise Failure(result.report().replace(result.command, command))
