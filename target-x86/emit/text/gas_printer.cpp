#include "target-x86/emit/text/gas_printer.h"

#include <algorithm>

#include "mir/support/text.h"
#include "target-x86/emit/mnemonics.h"
#include "target-x86/emit/text/spelling.h"
#include "target-x86/native/expand.h"

namespace minicc::x86 {

namespace {

char sizeSuffix(unsigned size) { return "bwlq"[std::countr_zero(size)]; }

bool needsQuotes(std::string_view name) {
  auto isLetter = [](char c) { return uint8_t((c | 0x20) - 'a') < 26 || c == '_' || c == '.'; };
  auto isAllowed = [&](char c) { return isLetter(c) || uint8_t(c - '0') < 10 || c == '$'; };
  return name.empty() || name == "." || !isLetter(name[0]) || !std::ranges::all_of(name, isAllowed);
}

}  // namespace

void appendGasString(std::string& text, std::string_view bytes) {
  text += '"';
  for (uint8_t c : bytes) {
    if (c == '\n') {
      text += "\\n";
    } else if (c < ' ' || c > '~') {
      append(text, '\\', c >> 6, c >> 3 & 7, c & 7);
    } else {
      append(text, c == '"' || c == '\\' ? "\\" : "", char(c));
    }
  }
  text += '"';
}

void GasPrinter::name(Anchor anchor) {
  size_t start = text_.size();
  if (isPrivate(anchor, module_)) text_ += ".L";
  appendName(text_, anchor, module_);
  if (!needsQuotes(std::string_view(text_).substr(start))) return;
  std::string bare = text_.substr(start);
  text_.resize(start);
  text_ += '"';
  for (char c : bare) append(text_, c == '"' || c == '\\' ? "\\" : "", c);
  text_ += '"';
}

void GasPrinter::label(Anchor anchor) {
  name(anchor);
  text_ += ":\n";
}

void GasPrinter::reference(const NativeOperand& operand) {
  name(Anchor::of(operand, function_));
  if (operand.kind == NativeKind::GotEntry) text_ += "@GOTPCREL";
  if (operand.kind == NativeKind::ThreadOffset) text_ += "@GOTTPOFF";
  appendOffset(text_, addendOf(operand));
}

void GasPrinter::memory(const NativeOperand& operand) {
  if (operand.kind == NativeKind::ThreadPointer) return append(text_, "%fs:", operand.number);
  if (operand.kind != NativeKind::Memory) {
    reference(operand);
    return append(text_, "(%rip)");
  }
  bool hasBase = operand.reg != Register::None;
  bool hasIndex = operand.index != Register::None;
  if (operand.number != 0 || !hasBase) append(text_, operand.number);
  if (!hasBase && !hasIndex) return;
  text_ += '(';
  if (hasBase) append(text_, '%', registerName(operand.reg, 8));
  if (hasIndex) append(text_, ",%", registerName(operand.index, 8));
  if (hasIndex && operand.scale != 1) append(text_, ',', unsigned(operand.scale));
  text_ += ')';
}

void GasPrinter::operand(const NativeOperand& operand) {
  if (operand.isRegister()) return append(text_, '%', registerName(operand.reg, operand.size));
  if (operand.isImmediate()) return append(text_, '$', operand.number);
  if (operand.isMemory()) return memory(operand);
  reference(operand);
  if (operand.kind == NativeKind::Callee && !module_.isFinal(module_.symbol(operand.symbol()))) {
    text_ += "@PLT";
  }
}

void GasPrinter::mnemonic(const NativeInstruction& instruction) {
  const auto& [to, from, third] = instruction.operands;
  const MnemonicInfo& info = infoOf(instruction.mnemonic);
  if (!info.gasName.empty()) return append(text_, info.gasName);
  if (info.shape == Shape::Extend) {
    return append(text_, info.name.substr(0, 4), sizeSuffix(from.size), sizeSuffix(to.size));
  }
  if (info.shape == Shape::Move && from.isImmediate() && to.size == 8 &&
      !fitsIn32Bits(from.number)) {
    return append(text_, "movabsq");
  }
  appendMnemonic(text_, instruction);
  if (instruction.mnemonic == Mnemonic::IntToScalar)
    text_ += sizeSuffix((instruction.isVex ? third : from).size);
  if (info.shape == Shape::X87) text_ += to.size == 4 ? 's' : to.size == 8 ? 'l' : 't';
  if (info.shape <= Shape::InOpcode) text_ += sizeSuffix(operationSize(instruction));
}

void GasPrinter::instruction(const NativeInstruction& instruction) {
  Shape shape = infoOf(instruction.mnemonic).shape;
  if (shape == Shape::Pseudo) return pseudoInstruction(instruction);
  NativeInstruction encoded = asEncoded(instruction);
  text_ += '\t';
  mnemonic(encoded);
  std::string_view separator = "\t";
  SpelledOperands operands = spelledOperands(encoded);
  for (int i = operands.size() - 1; i >= 0; --i) {
    const NativeOperand& next = operands[i];
    if (next.kind == NativeKind::None) continue;
    text_ += std::exchange(separator, ", ");
    if (shape == Shape::Transfer && (next.isRegister() || next.isMemory())) text_ += '*';
    operand(shape == Shape::Shift && i == 1 ? next.sized(1) : next);
  }
  text_ += '\n';
}

void GasPrinter::pseudoInstruction(const NativeInstruction& instruction) {
  const auto& [first, second, unused] = instruction.operands;
  switch (instruction.mnemonic) {
    case Mnemonic::ThreadCall:
      text_ += "\t.byte\t0x66\n\tleaq\t";
      reference(first);
      text_ += "@TLSGD(%rip), %rdi\n";
      text_ += second.number ? "\t.byte\t0x66, 0x48\n\tcall\t*__tls_get_addr@GOTPCREL(%rip)\n"
                             : "\t.byte\t0x66, 0x66, 0x48\n\tcall\t__tls_get_addr@PLT\n";
      return;
    case Mnemonic::AlignLoop:
      return append(text_, "\t.balign\t", first.number, ",,", second.number, '\n');
    case Mnemonic::CfiFrameAddress:
    case Mnemonic::CfiSaved:
      text_ += instruction.mnemonic == Mnemonic::CfiSaved ? "\t.cfi_offset %" : "\t.cfi_def_cfa %";
      return append(text_, registerName(first.reg, 8), ", ", second.number, '\n');
    case Mnemonic::CfiRestored:
      return append(text_, "\t.cfi_restore %", registerName(first.reg, 8), '\n');
    default: return label(Anchor::of(first, function_));
  }
}

void GasPrinter::startUnwindRules(const NativeCode& code, bool isLoaded) {
  if (!isLoaded) text_ += "\t.cfi_sections .debug_frame\n";
  text_ += "\t.cfi_startproc\n";
  if (!code.describesCalls() || !isLoaded) return;
  // The numbers are DWARF's for a relative address of four bytes, with and without indirection.
  text_ += "\t.cfi_personality 0x9b, ";
  name({Anchor::Kind::Personality});
  text_ += "\n\t.cfi_lsda 0x1b, ";
  name({Anchor::Kind::CallSites, function_});
  text_ += '\n';
}

void GasPrinter::lineRow(const LineRow& row) {
  append(text_, "\t.loc\t", row.file, ' ', row.line, ' ', row.column);
  text_ += row.isPrologueEnd ? " prologue_end\n" : "\n";
}

std::vector<AssemblyOrigin> GasPrinter::function(const Emission& emission, uint32_t index,
                                                 const FunctionMarks& marks) {
  const PreparedFunction& function = *emission.functions[index];
  const NativeCode& code = function.code;
  const EmitOptions& options = emission.options;
  bool hasUnwindRules = options.unwindTables || options.debugInfo;
  function_ = index;
  std::vector<bool> isUsed = findUsedLabels(code);
  for (uint32_t marked : marks.labels) isUsed[marked] = true;
  std::vector<AssemblyOrigin> origins;
  Commentator commentator(function, emission.sources, "## ");
  auto row = marks.rows.begin();

  label(Anchor::of(function.symbol));
  if (options.debugInfo || code.describesCalls()) label({Anchor::Kind::Begin, index});
  if (hasUnwindRules) startUnwindRules(code, options.unwindTables);
  for (size_t i = 0; i < code.instructions.size(); ++i) {
    const NativeInstruction& next = code.instructions[i];
    const NativeOperand& first = next.operands[0];
    if (!hasUnwindRules && isUnwindRule(next.mnemonic)) continue;
    commentator.before(text_, i);
    size_t start = text_.size();
    if (next.mnemonic == Mnemonic::InlineAsm) {
      origins.push_back({start, function.asmLocations[first.number]});
      inlineAsm(code.inlineAsms[first.number], origins.back().location);
    } else if (next.mnemonic != Mnemonic::Label || isUsed[first.id]) {
      instruction(next);
    }
    commentator.after(text_, i, start);
    if (next.mnemonic == Mnemonic::Label && row != marks.rows.end() && row->label == first.id) {
      lineRow(*row++);
    }
  }
  if (options.debugInfo) label({Anchor::Kind::End, index});
  if (hasUnwindRules) text_ += "\t.cfi_endproc\n";
  text_ += "\t.size\t";
  name(Anchor::of(function.symbol));
  text_ += ", .-";
  name(Anchor::of(function.symbol));
  text_ += '\n';
  return origins;
}

std::vector<ListedLine> listFunction(const Function& function) {
  NativeCode code;
  expandFunction(function, code);
  std::vector<bool> isUsed = findUsedLabels(code);
  std::vector<ListedLine> lines;
  std::string text;
  GasPrinter printer(function.module(), text);
  for (const NativeInstruction& instruction : code.instructions) {
    const NativeOperand& first = instruction.operands[0];
    if (instruction.mnemonic == Mnemonic::InlineAsm) {
      printer.inlineAsm(code.inlineAsms[first.number], instruction.origin->location);
    } else if (instruction.mnemonic == Mnemonic::Label
                   ? isUsed[first.id]
                   : instruction.mnemonic == Mnemonic::SymbolLabel ||
                         !isDirective(instruction.mnemonic)) {
      printer.instruction(instruction);
    }
    for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
      end = text.find('\n', start);
      lines.push_back({text.substr(start, end - start), instruction.origin});
    }
    text.clear();
  }
  return lines;
}

}  // namespace minicc::x86
