#include "mir/verifier/report.h"

#include "mir/support/diagnostics.h"
#include "mir/text/print/parts.h"

namespace minicc {

namespace verifier {

std::string alternatives(std::span<const std::string_view> words) {
  std::string text;
  for (size_t i = 0; i < words.size(); ++i) {
    append(text, i == 0 ? "" : i + 1 == words.size() ? " or " : ", ", words[i]);
  }
  return text;
}

std::string Report::inWords(TypeSet types) {
  std::vector<std::string_view> names;
  for (unsigned i = 0; i < kTypeCount; ++i) {
    if (types.contains(Type(i))) names.push_back(nameOf(Type(i)));
  }
  return alternatives(names);
}

std::string_view Report::inWords(Register reg) const {
  const Target& target = function.target();
  return indexOf(reg) < target.registerNames.size() ? target.nameOf(reg) : "no register";
}

std::string Report::inWords(SymbolId symbol) const {
  return syntax::symbolName(function.module(), symbol);
}

std::string Report::inWords(const Operand& operand) {
  switch (operand.kind) {
    case OperandKind::Value: return inWords(operand.value());
    case OperandKind::Symbol: return inWords(operand.symbol());
    case OperandKind::Slot: return inWords(operand.slot());
    case OperandKind::Immediate: return syntax::numberText(operand);
    case OperandKind::Case: return concat("case ", operand.number);
    case OperandKind::Undef: return "undef";
    case OperandKind::Literal: return "a literal";
    default: return "an empty operand";
  }
}

const FunctionPrinter& Report::printer() {
  if (!printer_) printer_ = std::make_unique<FunctionPrinter>(function);
  return *printer_;
}

}  // namespace verifier

namespace {

Location locationOf(const Function& function, const Fault& fault) {
  const Instruction* instruction = fault.instruction;
  if (!instruction && fault.block) instruction = function.block(fault.block).first;
  bool hasOwn = instruction && instruction->location;
  return hasOwn ? function.sourceOf(instruction->location) : function.location;
}

/// "in 'sum', block loop"
std::string placeOf(const Function& function, const FunctionPrinter& printer, const Fault& fault) {
  std::string text = concat("in '", function.name(), "'");
  return fault.block ? concat(text, ", block ", printer.block(fault.block)) : text;
}

}  // namespace

std::string describeFaults(const Function& function, std::span<const Fault> faults,
                           std::string_view when, const SourceManager* sources) {
  constexpr std::string_view kNextLine = "\n    ";
  FunctionPrinter printer(function);
  std::string text;
  for (const Fault& fault : faults) {
    append(text, text.empty() ? "" : "\n", "verifier, ", when, ", ",
           placeOf(function, printer, fault));
    SourcePosition at = sources ? sources->position(locationOf(function, fault)) : SourcePosition();
    append(text, at.line ? concat(" (", at.file, ':', at.line, ')') : "", ':', kNextLine);

    std::vector<FunctionPrinter::Extent> extents;
    if (fault.instruction)
      append(text, printer.instruction(*fault.instruction, &extents), kNextLine);
    if (fault.instruction && fault.operand) {
      auto [begin, end] = extents[fault.operand - fault.instruction->firstOperand];
      if (begin < end)
        append(text, std::string(begin, ' '), '^', std::string(end - begin - 1, '~'), ' ');
    }
    append(text, fault.message, " [", fault.rule, ']');
  }
  return text;
}

void reportFaults(const Function& function, std::span<const Fault> faults,
                  Diagnostics& diagnostics) {
  if (faults.empty()) return;
  FunctionPrinter printer(function);
  for (const Fault& fault : faults) {
    diagnostics.error(locationOf(function, fault), concat(placeOf(function, printer, fault), ": ",
                                                          fault.message, " [", fault.rule, ']'));
    if (fault.culprit && fault.culprit->location) {
      diagnostics.note(function.sourceOf(fault.culprit->location), "that happens here");
    }
  }
}

}  // namespace minicc
