"""Checks that only the pass table calls a pass.

The build keeps the folders of passes/ from seeing each other. This finds calls within a folder.
"""

import re

from tools.paths import ROOT, project_files
from tools.process import Failure

TABLE = "driver/pass_table.cpp"
ROW = re.compile(r'^ *\{"[\w.-]+", *(\w+),', re.MULTILINE)


def check_pass_calls() -> None:
    passes = "|".join(ROW.findall((ROOT / TABLE).read_text()))
    # A pass takes a function and a context; a definition gives their types too.
    call = re.compile(rf"(?<![\w.>])({passes})\([\w*.()]+, [\w*.()]+\)")
    found = []
    for name in project_files("passes/*.cpp", "passes/*.h"):
        for number, line in enumerate((ROOT / name).read_text().splitlines(), 1):
            if match := call.search(line.partition("//")[0]):
                found.append(f"{name}:{number}: list '{match[1]}' in {TABLE} instead of calling it")
    if found:
        raise Failure("\n".join(found))
