#include "mir/text/print/parts.h"

#include <charconv>
#include <cmath>

#include "mir/support/source_manager.h"
#include "mir/support/text.h"

namespace minicc::syntax {

std::string numberText(const Operand& immediate) {
  if (!isFloat(immediate.type)) return concat(immediate.number);
  char buffer[32];
  double number = immediate.floatNumber();
  if (std::isnan(number)) {
    if (immediate.number == Operand::ofFloat(immediate.type, NAN).number) return "nan";
    char* end = std::to_chars(buffer, std::end(buffer), immediate.unsignedNumber(), 16).ptr;
    return concat("nan(0x", std::string_view(buffer, end), ')');
  }
  char* end = immediate.type == Type::F32
                  ? std::to_chars(buffer, std::end(buffer), float(number)).ptr
                  : std::to_chars(buffer, std::end(buffer), number).ptr;
  std::string text(buffer, end);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string parameterType(const Parameter& parameter) {
  if (!parameter.aggregate) return std::string(nameOf(parameter.type));
  const Aggregate& aggregate = *parameter.aggregate;
  std::string text = "{";
  Separator comma;
  NaturalLayout layout;
  for (Field field : aggregate.fields) {
    append(text, comma(), nameOf(field.type));
    if (field.offset != layout.nextOffset(field.type)) append(text, " at ", field.offset);
    layout.add(field);
  }
  if (aggregate.size != layout.size(aggregate.alignment)) {
    append(text, comma(), "size ", aggregate.size);
  }
  if (aggregate.alignment != layout.alignment()) {
    append(text, comma(), "align ", aggregate.alignment);
  }
  if (aggregate.isComplex) append(text, comma(), "complex");
  if (aggregate.isInMemory) append(text, comma(), "memory");
  if (aggregate.isEmpty) append(text, comma(), "empty");
  return text + '}';
}

std::string parameterWords(const Parameter& parameter) {
  bool isNarrow = parameter.type < Type::I32 || parameter.aggregate;
  return concat(parameter.isSigned && isNarrow ? " signed" : "",
                parameter.isRestrict ? " restrict" : "");
}

std::string resultList(const Signature& signature) {
  std::string text;
  Separator comma;
  for (const Parameter& result : signature.results) {
    append(text, comma(), parameterType(result), parameterWords(result));
  }
  return text;
}

std::string registerList(const Target& target, RegisterSet registers) {
  std::string text = "(";
  Separator comma;
  for (Register reg : registers) append(text, comma(), target.nameOf(reg));
  return text + ')';
}

std::string locationText(const Function& function, Location location, PrintOptions options) {
  std::string text;
  while (options.locations && location) {
    SourcePosition position = options.locations->position(function.sourceOf(location));
    if (position.line == 0) break;
    append(text, " at ", quoted(position.file), ':', position.line, ':', position.column);
    const InlinedLocation* inlined = function.inlinedAt(location);
    if (!inlined) break;
    append(text, " in ", symbolName(function.module(), inlined->callee));
    location = inlined->callSite;
  }
  return text;
}

}  // namespace minicc::syntax
