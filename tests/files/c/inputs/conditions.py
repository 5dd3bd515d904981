"""Prints a program that tries comparisons of masked numbers as branches and as values."""

import itertools

TYPES = ["signed char", "unsigned char", "int", "unsigned", "unsigned long"]
OPERANDS = ["x", "x & 6", "x | 5", "x | -8", "x & -8", "(x & 3) | 8u", "x ? 2 : 3", "(char)x & 7L"]

print("int main(void) { for (int i = -300; i < 300; i++) {")
for kind, operand, operator, number in itertools.product(
        TYPES, OPERANDS, ["==", "!=", "<", "<=", ">", ">="], [-1, 0, 3, 6, 8, 255]):
    test = f"({operand}) {operator} {number}"
    print(f"{{ {kind} x = i; int truth = {test}; if ({test}) truth--; if (truth) return 1; }}")
print("} }")
