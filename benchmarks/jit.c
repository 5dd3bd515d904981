// Compiles two small functions into memory with minicc, libtcc and libgccjit, and prints a table of
// the time from the first call of each library to a callable function, and of that function's speed.
//
//     long fib(long n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
//     long hash(long n) { long h = 0; for (long i = 0; i < n; i++) h = (h ^ i % 1000) * 31; return h; }
#include <libgccjit.h>
#include <libtcc.h>
#include <minicc/minicc-c.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum kernel { FIB, HASH };
typedef long (*code)(long);

static code with_minicc(enum kernel kernel, int level) {
  static const minicc_type word = MINICC_I64;
  static const minicc_signature signature = {&word, 1, MINICC_I64, MINICC_VOID, 0};
  minicc_module *m = minicc_module_new("kernel");
  minicc_set_option(m, MINICC_LEVEL, level);
  minicc_function *f = minicc_define_function(m, "f", &signature);
  minicc_value n = minicc_parameter(f, 0), zero = minicc_integer(m, word, 0);
  minicc_value one = minicc_integer(m, word, 1), two = minicc_integer(m, word, 2), result = n;
  minicc_block more = minicc_add_block(f), done = minicc_add_block(f);
  if (kernel == FIB) {
    minicc_branch(f, "slt", n, two, done, more);
    minicc_move_to(f, more);
    minicc_value self = minicc_function_address(m, "f");
    minicc_value a = minicc_binary(f, "sub nsw", n, one), x = minicc_call(f, self, &signature, &a, 1);
    minicc_value b = minicc_binary(f, "sub nsw", n, two), y = minicc_call(f, self, &signature, &b, 1);
    minicc_value sum = minicc_binary(f, "add", x, y);
    minicc_return(f, &sum, 1);
    minicc_move_to(f, done);
  } else {
    minicc_value h = minicc_variable(f, word), i = minicc_variable(f, word);
    minicc_block test = minicc_add_block(f);
    minicc_store(f, zero, h);
    minicc_store(f, zero, i);
    minicc_jump(f, test);
    minicc_move_to(f, test);
    minicc_branch(f, "slt", minicc_load(f, word, i), n, more, done);
    minicc_move_to(f, more);
    minicc_value rest = minicc_binary(f, "srem", minicc_load(f, word, i), minicc_integer(m, word, 1000));
    minicc_value mixed = minicc_binary(f, "xor", minicc_load(f, word, h), rest);
    minicc_store(f, minicc_binary(f, "mul", mixed, minicc_integer(m, word, 31)), h);
    minicc_store(f, minicc_binary(f, "add nsw", minicc_load(f, word, i), one), i);
    minicc_jump(f, test);
    minicc_move_to(f, done);
    result = minicc_load(f, word, h);
  }
  minicc_return(f, &result, 1);
  minicc_jit *jit = minicc_jit_new();
  minicc_jit_add(jit, m);
  minicc_module_free(m);
  return (code)minicc_jit_find(jit, "f");
}

static code with_tcc(enum kernel kernel, int level) {
  (void)level;
  TCCState *state = tcc_new();
  tcc_set_options(state, "-nostdlib");  // or it would read the C library's symbols
  tcc_set_output_type(state, TCC_OUTPUT_MEMORY);
  tcc_compile_string(state, kernel == FIB
      ? "long f(long n) { return n < 2 ? n : f(n - 1) + f(n - 2); }"
      : "long f(long n) { long h = 0; for (long i = 0; i < n; i++) h = (h ^ i % 1000) * 31; return h; }");
  tcc_relocate(state, TCC_RELOCATE_AUTO);
  return (code)tcc_get_symbol(state, "f");
}

