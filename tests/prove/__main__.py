"""Proves the fold rules, tries the other integer folds on narrow inputs, and tests the prover.

Verdicts are cached by the content of the rule and of the prover.
"""

import argparse
import json
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import astuple
from pathlib import Path

import z3

from tests.prove import opcodes
from tools.cases import add_jobs_option
from tools.paths import ROOT, cached, digest, scratch
from tools.process import Failure, check
from tools.rules import exhaustive, language, meaning, prover
from tools.rules.language import Rule, parse_rule, read_rules
from tools.rules.matcher import check_matcher
from tools.rules.prover import Verdict

NARROW_INPUTS = ROOT / "build/bin/narrow-inputs"
WRONG_RULES = Path(__file__).with_name("wrong.rules")
PROVER = digest(z3.get_version_string(), *(Path(str(module.__file__)).read_text()
                                           for module in (language, meaning, prover, exhaustive)))
# What must become of rules when the solver is given no time.
TIME_OUTS = {
    "urem x, 3 => sub x, (mul (udiv x, 3), 3)": "tested",
    "udiv (mul x, 3), 3 => x if fitsUnsigned(x, width(x) - 2 + (width(x) & 16))": "refuted",
    "urem:i64 x, 3 => sub x, (mul (udiv x, 3), 3)": "unproved",
}


def verdict_of(rule: Rule, budget: int = prover.BUDGET) -> Verdict:
    def record(entry: Path) -> None:
        (entry / "verdict").write_text(json.dumps(astuple(prover.prove(rule, budget))))
    entry = cached(f"prove/{digest(PROVER, rule.text, str(budget))}", record)
    return Verdict(*json.loads((entry / "verdict").read_text()))


def judge(rules: list[Rule], jobs: int, show_all: bool) -> Counter[str]:
    kinds: Counter[str] = Counter()
    with ProcessPoolExecutor(jobs) as pool:
        for rule, verdict in zip(rules, pool.map(verdict_of, rules)):
            kinds[verdict.kind] += 1
            if show_all or verdict.kind != "proved":
                print(f"{rule.name}: {verdict.kind}" + f": {verdict.detail}" * bool(verdict.detail),
                      flush=True)
    return kinds


def check_meanings() -> None:
    questions = list(opcodes.questions())
    with scratch() as folder:
        (folder / "questions").write_text("\n".join(map(str, questions)))
        answers = check([NARROW_INPUTS, folder / "questions"])

    def compare(_: Path) -> None:
        for question, answer in zip(questions, answers.splitlines(), strict=True):
            if question.answer() != answer:
                raise Failure(f"of {question!r}, the interpreter says '{answer}' and the prover "
                              f"'{question.answer()}'")
    cached(f"prove/{digest(PROVER, str(questions), answers)}", compare)
    print(f"the prover and the interpreter agree on {len(questions):,} instructions")


def check_prover(real: list[Rule], jobs: int) -> None:
    wrong = read_rules(WRONG_RULES).rules
    with ProcessPoolExecutor(jobs) as pool:
        for rule, verdict in zip(wrong, pool.map(verdict_of, wrong)):
            if all(rule.name != each.name for each in real):
                raise Failure(f"{WRONG_RULES.name}: no real rule is named {rule.name}")
            if verdict.kind != "refuted":
                raise Failure(f"the wrong variant of {rule.name} is {verdict.kind}")
    for text, expected in TIME_OUTS.items():
        if (kind := verdict_of(parse_rule("", text), budget=1).kind) != expected:
            raise Failure(f"after a time-out, '{text}' is {kind}, not {expected}")
    print(f"{len(wrong)} wrong variants of rules are refuted")


def check_left_in_cxx(names: list[str]) -> None:
    def record(entry: Path) -> None:
        (entry / "report").write_text(check([NARROW_INPUTS], timeout=1200))
    report = (cached(f"prove/{digest(NARROW_INPUTS.read_bytes())}", record) / "report").read_text()
    counts = dict(line.split(": ") for line in report.splitlines())
    for name in set(names) - set(counts):
        raise Failure(f"tests/prove/rewrites.cpp has no check of {name}")
    for name, count in counts.items():
        print(f"{name}: in C++, right on {int(count.split()[0]):,} inputs")


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev prove", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="RULE", help="prove only these rules")
    parser.add_argument("--file", type=Path, help="prove only the rules of this file")
    add_jobs_option(parser)
    options = parser.parse_args()
    if options.file and not options.file.is_file():
        parser.error(f"no file '{options.file}'")
    found = read_rules(options.file or language.RULE_FILE)
    for name in set(options.names) - {rule.name for rule in found.rules}:
        parser.error(f"no rule is named '{name}'")
    is_partial = bool(options.names or options.file)
    rules = [rule for rule in found.rules if rule.name in options.names or not options.names]
    kinds = judge(rules, options.jobs, is_partial)
    summary = f"{kinds['proved']} proved, {kinds['tested']} exhaustively tested"
    if not is_partial:
        try:
            check_left_in_cxx(list(found.left_in_cxx))
            check_matcher()
            check_meanings()
            check_prover(rules, options.jobs)
        except Failure as failure:
            print(f"FAIL {failure}")
            return 1
        summary += f", {len(found.left_in_cxx)} left in C++"
    failures = [f"{kinds[kind]} {kind}" for kind in ("refuted", "unproved") if kinds[kind]]
    print("rules:", ", ".join([summary, *failures]))
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
