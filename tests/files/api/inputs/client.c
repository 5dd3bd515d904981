#include <assert.h>
#include <minicc/minicc-c.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

static const minicc_type two[] = {MINICC_I64, MINICC_I64};
static const minicc_signature binary = {two, 2, MINICC_I64};
static minicc_jit *jit;

static long twice(long x, long ignored) { return 2 * x; }

// x * y + offset, or else twice(x) if the product overflows.
static void *compile_and_run(void *argument) {
  long offset = (long)argument;
  char name[] = {'f', 'a' + offset, 0};
  for (unsigned round = 0; round < 12; round++) {
    minicc_module *m = minicc_module_new("client");
    minicc_set_option(m, MINICC_LEVEL, round % 3);
    minicc_function *f = minicc_define_function(m, name, &binary);
    minicc_value arguments[] = {minicc_parameter(f, 0), minicc_parameter(f, 1)}, overflowed;
    minicc_value product = minicc_checked(f, "mul", 1, arguments[0], arguments[1], &overflowed);
    minicc_block fits = minicc_add_block(f), large = minicc_add_block(f);
    minicc_branch(f, "eq", overflowed, minicc_integer(m, MINICC_I32, 0), fits, large);
    minicc_annotate(f, "likely", 0, 0);
    minicc_move_to(f, fits);
    minicc_value sum = minicc_binary(f, "add", product, minicc_integer(m, MINICC_I64, offset));
    minicc_return(f, &sum, 1);
    minicc_move_to(f, large);
    minicc_tail_call(f, minicc_function_address(m, "twice"), &binary, arguments, 2, 1);
    uint64_t code = minicc_jit_add(jit, m);
    assert(code && !minicc_error(m));
    minicc_module_free(m);

    long (*function)(long, long) = minicc_jit_find(jit, name);
    assert(function(6, 7) == 42 + offset && function(4, 1L << 62) == 8);
    assert(minicc_jit_remove(jit, code) && !minicc_jit_find(jit, name) && !minicc_jit_remove(jit, code));
  }
  return 0;
}

static void expect_error(minicc_module *m, const char *part) {
  assert(!minicc_compile(m, MINICC_OBJECT, 0) && strstr(minicc_error(m), part));
  minicc_module_free(m);
}

static void fail_in_many_ways(void) {
  minicc_module *m = minicc_module_new("errors");
  minicc_function *f = minicc_define_function(m, "f", &binary);
  assert(!minicc_unary(f, "negate", minicc_parameter(f, 0)) && !minicc_add_block(f));
  expect_error(m, "unknown opcode 'negate'");

  minicc_unary(minicc_define_function(m = minicc_module_new("errors"), "f", &binary), "neg", 99);
  expect_error(m, "a handle does not come from this module");

  minicc_jump(minicc_define_function(m = minicc_module_new("errors"), 0, &binary), 0);
  expect_error(m, "a pointer is null");

  minicc_define_function(m = minicc_module_new("errors"), "f", &binary);
  expect_error(m, "does not end in a terminator");

  // LLVM would end the process.
  minicc_add_text(m = minicc_module_new("errors"), "assembly \".comm x, 4\\n.comm x, 8\"");
  expect_error(m, "in assembly");

  f = minicc_define_function(m = minicc_module_new("errors"), "f", &binary);
  minicc_trap(f);
  assert(strstr(minicc_compile(m, MINICC_ASSEMBLY, 0), "ud2") && !minicc_parameter(f, 0));
  expect_error(m, "has been compiled");
}

int main(void) {
  jit = minicc_jit_new();
  minicc_jit_define(jit, "twice", twice);
  pthread_t threads[4];
  for (long i = 0; i < 4; i++) pthread_create(&threads[i], 0, compile_and_run, (void *)i);
  for (int i = 0; i < 4; i++) pthread_join(threads[i], 0);
  minicc_jit_free(jit);
  fail_in_many_ways();
  for (int number = 1; number < 32; number++) {
    struct sigaction action;
    sigaction(number, 0, &action);
    assert(action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN);
  }
}
