// RUN: %minicc -E -P %s | FileCheck --match-full-lines %s

#define self self + 1
#define ping pong
#define pong ping
recursion: self ping pong
// CHECK: recursion: self + 1 ping pong

#define twice(f) f f
#define call(x) [x]
#define late call
rescan: late(1) twice(call)(2) call
// CHECK: rescan: [1] call [2] call

#define keep(x) x
painted: keep(keep)(3) keep(self)
// CHECK: painted: keep(3) self + 1

#define text(...) #__VA_ARGS__
#define expanded_text(...) text(__VA_ARGS__)
strings: text(  a  +  "b\n" '\'' ) text() text(@x, `y) expanded_text(call( 1 ))
// CHECK: strings: "a + \"b\\n\" '\\''" "" "@x, `y" "[1]"

#define join(a, b) a##b
#define join3(a, b, c) a##b##c
pastes: join(<, <=) join(, x) join(1e, +) join3(, , ) join3(ca, , ll)(4) join(L, "w") join(é, è)
// CHECK: pastes: <<= x 1e+ [4] L"w" éè

#define log(format, ...) print(format, ##__VA_ARGS__)
#define named(rest...) print(rest)
commas: log(a) log(a, b, c) named(1, 2)
// CHECK: commas: print(a) print(a, b, c) print(1, 2)

#define empty
#define optional(...) f(0 __VA_OPT__(,) __VA_ARGS__)
#define ends(x, ...) 1##__VA_OPT__(x 2)##3
optional: optional(1) optional(empty) ends(, y) ends(4, y) ends(4)
// CHECK: optional: f(0 , 1) f(0 ) 1 23 14 23 13

#define minus -
apart: -minus keep(a)keep(b) keep(/)*
// CHECK: apart: - - a b / *

directives: keep(
#ifdef minus
  taken
#else
  skipped
#endif
)
// CHECK: directives: taken

#pragma push_macro("minus")
#undef minus
pushed: minus
#pragma pop_macro("minus")
popped: minus
// CHECK: pushed: minus
// CHECK: popped: -

#define pragma(words) _Pragma(#words)
pragma(pack(1)) after
// CHECK: #pragma pack(1)
// CHECK-NEXT: after

#line 70 "dir/renamed.c"
builtin: __LINE__ __FILE__ __FILE_NAME__ __COUNTER__ __COUNTER__ __INCLUDE_LEVEL__
// CHECK: builtin: 70 "dir/renamed.c" "renamed.c" 0 1 0
