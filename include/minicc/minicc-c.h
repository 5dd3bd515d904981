/* minicc's back end for C, and for any language that can call C. Link with `pkg-config --libs
 * minicc`.
 *
 * Each function is the one of the same name in minicc.h, which describes it. Opcodes, conditions
 * and attributes are strings, written as in docs/mir.md.
 *
 * A module remembers its first error. From then on, calls on it and on its functions do nothing and
 * return 0, so it is enough to test the call that compiles it. One thread at a time may use a
 * module.
 */
#ifndef MINICC_C_H
#define MINICC_C_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct minicc_module minicc_module;
typedef struct minicc_function minicc_function; /* It lives as long as its module. */
typedef struct minicc_jit minicc_jit;

/* These mean something only to the module that gave them. 0 is none. */
typedef uint32_t minicc_value;
typedef uint32_t minicc_block;
typedef uint32_t minicc_debug_type;
typedef uint32_t minicc_type;

/* clang-format off */
enum { MINICC_VOID, MINICC_I8, MINICC_I16, MINICC_I32, MINICC_I64, MINICC_F32, MINICC_F64, MINICC_REF, MINICC_V128, MINICC_V256 };
enum { MINICC_OBJECT, MINICC_ASSEMBLY, MINICC_NASM, MINICC_MIR };
enum { MINICC_LEVEL, MINICC_DEBUG_INFO, MINICC_THREADS, MINICC_REMARKS };
enum {
  MINICC_BOOLEAN, MINICC_SIGNED, MINICC_UNSIGNED, MINICC_CHARACTER, MINICC_FLOAT, MINICC_POINTER,
  MINICC_ARRAY, MINICC_STRUCT, MINICC_UNION, MINICC_ENUM, MINICC_TYPEDEF
};
/* clang-format on */

typedef struct minicc_signature {
  const minicc_type* parameters;
  size_t count;
  minicc_type result;
  minicc_type second_result;
  int is_variadic;
} minicc_signature;

/* Modules */

/* Null only if memory has run out. */
minicc_module* minicc_module_new(const char* source_name);
void minicc_module_free(minicc_module* module);
/* Null if all has gone well. */
const char* minicc_error(minicc_module* module);
/* The warnings and remarks of its compilation. */
const char* minicc_messages(minicc_module* module);
/* `option` is MINICC_LEVEL or one of its kin. */
void minicc_set_option(minicc_module* module, int option, unsigned value);
void minicc_set_processor(minicc_module* module, const char* name);

/* A line "mir 1" may come first. */
void minicc_add_text(minicc_module* module, const char* text);
minicc_type minicc_aggregate(minicc_module* module, const minicc_type* fields, size_t count);
minicc_type minicc_type_from_text(minicc_module* module, const char* text);
minicc_value minicc_integer(minicc_module* module, minicc_type type, int64_t number);
minicc_value minicc_floating(minicc_module* module, minicc_type type, double number);
minicc_value minicc_function_address(minicc_module* module, const char* name);
minicc_value minicc_data_address(minicc_module* module, const char* name);
minicc_value minicc_string(minicc_module* module, const char* text);
/* `bytes` has `size` of them, or is null for zeros. */
minicc_value minicc_define_data(minicc_module* module, const char* name, uint64_t size,
                                uint32_t alignment, const void* bytes);
void minicc_set_address(minicc_module* module, minicc_value data, uint64_t offset,
                        minicc_value target, int64_t addend);
void minicc_set_symbol_attributes(minicc_module* module, minicc_value symbol, const char* text);
minicc_function* minicc_define_function(minicc_module* module, const char* name,
                                        const minicc_signature* signature);

/* These use the module up, and return 0 on failure. It must still be freed. */

/* The bytes of a MINICC_OBJECT or its kin, with a zero after them. The module owns them. */
const char* minicc_compile(minicc_module* module, int output, size_t* size);
int minicc_write_program(minicc_module* module, const char* path,
                         const char* const* linker_arguments, size_t count);
uint64_t minicc_jit_add(minicc_jit* jit, minicc_module* module);

/* Running in memory */

minicc_jit* minicc_jit_new(void);
void minicc_jit_free(minicc_jit* jit);
/* These two return 0 on failure. */
int minicc_jit_define(minicc_jit* jit, const char* name, const void* address);
int minicc_jit_remove(minicc_jit* jit, uint64_t code);
void* minicc_jit_find(minicc_jit* jit, const char* name);

