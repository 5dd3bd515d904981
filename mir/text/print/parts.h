// Small pieces of text that appear in more than one kind of line.
#pragma once

#include "mir/text/printer.h"
#include "mir/text/syntax.h"

namespace minicc::syntax {

/// Gives nothing, or `first`, the first time that it is called, and then a comma.
class Separator {
 public:
  explicit Separator(std::string_view first = "") : next_(first) {}
  std::string_view operator()() { return std::exchange(next_, ", "); }

 private:
  std::string_view next_;
};

/// An immediate, without its type. A float is printed with the fewest digits that read back to it.
std::string numberText(const Operand& immediate);
/// "i32" or "{i64, f64}"
std::string parameterType(const Parameter& parameter);
/// " signed", " restrict" or nothing.
std::string parameterWords(const Parameter& parameter);
std::string resultList(const Signature& signature);
/// "(rbx, r12)"
std::string registerList(const Target& target, RegisterSet registers);
/// ` at "a.c":3:5`, or nothing.
std::string locationText(const Function& function, Location location, PrintOptions options);

}  // namespace minicc::syntax
