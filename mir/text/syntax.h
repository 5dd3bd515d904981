// What the printer and the reader must agree on: the words, and what may be left unsaid.
#pragma once

#include <string>
#include <string_view>

#include "mir/ir/module.h"

namespace minicc::syntax {

// Indexed by the enum of the same name. The default has no word.
inline constexpr std::string_view kForms[] = {"", "selected", "allocated", "framed"};
inline constexpr std::string_view kLoopRoles[] = {"main", "remainder", "fallback"};
inline constexpr std::string_view kInlinings[] = {"", "hint", "always", "never"};
inline constexpr std::string_view kSlotKinds[] = {"", "spill", "incoming", "outgoing"};
inline constexpr std::string_view kSlotContents[] = {"", "array", "buffer"};
inline constexpr std::string_view kLinkages[] = {"private", "internal", "", "weak", "common"};
inline constexpr std::string_view kVisibilities[] = {"", "hidden", "protected", "internal"};
inline constexpr std::string_view kBaseKinds[] = {"", "parameter", "restrict", "object"};
inline constexpr std::string_view kOrderings[] = {"",        "relaxed", "acquire",
                                                  "release", "acq_rel", "seq_cst"};
/// Indexed by the number of the flag's bit.
inline constexpr std::string_view kInstructionFlags[] = {
    "nsw", "likely", "unlikely", "tail", "readonly", "pure", "through", "musttail"};

/// Each stands on a line of its own.
inline constexpr std::pair<std::string_view, bool Module::*> kModuleWords[] = {
    {"shared", &Module::isShared},
    {"no_plt", &Module::avoidsPlt},
    {"branch_tracking", &Module::tracksBranches},
    {"shadow_stack", &Module::suitsShadowStack}};

struct OperandWord {
  std::string_view word;
  OperandFlag flag;
};
/// "dead" is "kill" on a definition.
inline constexpr OperandWord kOperandWords[] = {
    {"early", OperandFlag::EarlyClobber}, {"tied", OperandFlag::Tied},
    {"fixed", OperandFlag::Fixed},        {"undef", OperandFlag::Undef},
    {"kill", OperandFlag::Last},          {"dead", OperandFlag::Last}};

constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool isNameCharacter(char c) {
  return isDigit(c) || ((c | ' ') >= 'a' && (c | ' ') <= 'z') || c == '_' || c == '.' ||
         uint8_t(c) >= 0x80;
}
/// Type::None if `word` names no type.
Type typeNamed(std::string_view word);
/// Whether a block of this name would be taken for an operand or a type.
bool isReservedWord(std::string_view word);

/// In quotes, with escapes for all but printable ASCII.
std::string quoted(std::string_view bytes);
/// "@name", in quotes if it has to be.
std::string symbolName(const Module& module, SymbolId symbol);
/// " + 8", " - 8" or nothing.
std::string offsetText(int64_t offset);
/// " internal align 8", say.
std::string symbolAttributes(const Symbol& symbol);

/// One place among an instruction's definitions or uses. An Index operand takes no place.
class Position {
 public:
  Position(const Function& function, const Instruction& instruction, bool isDef, uint32_t index);

  /// Whether an operand here has the instruction's own type.
  bool followsInstruction() const;
  /// The type of an operand here that states none. If this gives none either, a use of a value has
  /// the value's type, a whole number is an I64 and any other number an F64.
  Type impliedType(OperandKind kind) const;
  /// The flags that a value here has without saying so.
  OperandFlags impliedFlags(bool hasRegister) const;
  Register requiredRegister() const { return rule_ ? rule_->reg : Register::None; }

 private:
  const Function& function_;
  const Instruction& instruction_;
  const OperandRule* rule_;  ///< Null past the rules of a variadic opcode.
  bool isDef_;
  uint32_t index_;
};

/// Lays out fields one after another as C does. An aggregate states only where it differs.
class NaturalLayout {
 public:
  uint64_t nextOffset(Type type) const { return roundUp(end_, sizeOf(type)); }
  void add(Field field);
  uint32_t alignment() const { return alignment_; }
  uint64_t size(uint32_t alignment) const { return roundUp(end_, alignment); }

 private:
  static uint64_t roundUp(uint64_t size, uint64_t unit) { return (size + unit - 1) / unit * unit; }

  uint64_t end_ = 0;
  uint32_t alignment_ = 1;
};

/// Whether Instruction::detail is a MemoryAccess.
bool hasMemoryAccess(const Function& function, const Instruction& instruction);
/// Whether the successors are named by cases, which may share edges.
bool hasCases(const OpcodeInfo& info);

}  // namespace minicc::syntax