/* Functions */

void minicc_set_function_attributes(minicc_function* f, const char* text);
minicc_value minicc_parameter(minicc_function* f, size_t index);
minicc_value minicc_result_address(minicc_function* f);
minicc_value minicc_local(minicc_function* f, uint64_t size, uint32_t alignment);
minicc_value minicc_variable(minicc_function* f, minicc_type type);
void minicc_set_local_attributes(minicc_function* f, minicc_value local, const char* text,
                                 const minicc_value* locals, size_t count);

minicc_block minicc_add_block(minicc_function* f);
minicc_block minicc_current_block(minicc_function* f);
void minicc_move_to(minicc_function* f, minicc_block block);
minicc_value minicc_block_address(minicc_function* f, minicc_block block);
void minicc_set_block_attributes(minicc_function* f, minicc_block block, const char* text);

minicc_value minicc_instruction(minicc_function* f, const char* text, const minicc_value* operands,
                                size_t operand_count, const minicc_type* results,
                                size_t result_count, const minicc_block* successors,
                                size_t successor_count);
minicc_value minicc_result(minicc_function* f, size_t index);
void minicc_annotate(minicc_function* f, const char* text, const minicc_value* locals,
                     size_t count);

/* Short forms of minicc_instruction: "neg"; "add" or "cmp slt"; "sext"; "slt". */
minicc_value minicc_unary(minicc_function* f, const char* text, minicc_value x);
minicc_value minicc_binary(minicc_function* f, const char* text, minicc_value x, minicc_value y);
minicc_value minicc_convert(minicc_function* f, const char* text, minicc_type to, minicc_value x);
minicc_value minicc_select(minicc_function* f, const char* condition, minicc_value x,
                           minicc_value y, minicc_value if_true, minicc_value if_false);

minicc_value minicc_load(minicc_function* f, minicc_type type, minicc_value address);
void minicc_store(minicc_function* f, minicc_value x, minicc_value address);
minicc_value minicc_offset(minicc_function* f, minicc_value address, int64_t bytes);
/* `operation` is "add", "sub" or "mul". */
minicc_value minicc_checked(minicc_function* f, const char* operation, int is_signed,
                            minicc_value x, minicc_value y, minicc_value* overflowed);
minicc_value minicc_reference(minicc_function* f, minicc_value x);
minicc_value minicc_phi(minicc_function* f, minicc_type type);
void minicc_add_incoming(minicc_function* f, minicc_value phi, minicc_value x, minicc_block from);
minicc_value minicc_call(minicc_function* f, minicc_value callee, const minicc_signature* signature,
                         const minicc_value* arguments, size_t count);

void minicc_jump(minicc_function* f, minicc_block target);
void minicc_branch(minicc_function* f, const char* condition, minicc_value x, minicc_value y,
                   minicc_block if_true, minicc_block if_false);
void minicc_switch(minicc_function* f, minicc_value x, const int64_t* numbers,
                   const minicc_block* targets, size_t count, minicc_block otherwise);
void minicc_return(minicc_function* f, const minicc_value* values, size_t count);
void minicc_tail_call(minicc_function* f, minicc_value callee, const minicc_signature* signature,
                      const minicc_value* arguments, size_t count, int is_required);
void minicc_unreachable(minicc_function* f);
void minicc_trap(minicc_function* f);

/* For debuggers */

/* `kind` is MINICC_BOOLEAN or one of its kin. */
minicc_debug_type minicc_new_debug_type(minicc_module* module, int kind, const char* name,
                                        uint64_t size, minicc_debug_type base);
void minicc_add_member(minicc_module* module, minicc_debug_type owner, const char* name,
                       minicc_debug_type type, int64_t number, uint32_t bit_width);
void minicc_describe_data(minicc_module* module, minicc_value data, const char* name,
                          minicc_debug_type type);
void minicc_set_source_file(minicc_function* f, const char* path);
void minicc_set_location(minicc_function* f, uint32_t line, uint32_t column);
void minicc_describe_function(minicc_function* f, const char* name, minicc_debug_type result);
void minicc_describe_variable(minicc_function* f, minicc_value place, const char* name,
                              minicc_debug_type type, int is_parameter);
void minicc_open_scope(minicc_function* f);
void minicc_close_scope(minicc_function* f);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
