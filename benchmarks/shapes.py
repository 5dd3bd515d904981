"""Programs of the shapes that code generators write, at any size.

The results of each depend on its argument count, so that no optimizer can fold it away.
"""

from collections.abc import Callable

ELEMENTS_PER_UNIT = 50  # makes the large initializer a million elements long
STEP = "__attribute__((noinline)) unsigned step(unsigned x) { return x * 69069 + 1 ^ x >> 15; }"


def lines(count: int, line: Callable[[int], str]) -> str:
    return "".join(f"{line(index)}\n" for index in range(count))


def program(body: str, before: str = "") -> str:
    return f"""int printf(const char *, ...);
unsigned memory[256];
{before}
unsigned work(unsigned x, unsigned y) {{
{body}
  return x ^ y;
}}
int main(int argc, char **argv) {{
  for (int i = 0; i < 256; i++) memory[i] = i * 2654435761u + argc;
  printf("%u\\n", work(argc, argc + 2));
  return 0;
}}
"""


def functions(count: int) -> str:
    return program(f"for (int i = 0; i < {count}; i++) x = table[i](x, y);",
                   lines(count, lambda i: f"unsigned f{i}(unsigned x, unsigned y) "
                                          f"{{ return x > y ? x * {i} + y : memory[y & 255]; }}")
                   + "unsigned (*table[])(unsigned, unsigned) = {"
                   + lines(count, lambda i: f"f{i},") + "};")


def statements(count: int) -> str:
    return program(lines(count, lambda i: f"x = x * 3 + memory[{i % 251}]; "
                                          f"memory[{i % 241}] = y ^= x + {i};"))


def ifs(count: int) -> str:
    return program(lines(count, lambda i: f"if (x >> {i % 29} & 1) memory[{i % 256}] = x += y; "
                                          f"else y = y * 5 + x + {i};"))


def switch_cases(count: int) -> str:
    cases = lines(count, lambda i: f"case {i + i // 8 * 40}: x = x * {i} + y; y += {i}; break;")
    return program(f"for (unsigned i = 0; i < {6 * count}; i++) switch (i + (y & 1)) {{\n{cases}}}")


def loops(count: int) -> str:
    return program(lines(count, lambda i: f"for (unsigned i = 0; i < (y & 7); i++) "
                                          f"x = x * 3 + memory[i + {i % 200}]; y += x;"))


def live_values(count: int) -> str:
    return program(lines(count, lambda i: f"unsigned v{i} = x = x * 5 + memory[{i % 256}];")
                   + lines(count, lambda i: f"y = y * x + v{count - 1 - i};"))


def goto_labels(count: int) -> str:
    return program("static void *const labels[] = {" + lines(count, lambda i: f"&&l{i},")
                   + "&&end, &&end};\nunsigned next = 0;\n"
                   + lines(count, lambda i: f"l{i}: x = x * 3 + {i}; y ^= x; "
                                            "goto *labels[next += 1 + (y >> 9 & 1)];")
                   + "end:")


def macros(count: int) -> str:
    return program(lines(count, lambda i: f"x = STEP{i}(x, y);"),
                   lines(count, lambda i: f"#define STEP{i}(a, b) ((a) * 3 + ((b) ^ {i}))"))


def initializer(count: int) -> str:
    length = count * ELEMENTS_PER_UNIT
    return program(f"for (int i = 0; i < {length}; i++) x = x * 3 + table[i];",
                   "unsigned table[] = {" + lines(length, lambda i: f"{i * 7919 % 65521},") + "};")


def backward_gotos(count: int) -> str:
    return program(lines(count, lambda i: f"l{i}: x = step(x + y); y += {i}; if (x % 8 == 0) "
                                          f"goto l{max(0, i - 1 - i * 7 % 5)}; y ^= x;"), STEP)


def forward_gotos(count: int) -> str:
    return program(lines(count, lambda i: f"l{i}: x = x * 3 + y; if (x & 64) "
                                          f"goto l{min(count, i + 1 + i * 7919 % 97)}; y ^= x;")
                   + f"l{count}:")


def automaton(count: int) -> str:
    return program(f"unsigned left = {count};"
                   + lines(count, lambda i: f"s{i}: if (!--left) goto end; "
                           "switch ((x = x * 5 + memory[left & 255]) >> 9 & 3) { "
                           f"case 0: goto s{i * 7919 % count}; case 1: y += {i}; "
                           f"goto s{i * 31 % count}; }}") + "end:")


def cleanups(count: int) -> str:
    return program(lines(count, lambda i: f"__attribute__((cleanup(finish))) unsigned v{i} = x = "
                                          f"step(x); if (v{i} == y) return {i};"),
                   STEP + "static void finish(unsigned *v) { memory[*v & 255]++; }")


def error_exit(count: int) -> str:
    return program(lines(count, lambda i: f"unsigned t{i} = 0;")
                   + lines(count, lambda i: f"t{i} = x = step(x); "
                                            f"if (x % 9973 == 0) {{ y = {i}; goto error; }}")
                   + "error:" + lines(count, lambda i: f"if (t{i}) y += step(t{i});"), STEP)


def live_across_branches(count: int) -> str:
    return program(lines(count, lambda i: f"unsigned v{i} = x = x * 5 + y; if (x & 8) y = step(y);")
                   + lines(count, lambda i: f"y = y * x + v{i};"), STEP)


def variables_in_loop(count: int) -> str:
    return program(lines(count, lambda i: f"unsigned v{i} = x + {i};")
                   + f"for (unsigned i = 0; i < {count}; i++) switch ((x = step(x)) % {count}) {{"
                   + lines(count, lambda i: f"case {i}: y += v{i} ^= v{i * 31 % count}; break;")
                   + "}", STEP)


