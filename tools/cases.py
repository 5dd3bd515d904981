"""Runs many independent cases side by side, with a progress line and a closing count."""

import argparse
import os
import sys
import textwrap
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sized
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import islice

from tools.process import Failure

LOG_INTERVAL = 15  # seconds between progress lines when they cannot overwrite each other


class Skip(Exception):
    """A case does not apply. The text says why."""


@dataclass(frozen=True)
class Case:
    name: str
    run: Callable[[], object]  # passes unless it raises Failure or Skip


class Progress:
    def __init__(self, total: int | None, brief: bool) -> None:
        self.brief = brief
        self.total = "" if total is None else f" of {total}"
        self.counts: Counter[str] = Counter()
        self.start = self.last_shown = time.monotonic()

    def summary(self) -> str:
        skipped = f", {self.counts['skipped']} skipped" if self.counts["skipped"] else ""
        return f"{self.counts['passed']} passed, {self.counts['failed']} failed{skipped}"

    def say(self, text: str) -> None:
        print("\r\x1b[K" * sys.stdout.isatty() + text, flush=True)

    def record(self, name: str, outcome: Future[object]) -> None:
        try:
            outcome.result()
            self.counts["passed"] += 1
        except Skip:
            self.counts["skipped"] += 1
        except Failure as failure:
            self.counts["failed"] += 1
            self.say(f"FAIL {name}: {failure.gist()}" if self.brief
                     else f"FAIL {name}\n{textwrap.indent(str(failure), '    ')}")
        now = time.monotonic()
        line = f"[{self.counts.total()}{self.total}, {now - self.start:.0f} s] {self.summary()}"
        if sys.stdout.isatty():
            print(f"\r\x1b[K{line}", end="", flush=True)
        elif now - self.last_shown > LOG_INTERVAL:
            self.last_shown = now
            self.say(line)


def add_jobs_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-j", "--jobs", type=int, metavar="N",
                        default=os.environ.get("JOBS", os.cpu_count()),
                        help="cases to run at once (default: $JOBS, or one for each core)")


def run_cases(cases: Iterable[Case], jobs: int, brief: bool = False) -> bool:
    """Whether some case passed and none failed. Takes each case only when a job is free for it."""
    progress = Progress(len(cases) if isinstance(cases, Sized) else None, brief)
    waiting = iter(cases)
    running: dict[Future[object], str] = {}
    with ThreadPoolExecutor(jobs) as pool:
        while True:
            for case in islice(waiting, jobs - len(running)):
                running[pool.submit(case.run)] = case.name
            if not running:
                break
            for finished in wait(running, return_when=FIRST_COMPLETED).done:
                progress.record(running.pop(finished), finished)
    progress.say(progress.summary())
    return progress.counts["passed"] > 0 and progress.counts["failed"] == 0
