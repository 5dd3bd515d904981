"""Looks for crashes with libFuzzer, under ASan and UBSan, starting from the files of the tests.

Each fuzzer keeps what it learns in build-fuzzers/NAME/corpus, and an input that crashes it in
build-fuzzers/NAME. `build-fuzzers/bin/fuzz-NAME FILE` runs one input again.
"""

import argparse
import shutil
import subprocess
import sys

from tools.paths import ROOT

BUILD = ROOT / "build-fuzzers"
SUFFIXES = {"preprocessor": "c", "parser": "c", "mir": "mir"}
LONGEST_INPUT = 4096


def fuzz(name: str, seconds: int) -> bool:
    corpus = BUILD / name / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for folder in ("tests", "docs", "examples"):
        for path in (ROOT / folder).rglob(f"*.{SUFFIXES[name]}"):
            shutil.copy(path, corpus / "-".join(path.relative_to(ROOT).parts))
    command = [str(BUILD / "bin" / f"fuzz-{name}"), "corpus", f"-max_total_time={seconds}",
               f"-max_len={LONGEST_INPUT}", "-timeout=60", "-rss_limit_mb=4096"]
    return subprocess.run(command, cwd=corpus.parent, stdin=subprocess.DEVNULL).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev crash", description=__doc__)
    parser.add_argument("--only", dest="names", choices=SUFFIXES, action="append",
                        help="one fuzzer; may be repeated")
    parser.add_argument("--seconds", type=int, default=1200,
                        help="the time for each fuzzer (default: 1200)")
    options = parser.parse_args()
    names = options.names or list(SUFFIXES)
    targets = [f"fuzz-{name}" for name in names]
    if subprocess.run(["cmake", "--build", str(BUILD), "--target", *targets]).returncode != 0:
        return 1
    crashed = [name for name in names if not fuzz(name, options.seconds)]
    print(f"crashed: {', '.join(crashed)}" if crashed else "no crash")
    return 1 if crashed else 0


if __name__ == "__main__":
    sys.exit(main())
