// gdb shows the lines, variables and types that a front end describes, in a program that it writes.
// RUN: ln -s "$(dirname %minicc)/../lib" lib
// RUN: %minicc -I %root/include %s -Llib -lminicc -Wl,-rpath,$PWD/lib -o writer
// RUN: for level in 0 1; do ./writer $level && gdb -nx -batch -ex 'break shapes.toy:12' -ex run \
// RUN:   -ex 'print count' -ex 'print *corner' -ex 'print origin' -ex 'ptype point' \
// RUN:   ./program 2>&1 | FileCheck %s || exit 1; done
// CHECK: Breakpoint 1, start (count=1) at {{.*}}shapes.toy:12
// CHECK: $1 = 1
// CHECK: $2 = {colour = green, at = {3, 4}}
// CHECK: $3 = {colour = green, at = {3, 4}}
// CHECK: int at[2];
#include <minicc/minicc-c.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  minicc_module *m = minicc_module_new("main.toy");
  minicc_set_option(m, MINICC_LEVEL, atoi(argv[1]));
  minicc_set_option(m, MINICC_DEBUG_INFO, 1);
  minicc_debug_type integer = minicc_new_debug_type(m, MINICC_SIGNED, "int", 4, 0);
  minicc_debug_type colour = minicc_new_debug_type(m, MINICC_ENUM, "colour", 4, integer);
  minicc_add_member(m, colour, "green", 0, 2, 0);
  minicc_debug_type record = minicc_new_debug_type(m, MINICC_STRUCT, 0, 12, 0);
  minicc_add_member(m, record, "colour", colour, 0, 0);
  minicc_add_member(m, record, "at", minicc_new_debug_type(m, MINICC_ARRAY, 0, 2, integer), 4, 0);
  minicc_debug_type point = minicc_new_debug_type(m, MINICC_TYPEDEF, "point", 0, record);
  minicc_value origin = minicc_define_data(m, "the origin", 12, 4, (int[]){2, 3, 4});
  minicc_describe_data(m, origin, "origin", point);

  minicc_type word = MINICC_I32;
  minicc_signature signature = {&word, 1, word};
  minicc_function *f = minicc_define_function(m, "main", &signature);
  minicc_set_source_file(f, "shapes.toy");
  minicc_set_location(f, 10, 0);
  minicc_describe_function(f, "start", integer);
  minicc_value count = minicc_parameter(f, 0);
  minicc_describe_variable(f, count, "count", integer, 1);
  minicc_set_location(f, 11, 0);
  minicc_open_scope(f);
  minicc_describe_variable(f, origin, "corner", minicc_new_debug_type(m, MINICC_POINTER, 0, 8, point), 0);
  minicc_set_location(f, 12, 0);
  minicc_call(f, minicc_function_address(m, "srand"), &(minicc_signature){&word, 1}, &count, 1);
  minicc_close_scope(f);
  minicc_set_location(f, 13, 0);
  minicc_return(f, &count, 1);
  return minicc_write_program(m, "program", 0, 0) ? 0 : puts(minicc_error(m));
}
