// The space before an empty operand at the end of a macro stands before the next token.
// RUN: %minicc -E -P %s | FileCheck %s --strict-whitespace
#define QUOTE(...) #__VA_ARGS__
#define STRING(...) QUOTE(__VA_ARGS__)
#define BOTH(a, b) a b
#define PASTED(a, b, c) a b##c
#define OPTIONAL(a, ...) a __VA_OPT__(z)
#define CALL(x) x
// CHECK: "long int" "a +" "a b" "CALL +" "1" "a"
STRING(BOTH(long,)int) STRING(PASTED(a,,)+) STRING(OPTIONAL(a)b) STRING(BOTH(CALL,)+) STRING(BOTH(CALL,)(1)) STRING(BOTH(a,))
