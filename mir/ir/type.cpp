#include "mir/ir/type.h"

namespace minicc {

std::string_view nameOf(Type type) {
  static constexpr std::string_view kNames[kTypeCount] = {"void", "i8",  "i16", "i32",  "i64",
                                                          "f32",  "f64", "f80", "v128", "v256"};
  return kNames[unsigned(type)];
}

Condition mirrored(Condition condition) {
  using enum Condition;
  static constexpr Condition kMirrors[kConditionCount] = {
      Eq,  Ne,  SGt,    SLe, SLt,    SGe, UGt,    ULe, ULt,    UGe,     FEq,
      FNe, FGt, FNotGt, FLt, FNotLt, FGe, FNotGe, FLe, FNotLe, Ordered, Unordered};
  return kMirrors[unsigned(condition)];
}

std::string_view nameOf(Condition condition) {
  static constexpr std::string_view kNames[kConditionCount] = {
      "eq",  "ne",  "slt",  "sge", "sgt",  "sle", "ult",  "uge", "ugt",  "ule",     "feq",
      "fne", "flt", "fnlt", "fgt", "fngt", "fle", "fnle", "fge", "fnge", "ordered", "unordered"};
  return kNames[unsigned(condition)];
}

}  // namespace minicc