static code with_gccjit(enum kernel kernel, int level) {
#define NUMBER(n) gcc_jit_context_new_rvalue_from_long(c, word, n)
#define BINARY(op, x, y) gcc_jit_context_new_binary_op(c, 0, GCC_JIT_BINARY_OP_##op, word, x, y)
#define LESS(x, y) gcc_jit_context_new_comparison(c, 0, GCC_JIT_COMPARISON_LT, x, y)
  gcc_jit_context *c = gcc_jit_context_acquire();
  gcc_jit_context_set_int_option(c, GCC_JIT_INT_OPTION_OPTIMIZATION_LEVEL, level);
  // It makes a shared library, in which `f` would otherwise call itself through the PLT.
  gcc_jit_context_add_command_line_option(c, "-fno-semantic-interposition");
  gcc_jit_context_add_command_line_option(c, "-fwrapv");
  gcc_jit_type *word = gcc_jit_context_get_type(c, GCC_JIT_TYPE_LONG);
  gcc_jit_param *parameter = gcc_jit_context_new_param(c, 0, word, "n");
  gcc_jit_function *f = gcc_jit_context_new_function(c, 0, GCC_JIT_FUNCTION_EXPORTED, word, "f", 1, &parameter, 0);
  gcc_jit_rvalue *n = gcc_jit_param_as_rvalue(parameter), *result = n;
  gcc_jit_block *entry = gcc_jit_function_new_block(f, 0);
  gcc_jit_block *more = gcc_jit_function_new_block(f, 0), *done = gcc_jit_function_new_block(f, 0);
  if (kernel == FIB) {
    gcc_jit_block_end_with_conditional(entry, 0, LESS(n, NUMBER(2)), done, more);
    gcc_jit_rvalue *a = BINARY(MINUS, n, NUMBER(1)), *b = BINARY(MINUS, n, NUMBER(2));
    gcc_jit_block_end_with_return(more, 0, BINARY(PLUS, gcc_jit_context_new_call(c, 0, f, 1, &a),
                                                  gcc_jit_context_new_call(c, 0, f, 1, &b)));
  } else {
    gcc_jit_lvalue *h = gcc_jit_function_new_local(f, 0, word, "h"), *i = gcc_jit_function_new_local(f, 0, word, "i");
    gcc_jit_rvalue *count = gcc_jit_lvalue_as_rvalue(i);
    gcc_jit_block *test = gcc_jit_function_new_block(f, 0);
    result = gcc_jit_lvalue_as_rvalue(h);
    gcc_jit_block_add_assignment(entry, 0, h, NUMBER(0));
    gcc_jit_block_add_assignment(entry, 0, i, NUMBER(0));
    gcc_jit_block_end_with_jump(entry, 0, test);
    gcc_jit_block_end_with_conditional(test, 0, LESS(count, n), more, done);
    gcc_jit_rvalue *mixed = BINARY(BITWISE_XOR, result, BINARY(MODULO, count, NUMBER(1000)));
    gcc_jit_block_add_assignment(more, 0, h, BINARY(MULT, mixed, NUMBER(31)));
    gcc_jit_block_add_assignment(more, 0, i, BINARY(PLUS, count, NUMBER(1)));
    gcc_jit_block_end_with_jump(more, 0, test);
  }
  gcc_jit_block_end_with_return(done, 0, result);
  gcc_jit_result *compiled = gcc_jit_context_compile(c);
  gcc_jit_context_release(c);
  return (code)gcc_jit_result_get_code(compiled, "f");
}

static const struct contender {
  const char *name;
  code (*compile)(enum kernel, int level);
  int level;
} contenders[] = {
    {"libtcc", with_tcc, 0},           {"minicc, level 0", with_minicc, 0},
    {"minicc, level 1", with_minicc, 1},   {"minicc, level 2", with_minicc, 2},
    {"libgccjit, level 0", with_gccjit, 0}, {"libgccjit, level 2", with_gccjit, 2}};

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static double least(double best, double start) {
  double spent = milliseconds() - start;
  return best == 0 || spent < best ? spent : best;
}

static long expected(enum kernel kernel, long n) {
  unsigned long a = 0, b = 1;
  for (long i = 0; i < n; i++) {
    if (kernel == FIB) b += a, a = b - a;
    if (kernel == HASH) a = (a ^ i % 1000) * 31;
  }
  return a;
}

static void measure(const struct contender *contender) {
  enum { COMPILATIONS = 20, RUNS = 30 };
  static const long arguments[] = {[FIB] = 27, [HASH] = 1000000};
  double start = milliseconds();
  contender->compile(FIB, contender->level);
  printf("| %s | %.2f |", contender->name, milliseconds() - start);
  for (enum kernel kernel = FIB; kernel <= HASH; kernel++) {
    double compiling = 0, running = 0;
    code function = 0;
    for (int i = 0; i < COMPILATIONS; i++, compiling = least(compiling, start)) {
      start = milliseconds();
      function = contender->compile(kernel, contender->level);
    }
    long right = expected(kernel, arguments[kernel]);
    for (int i = 0; i < RUNS; i++, running = least(running, start)) {
      start = milliseconds();
      if (function(arguments[kernel]) != right) abort();
    }
    printf(" %.2f | %.2f |", compiling, running);
  }
  puts("");
}

int main(void) {
  puts("| Milliseconds | First compilation | Compile `fib` | Run `fib` | Compile `hash` | Run `hash` |");
  puts("|---|--:|--:|--:|--:|--:|");
  for (size_t i = 0; i < sizeof contenders / sizeof *contenders; i++) {
    fflush(stdout);
    if (fork() == 0) {
      measure(&contenders[i]);
      return 0;
    }
    int status;
    wait(&status);
    if (status != 0) return fprintf(stderr, "%s has failed\n", contenders[i].name), 1;
  }
}
