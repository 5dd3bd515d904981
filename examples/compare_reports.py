"""Sets side by side the reports of two runs of --simulate: without pipelining, and with it."""

import json
import sys
from pathlib import Path

without, pipelined = ({function["name"]: function["simulation"]
                       for function in json.loads(Path(path).read_text())["functions"]}
                      for path in sys.argv[1:])
print("function          without    with  speed-up  II  kernel")
for name, run in pipelined.items():
    for loop in run["loops"]:
        if loop["kernel"] and name != "main":
            before = without[name]["cycles"]
            print(f"{name:16} {before:8} {run['cycles']:7} {before / run['cycles']:9.1f}"
                  f" {loop['ii']:3} {loop['cycles_per_iteration']:7.2f}")
