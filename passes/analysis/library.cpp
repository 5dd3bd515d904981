#include "passes/analysis/library.h"

#include "mir/ir/math_functions.h"
#include "mir/support/text.h"

namespace minicc {

namespace {

struct Row {
  std::string_view name;
  LibraryFunction function;
  Type result;
  Type parameters[3];
};

using Names = std::span<const std::string_view>;
using enum LibraryFunction;
constexpr Type I32 = Type::I32, I64 = Type::I64, F32 = Type::F32, F64 = Type::F64;

// clang-format off
constexpr Row kRows[] = {
  {"memcpy",  Memcpy,       I64, {I64, I64, I64}},
  {"memmove", Memmove,      I64, {I64, I64, I64}},
  {"memset",  Memset,       I64, {I64, I32, I64}},
  {"strlen",  Strlen,       I64, {I64}},
  {"memcmp",  Memcmp,       I32, {I64, I64, I64}},
  {"strcmp",  CompareBytes, I32, {I64, I64}},
  {"strncmp", CompareBytes, I32, {I64, I64, I64}},
  {"abs",     Abs,          I32, {I32}},
  {"labs",    Abs,          I64, {I64}},
  {"llabs",   Abs,          I64, {I64}},
  {"fabs",    Fabs,         F64, {F64}},
  {"fabsf",   Fabs,         F32, {F32}},
  {"sqrt",    Sqrt,         F64, {F64}},
  {"sqrtf",   Sqrt,         F32, {F32}},
  {"malloc",  Allocate,     I64, {I64}},
  {"calloc",  Allocate,     I64, {I64, I64}},
  // For the names of math_functions.h.
  {"",        Math,         F64, {F64}},
  {"",        Math,         F32, {F32}},
  {"",        Math,         F64, {F64, F64}},
  {"",        Math,         F32, {F32, F32}},
};
// clang-format on

}  // namespace

Library::Library(const Module& module, bool isAssumed) : rows_(module.symbolCount()) {
  if (!isAssumed) return;
  auto note = [&](std::string_view name, size_t row) {
    SymbolId symbol = module.find(name);
    if (symbol && !module.symbol(symbol).isDefined) rows_[symbol] = row + 1;
  };
  size_t row = 0;
  for (; !kRows[row].name.empty(); ++row) note(kRows[row].name, row);
  for (Names names : {Names(kMathOfOne), Names(kMathOfTwo)}) {
    for (std::string_view name : names) note(name, row), note(concat(name, 'f'), row + 1);
    row += 2;
  }
}

LibraryFunction Library::calleeOf(const Instruction& call) const {
  const Operand& callee = call.use(0);
  if (!callee.isSymbol() || callee.number != 0 || rows_[callee.symbol()] == 0) {
    return LibraryFunction::None;
  }
  const Row& row = kRows[rows_[callee.symbol()] - 1];
  bool fits = call.useCount() <= 1 + std::size(row.parameters) && call.defCount <= 1 &&
              (call.defCount == 0 || call.def().type == row.result);
  for (uint32_t i = 0; i < std::size(row.parameters); ++i) {
    fits &= row.parameters[i] == (i + 1 < call.useCount() ? call.use(i + 1).type : Type::None);
  }
  return fits ? row.function : LibraryFunction::None;
}

}  // namespace minicc
