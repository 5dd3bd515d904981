"""Reads the reports that classic_loops.test has written."""

import json
from pathlib import Path
from typing import Any


def functions(flags: str) -> dict[str, Any]:
    report = json.loads(Path(f"{flags}.json").read_text())
    return {each["name"]: each for each in report["functions"]
            if each["loops"] and each["name"] != "main"}


pipelined = functions("-O1")
plain = {each["name"]: each["simulation"]
         for each in json.loads(Path("-O1-fno-modulo-sched.json").read_text())["functions"]}
assert len(pipelined) == 10
for name, function in pipelined.items():
    (verdict,) = [loop for loop in function["loops"] if loop["pipelined"]]
    (kernel,) = [loop for loop in function["simulation"]["loops"] if loop["kernel"]]
    assert kernel["ii"] == verdict["ii"], name
    assert abs(kernel["cycles_per_iteration"] - verdict["ii"]) < 0.02, name
    predicted = function["loops"][0]["predicted_cycles_unpipelined"]
    assert abs(plain[name]["loops"][0]["cycles_per_iteration"] - predicted) <= 1, name
assert 2 * pipelined["polynomial"]["simulation"]["cycles"] <= plain["polynomial"]["cycles"]
