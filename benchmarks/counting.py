"""Counts exactly what minicc's code runs, at nearly native speed.

Each straight run of instructions in the assembly gets a counter. Beside it stand how many
instructions the run has, and how many of them touch the stack; the program multiplies them out
when it exits. Only the program's measured sources are counted: not the C library, nor a driver.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from benchmarks.catalog import COMPILE_SECONDS, Program
from tools.paths import cached, digest
from tools.process import check, expect_output

# The flags may be live, so this adds with `lea`.
INCREMENT = """\tmovq %rax, counting_spare(%rip)
\tmovq .Lrun{0}(%rip), %rax
\tleaq 1(%rax), %rax
\tmovq %rax, .Lrun{0}(%rip)
\tmovq counting_spare(%rip), %rax"""

REPORTER = r"""
#include <stdio.h>
long counting_spare;
extern struct run { long times, instructions, accesses; } __start_runs[], __stop_runs[];
__attribute__((destructor)) static void report(void) {
  long instructions = 0, accesses = 0;
  for (struct run *run = __start_runs; run < __stop_runs; run++) {
    instructions += run->times * run->instructions;
    accesses += run->times * run->accesses;
  }
  fprintf(fopen("counts", "w"), "%ld %ld", instructions, accesses);
}
"""


@dataclass
class Counts:
    instructions: int = 0
    stack_accesses: int = 0  # pushes and pops too, but not calls and returns


def instrument(assembly: str) -> str:
    lines: list[str] = []
    runs: list[Counts] = []
    starts_run, stack_bases = True, "sp"
    for line in assembly.splitlines():
        if line == "\t.cfi_startproc":
            stack_bases = "sp"
        elif line == "\tmovq\t%rsp, %rbp":
            stack_bases = "sp|bp"
        if re.match(r"\S+:", line):
            starts_run = True
        elif re.match(r"\t[a-z]", line):
            if starts_run:
                lines.append(INCREMENT.format(len(runs)))
                runs.append(Counts())
            runs[-1].instructions += 1
            runs[-1].stack_accesses += bool(
                re.match(rf"\t(push|pop[q\t]|(?!lea).*\(%r({stack_bases}))", line))
            starts_run = line.startswith(("\tj", "\tcall"))
        lines.append(line)
    lines.append('\t.section runs, "aw"\n\t.balign 8')
    lines += [f".Lrun{number}: .quad 0, {run.instructions}, {run.stack_accesses}"
              for number, run in enumerate(runs)]
    return "\n".join(lines) + "\n"


def count(program: Program, compiler: list[str], folder: Path) -> Counts:
    """Compiles the program in `folder`, and runs it unless the same code was counted before."""
    check([*compiler, *program.flags(), "-w", "-S", *program.sources], folder, COMPILE_SECONDS)
    texts = {target: instrument(target.with_suffix(".s").read_text())
             for target in program.objects(folder)}

    def run(kept: Path) -> None:
        for target, text in texts.items():
            target.with_suffix(".counted.s").write_text(text)
            check(["as", target.with_suffix(".counted.s"), "-o", target], folder, COMPILE_SECONDS)
        (folder / "reporter.c").write_text(REPORTER)
        program.link([*compiler, "reporter.c"], folder, folder)
        expect_output(program.expected, check(program.run_command(folder), kept, COMPILE_SECONDS))

    key = digest(program.expected, program.main.read_bytes(), *texts.values())
    kept = cached(f"counts/{program.name}-{key}", run)
    return Counts(*map(int, (kept / "counts").read_text().split()))
