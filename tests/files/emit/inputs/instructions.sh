#!/bin/bash
# Lists the instructions of an object, without what assemblers are free to choose: padding, the
# sizes of jumps and so all addresses, and the order of the operands of an exchange.
set -euo pipefail
objdump -d -j .text --no-show-raw-insn --no-addresses "$1" |
  sed -nE 's/ *#.*//; s/ *<.*//; s/-?0x[0-9a-f]+\(%rip\)/(%rip)/; s/^\t//p' |
  grep -vE '^(data16 |cs )*nop|^xchg +%ax,%ax' |
  sed -E 's/^xchg +%.*,%.*/xchg/'
