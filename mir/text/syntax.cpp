#include "mir/text/syntax.h"

#include <algorithm>

#include "mir/support/text.h"

namespace minicc::syntax {

Type typeNamed(std::string_view word) {
  for (unsigned i = 1; i < kTypeCount; ++i) {
    if (nameOf(Type(i)) == word) return Type(i);
  }
  return Type::None;
}

bool isReservedWord(std::string_view word) {
  for (const OperandWord& each : kOperandWords) {
    if (each.word == word) return true;
  }
  return word == "inf" || word == "nan" || typeNamed(word) != Type::None;
}

std::string quoted(std::string_view bytes) {
  constexpr std::string_view kHexDigits = "0123456789abcdef";
  std::string text = "\"";
  for (char c : bytes) {
    switch (c) {
      case '\0': text += "\\0"; break;
      case '\n': text += "\\n"; break;
      case '\t': text += "\\t"; break;
      case '"':
      case '\\': append(text, '\\', c); break;
      default:
        if (c >= ' ' && c <= '~') {
          text += c;
        } else {
          append(text, "\\x", kHexDigits[uint8_t(c) / 16], kHexDigits[uint8_t(c) % 16]);
        }
    }
  }
  return text + '"';
}

std::string symbolName(const Module& module, SymbolId symbol) {
  if (!symbol) return "@?";
  std::string_view name = module.symbol(symbol).name;
  bool isPlain = !name.empty() && std::all_of(name.begin(), name.end(), isNameCharacter);
  return isPlain ? concat('@', name) : concat('@', quoted(name));
}

std::string offsetText(int64_t offset) {
  if (offset == 0) return "";
  return offset > 0 ? concat(" + ", offset) : concat(" - ", -uint64_t(offset));
}

std::string symbolAttributes(const Symbol& symbol) {
  std::string text;
  if (symbol.linkage != Linkage::External) append(text, ' ', kLinkages[size_t(symbol.linkage)]);
  if (symbol.visibility != Visibility::Default) {
    append(text, " visibility ", kVisibilities[size_t(symbol.visibility)]);
  }
  if (symbol.isThreadLocal) text += symbol.isInitialExec ? " thread initial" : " thread";
  if (symbol.isConstant) text += " const";
  if (symbol.isKept) text += " kept";
  if (symbol.isRetained) text += " retained";
  if (symbol.isStored) text += " stored";
  if (symbol.isIndirect) text += " indirect";
  if (symbol.avoidsPlt) text += " no_plt";
  if (!symbol.section.empty()) append(text, " section ", quoted(symbol.section));
  bool hasContents = symbol.kind == SymbolKind::Data && symbol.isDefined && !symbol.aliasOf;
  if (hasContents || symbol.alignment != 1) append(text, " align ", symbol.alignment);
  return text;
}

Position::Position(const Function& function, const Instruction& instruction, bool isDef,
                   uint32_t index)
    : function_(function), instruction_(instruction), isDef_(isDef), index_(index) {
  const OperandRules& rules =
      isDef ? function.info(instruction).defs : function.info(instruction).uses;
  if (function.info(instruction).family == Family::Vector)
    index = std::min(index, rules.count - 1U);
  rule_ = index < rules.count ? &rules[index] : nullptr;
}

bool Position::followsInstruction() const {
  return rule_ ? rule_->types.empty() : instruction_.isPhi();
}

Type Position::impliedType(OperandKind kind) const {
  if (kind == OperandKind::Symbol || kind == OperandKind::Slot) return Type::I64;
  if (kind == OperandKind::Case || followsInstruction()) return instruction_.type;
  if (!rule_) {
    std::span<const Parameter> results = function_.signature->results;
    bool isResult = instruction_.opcode == Opcode::Return && !isDef_ && index_ < results.size();
    return isResult ? results[index_].type : Type::None;
  }
  for (Type type : {Type::I8, Type::I32, Type::I64, Type::V128}) {
    if (rule_->types == type) return type;
  }
  if (rule_->types.contains(Type::V256) && function_.info(instruction_).family == Family::Vector &&
      instruction_.defCount == 1) {
    if (kind == OperandKind::Value) return isDef_ ? Type::V128 : Type::None;
    if (rule_->types.contains(Type::I32)) return Type::I32;  // a count
    return isVector(instruction_.def().type) ? instruction_.def().type : Type::V128;
  }
  bool isChoice = !isDef_ && index_ >= 2 && instruction_.defCount == 1 &&
                  !function_.has(instruction_, Trait::Intrinsic);
  if (isChoice) return instruction_.def().type;
  if (kind == OperandKind::Value && !isDef_) return Type::None;
  return rule_->types.contains(instruction_.type) ? instruction_.type : Type::None;
}

OperandFlags Position::impliedFlags(bool hasRegister) const {
  if (function_.form == Form::Generic && function_.has(instruction_, Trait::Intrinsic)) return {};
  OperandFlags flags = rule_ ? rule_->flags : OperandFlags();
  const OpcodeInfo& info = function_.info(instruction_);
  bool followsConvention = !rule_ && (info.is(Trait::Call) || info.meaning == Opcode::Return ||
                                      info.opcode == Opcode::Parameters);
  if (hasRegister && (followsConvention || function_.form < Form::Allocated)) {
    flags.set(OperandFlag::Fixed);
  }
  return flags;
}

void NaturalLayout::add(Field field) {
  end_ = std::max<uint64_t>(end_, uint64_t{field.offset} + sizeOf(field.type));
  alignment_ = std::max(alignment_, sizeOf(field.type));
}

bool hasMemoryAccess(const Function& function, const Instruction& instruction) {
  if (function.info(instruction).is(Trait::Variadic)) return false;
  return instruction.address() || instruction.opcode == Opcode::Fence;
}

bool hasCases(const OpcodeInfo& info) {
  return info.meaning == Opcode::Switch || info.meaning == Opcode::JumpTable;
}

}  // namespace minicc::syntax
