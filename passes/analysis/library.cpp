#include "passes/analysis/library.h"

namespace minicc {

namespace {

struct Row {
  std::string_view name;
  LibraryFunction function;
  Type result;
  Type parameters[3];
};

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
  {"floor",   Math,         F64, {F64}},
  {"ceil",    Math,         F64, {F64}},
  {"sin",     Math,         F64, {F64}},
  {"cos",     Math,         F64, {F64}},
  {"exp",     Math,         F64, {F64}},
  {"log",     Math,         F64, {F64}},
  {"pow",     Math,         F64, {F64, F64}},
  {"fmod",    Math,         F64, {F64, F64}},
  {"malloc",  Allocate,     I64, {I64}},
  {"calloc",  Allocate,     I64, {I64, I64}},
};
// clang-format on

}  // namespace

Library::Library(const Module& module, bool isAssumed) : rows_(module.symbolCount()) {
  for (size_t i = 0; isAssumed && i < std::size(kRows); ++i) {
    SymbolId symbol = module.find(kRows[i].name);
    if (symbol && !module.symbol(symbol).isDefined) rows_[symbol] = i + 1;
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
