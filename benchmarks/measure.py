"""Measures commands: the least time of several runs, and the peak memory."""

import resource
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from tools.paths import scratch
from tools.process import Command, Failure, check, expect_output

Key = TypeVar("Key")

LIMIT_SECONDS = 900
MOST_RUNS = 100


@dataclass(frozen=True)
class Job:
    command: Command
    folder: Path
    expected: str | None = None  # its standard output


@dataclass
class Cost:
    seconds: float
    mebibytes: float


def processor_time_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


CLOCKS: dict[str, Callable[[], float]] = {"wall": time.perf_counter,
                                          "cpu": processor_time_of_children}


@dataclass(frozen=True)
class Stopwatch:
    clock: Callable[[], float]
    budget: float  # seconds of runs after which a command is not repeated

    def first_run(self, job: Job) -> Cost:
        """Checks the job too. time(1) reports the memory: a child of Python would count ours."""
        with scratch() as folder:
            start = self.clock()
            output = check(["time", "--format=%M", f"--output={folder}/peak", *job.command],
                           job.folder, LIMIT_SECONDS)
            cost = Cost(self.clock() - start, int((folder / "peak").read_text()) / 1024)
        if job.expected is not None:
            expect_output(job.expected, output)
        return cost

    def bare_run(self, job: Job) -> float:
        start = self.clock()
        status = subprocess.call(job.command, cwd=job.folder, stdin=subprocess.DEVNULL,
                                 stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        if status != 0:
            raise Failure(f"{job.command[0]} passed at first, then exited with status {status}")
        return self.clock() - start

    def race(self, jobs: Mapping[Key, Job]) -> dict[Key, Cost]:
        """The jobs take turns, so that a slow spell of the machine falls on all of them."""
        costs = {}
        for key, job in jobs.items():
            try:
                costs[key] = self.first_run(job)
            except Failure as failure:
                raise Failure(f"with {key}:\n{failure}") from None
        spent = {key: cost.seconds for key, cost in costs.items()}
        for _ in range(MOST_RUNS - 1):
            for key, job in jobs.items():
                if spent[key] < self.budget:
                    seconds = self.bare_run(job)
                    spent[key] += seconds
                    costs[key].seconds = min(costs[key].seconds, seconds)
        return costs

    def duel(self, first: Job, second: Job) -> float:
        """The second job's time over the first's, as the median over pairs of adjacent runs.

        One lucky run decides a best time, which is too coarse for a difference of a few percent.
        """
        spent = self.first_run(first).seconds
        self.first_run(second)
        ratios: list[float] = []
        while not ratios or (spent < self.budget and len(ratios) < MOST_RUNS):
            if len(ratios) % 2:
                other, base = self.bare_run(second), self.bare_run(first)
            else:
                base, other = self.bare_run(first), self.bare_run(second)
            ratios.append(other / base)
            spent += base
        return statistics.median(ratios)