def long_loop(count: int) -> str:
    return program("for (unsigned i = 0; i < y % 8; i++) {"
                   + lines(count, lambda i: f"wide[i + {i}] += wide[i * 2 + {i * 7 % count}] + x;")
                   + "} x += wide[9];", f"unsigned wide[{count + 16}];")


def nested_loops(count: int) -> str:
    depth = count // 10
    return program(lines(depth, lambda i: f"for (unsigned i{i} = 0; i{i} < (y & 1); i{i}++) {{ "
                                          f"x = x * 3 + memory[i{i}];") + "}" * depth)


def nested_ifs(count: int) -> str:
    depth = count // 10
    return program(lines(depth, lambda i: f"if ((x = x * 3 + {i}) != y) {{")
                   + lines(depth, lambda i: f"y += x ^ {i}; }}"))


def else_ifs(count: int) -> str:
    return program(lines(count, lambda i: f"if (x == {i * 3}) y += memory[{i % 256}]; else") + ";")


def conditions(count: int) -> str:
    return program("if (" + lines(count, lambda i: f"memory[{i % 256}] + x == {i} ||") + "0) y++;")


def long_expression(count: int) -> str:
    return program("y = " + lines(count, lambda i: f"(memory[{i % 256}] ^ x + {i}) +") + "y;")


def calls(count: int) -> str:
    return program(lines(count, lambda i: f"x += step(y + {i}); y ^= mix(x, {i});"),
                   STEP + "static unsigned mix(unsigned a, unsigned b) "
                          "{ unsigned c = a * b; return c & 1 ? c : memory[c & 255]; }")


def call_chain(count: int) -> str:
    return program(f"x = f{count}(x);",
                   "static unsigned f0(unsigned x) { return x; }"
                   + lines(count, lambda i: f"static unsigned f{i + 1}(unsigned x) {{ unsigned y = "
                                            f"x ^ {i}; return f{i}(y * 3) + y; }}"))


def wrappers(count: int) -> str:
    return program(f"x = f{count}(x);",
                   "static unsigned f0(unsigned x) { return x * 3; }"
                   + lines(count, lambda i: f"static unsigned f{i + 1}(unsigned x) "
                                            f"{{ return f{i}(x) + 1; }}"))


def local_arrays(count: int) -> str:
    return program(lines(count, lambda i: f"{{ unsigned a[{9 + i % 7}]; set(a, x); x += a[1]; }}"),
                   "__attribute__((noinline)) void set(unsigned *a, unsigned x) { a[1] = x * 3; }")


def globals_in_loop(count: int) -> str:
    return program("for (unsigned i = 0; i < y; i++) {"
                   + lines(count, lambda i: f"g{i} += x ^= g{i * 31 % count} + i;") + "}",
                   lines(count, lambda i: f"unsigned g{i};"))


def designators(count: int) -> str:
    return program(f"x += *table[{count - 1}].name + table[y].code;",
                   "struct { int code; const char *name; } table[] = {"
                   + lines(count, lambda i: f'[{i * 7919 % count}] = {{{i}, "n{i}"}},') + "};")


def members(count: int) -> str:
    return program(lines(count, lambda i: f"x = x * 3 + all.m{i};"),
                   "struct {" + lines(count, lambda i: f"unsigned m{i};") + "} all = {"
                   + lines(count, lambda i: f".m{i} = {i},") + "};")


def types(count: int) -> str:
    return program(lines(count, lambda i: f"{{ t{i} v = {{0, x}}; x += v.n * e{i}; }}"),
                   "typedef int t;" + "enum {" + lines(count, lambda i: f"e{i},") + "};"
                   + lines(count, lambda i: f"typedef struct {{ t{i - 1 if i else ''} *next; "
                                            f"unsigned n; }} t{i};"))


def constants(count: int) -> str:
    return program("double sum = 0;"
                   + lines(count, lambda i: f'sum += x * {i}.25; x = step(x + "text {i}"[y]);')
                   + "y += (long long)sum;", STEP)


def typedefs(count: int) -> str:
    return program("", lines(count, lambda i: f"typedef unsigned t{i}; int f{i}(const t{i} *);"))


def interpreter(count: int) -> str:
    return program(f"for (unsigned left = {count}; left; left--) switch (x % {count}) {{"
                   + lines(count, lambda i: f"case {i}: x = x * {2 * i + 3} + y; break;") + "}")


def steps_back(count: int) -> str:
    return program("unsigned at = 0; s0: y += x;"
                   + lines(count, lambda i: f"s{i + 1}: if (++at == {count}) goto end; "
                           f"if (memory[at & 255] & 64) goto s{i};") + "end:")


def variable_arrays(count: int) -> str:
    return program("{" + lines(count, lambda i: f"volatile char a{i}[(y & 1) + 1]; "
                               f"if ((a{i}[0] = x += {i}) == y >> 1) goto end;") + "} end:")


SHAPES = {shape.__name__: shape for shape in [
    functions, statements, ifs, switch_cases, loops, live_values, goto_labels, macros, initializer,
    backward_gotos, forward_gotos, automaton, cleanups, error_exit, live_across_branches,
    variables_in_loop, long_loop, nested_loops, nested_ifs, else_ifs, conditions, long_expression,
    calls, call_chain, wrappers, local_arrays, globals_in_loop, designators, members, types,
    constants, typedefs, interpreter, steps_back, variable_arrays]}
