// Prints one instruction: `results = opcode condition type operands, successors attributes`. It
// trusts nothing, since the verifier shows broken instructions with it.

#include <algorithm>
#include <tuple>

#include "mir/support/text.h"
#include "mir/text/print/parts.h"

namespace minicc {

using namespace syntax;

class FunctionPrinter::Line {
 public:
  Line(const FunctionPrinter& printer, const Instruction& instruction)
      : printer_(printer),
        function_(printer.function_),
        instruction_(instruction),
        info_(function_.info(instruction)),
        extents_(instruction.operandCount) {}

  std::string print(std::vector<Extent>* extents) {
    Separator comma;
    for (uint32_t i = 0; i < instruction_.defCount; ++i) {
      text_ += comma();
      printOperand(instruction_.def(i), Position(function_, instruction_, true, i));
    }
    append(text_, instruction_.defCount ? " = " : "", info_.name);
    if (info_.is(Trait::Conditional)) append(text_, ' ', nameOf(instruction_.condition));
    if (instruction_.type != Type::None) append(text_, ' ', nameOf(instruction_.type));
    printUses();
    printAttributes();
    if (extents) *extents = std::move(extents_);
    return std::move(text_);
  }

 private:
  /// An edge as the text names it: "done", or "done#1" for a second one between the same blocks.
  struct NamedEdge {
    uint32_t index;
    std::string name;
  };

  void printUses() {
    if (instruction_.isPhi() && !instruction_.isErased()) return printPhiOperands();
    if (instruction_.opcode == Opcode::InlineAsm) return printInlineAsm();
    if (const Signature* signature = fittingSignature()) return printCall(*signature);
    Separator comma(" ");
    printPlainUses(comma);
    if (!info_.is(Trait::Terminator) || instruction_.isErased()) return;
    if (hasCases(info_)) return printCases(comma);
    for (Edge edge : block().successors) append(text_, comma(), printer_.block(edge.block));
  }

  void printPlainUses(Separator& comma) {
    uint32_t position = 0;
    for (const Operand& use : instruction_.uses()) {
      if (isIndexOfAddress(&use) || (use.kind == OperandKind::Case && hasCases(info_))) continue;
      text_ += comma();
      printOperand(use, usePosition(position++));
    }
  }

  // In the order of the blocks, so that the text does not depend on the order of the edges.
  std::vector<NamedEdge> nameEdges(const ArenaVector<Edge>& edges, bool arePredecessors) const {
    std::vector<std::tuple<uint32_t, uint32_t, uint32_t>> order;
    for (uint32_t i = 0; i < edges.size(); ++i) {
      bool exists = printer_.blockPositions_.contains(edges[i].block);
      order.emplace_back(exists ? printer_.blockPositions_[edges[i].block] : 0,
                         arePredecessors ? edges[i].index : i, i);
    }
    std::sort(order.begin(), order.end());
    std::vector<NamedEdge> named;
    uint32_t rank = 0;
    for (auto [position, successor, index] : order) {
      rank = !named.empty() && edges[named.back().index].block == edges[index].block ? rank + 1 : 0;
      named.push_back(
          {index, printer_.block(edges[index].block) + (rank ? concat('#', rank) : "")});
    }
    return named;
  }

  void printPhiOperands() {
    Separator comma(" ");
    for (const NamedEdge& edge : nameEdges(block().predecessors, true)) {
      if (edge.index >= instruction_.useCount() || !instruction_.use(edge.index)) continue;
      text_ += comma();
      printOperand(instruction_.use(edge.index), usePosition(edge.index));
      append(text_, " from ", edge.name);
    }
  }

  void printCases(Separator& comma) {
    std::vector<NamedEdge> edges = nameEdges(block().successors, false);
    std::vector<std::string_view> names(edges.size());
    for (const NamedEdge& edge : edges) names[edge.index] = edge.name;
    std::vector<bool> isMentioned(edges.size());
    auto mention = [&](uint32_t successor) -> std::string_view {
      if (successor >= names.size()) return "?";
      isMentioned[successor] = true;
      return names[successor];
    };

    if (info_.meaning == Opcode::Switch) append(text_, comma(), mention(0));
    for (const Operand& use : instruction_.uses()) {
      if (use.kind != OperandKind::Case) continue;
      text_ += comma();
      extentOf(use).begin = text_.size();
      append(text_, use.number, " -> ", mention(use.successor()));
      extentOf(use).end = text_.size();
    }
    for (const NamedEdge& edge : edges) {
      if (!isMentioned[edge.index]) append(text_, comma(), edge.name);
    }
  }

  void printInlineAsm() {
    if (instruction_.detail >= function_.inlineAsms.size()) return;
    const InlineAsm& assembly = function_.inlineAsmOf(instruction_);
    append(text_, ' ', quoted(assembly.text), " (");
    Separator comma;
    for (const std::string& each : assembly.constraints) append(text_, comma(), quoted(each));
    text_ += ')';
    comma = Separator(" ");
    printPlainUses(comma);
    if (assembly.clobbers.empty()) return;
    append(text_, " clobbers", registerList(function_.target(), assembly.clobbers));
  }

  /// The signature of a generic call or `va.arg`, if it has an operand for each of its parts.
  const Signature* fittingSignature() const {
    if (instruction_.opcode != Opcode::Call && instruction_.opcode != Opcode::VaArg) return nullptr;
    if (!function_.siteOf(instruction_).signature) return nullptr;
    const Signature& signature = function_.signatureOf(instruction_);
    size_t arguments = instruction_.opcode == Opcode::Call ? signature.parameters.size() : 0;
    bool fits = instruction_.useCount() == 1 + signature.returnsAggregate() + arguments;
    return fits ? &signature : nullptr;
  }

  void printCall(const Signature& signature) {
    text_ += ' ';
    printOperand(instruction_.use(0), usePosition(0));
    if (instruction_.opcode == Opcode::Call) {
      text_ += '(';
      Separator comma;
      uint32_t position = 1 + signature.returnsAggregate();
      for (const Parameter& parameter : signature.parameters) {
        text_ += comma();
        printOperand(instruction_.use(position), usePosition(position));
        if (parameter.aggregate) append(text_, ':', parameterType(parameter));
        text_ += parameterWords(parameter);
        ++position;
      }
      append(text_, signature.isVariadic ? concat(comma(), "...") : "", ')');
    }

    if (signature.returnsAggregate()) {
      text_ += " -> ";
      printOperand(instruction_.use(1), usePosition(1));
      append(text_, ':', resultList(signature));
    } else if (!std::ranges::equal(signature.results, instruction_.defs(), isShownByDef)) {
      append(text_, " -> ", resultList(signature));
    }
    if (signature.diagnostic.empty()) return;
    append(text_, signature.isError ? " error " : " warning ", quoted(signature.diagnostic));
  }

  static bool isShownByDef(const Parameter& result, const Operand& def) {
    return result.type == def.type && parameterWords(result).empty();
  }

  void printOperand(const Operand& operand, const Position& position) {
    if (operand.isAddress()) return printAddress(operand);
    extentOf(operand).begin = text_.size();
    printBare(operand, position.impliedFlags(operand.reg != Register::None));
    Type implied = position.impliedType(operand.kind);
    if (implied == Type::None && !isDef(operand)) implied = ownType(operand);
    if (isDef(operand) && printer_.isReference(operand)) {
      text_ += ":ref";
    } else if (operand.type != implied) {
      append(text_, ':', nameOf(operand.type));
    }
    extentOf(operand).end = text_.size();
  }

  /// The type that the reader gives a use if nothing else implies one.
  Type ownType(const Operand& use) const {
    if (use.isImmediate() && isFloat(use.type)) return Type::F64;
    if (!use.isValue()) return Type::I64;
    bool isDefined = use.id < function_.valueCount() && !use.is(OperandFlag::Undef);
    return isDefined ? function_.typeOf(use.value()) : Type::None;
  }

  void printAddress(const Operand& base) {
    text_ += '[';
    extentOf(base).begin = text_.size();
    Operand start = base;
    bool hasOffset = base.isValue() || base.isSymbol() || base.isSlot();
    if (hasOffset) start.number = 0;
    printBare(start, {});
    extentOf(base).end = text_.size();
    if (const Operand* index = &base + 1; isIndexOfAddress(index)) {
      text_ += " + ";
      extentOf(*index).begin = text_.size();
      printBare(*index, {});
      extentOf(*index).end = text_.size();
      if (index->number != 1) append(text_, " * ", index->number);
    }
    append(text_, hasOffset ? offsetText(base.number) : "", ']');
  }

  void printBare(const Operand& operand, OperandFlags implied) {
    switch (operand.kind) {
      case OperandKind::Value: return printValue(operand, implied);
      case OperandKind::Immediate: return append(text_, numberText(operand));
      case OperandKind::Symbol:
        return append(text_, symbolName(function_.module(), operand.symbol()),
                      offsetText(operand.number));
      case OperandKind::Slot:
        return append(text_, printer_.slot(operand.slot()), offsetText(operand.number));
      case OperandKind::Undef: return append(text_, "undef");
      case OperandKind::Literal: return printLiteral(operand.number);
      default: return append(text_, '?');
    }
  }

  void printLiteral(int64_t bits) {
    bool fitsAsFloat =
        instruction_.type == Type::F64 || (instruction_.type == Type::F32 && fitsIn32Bits(bits));
    append(text_, "literal ",
           numberText(Operand::ofBits(fitsAsFloat ? instruction_.type : Type::I64, bits)));
  }

  void printValue(const Operand& operand, OperandFlags implied) {
    for (auto [word, flag] : kOperandWords) {
      if (flag == OperandFlag::Last && (word == "dead") != isDef(operand)) continue;
      if (operand.is(flag) && !implied.has(flag)) append(text_, word, ' ');
    }
    if (operand.is(OperandFlag::InSlot)) {
      append(text_, printer_.slot(operand.spillSlot()), ':');
    } else if (indexOf(operand.reg) < function_.target().registerNames.size()) {
      append(text_, function_.target().nameOf(operand.reg), ':');
    }
    text_ += printer_.value(operand.value());
  }

  void printAttributes() {
    for (unsigned bit = 0; bit < std::size(kInstructionFlags); ++bit) {
      if (instruction_.is(InstructionFlag(1 << bit))) append(text_, ' ', kInstructionFlags[bit]);
    }
    if (info_.meaning == Opcode::Call) {
      CallSite site = function_.siteOf(instruction_);
      if (site.isUntracked) text_ += " untracked";
      if (site.returnsTwice) text_ += " returns_twice";
      if (site.cleanup) append(text_, " cleanup ", printer_.slot(site.cleanup));
      Separator comma(" roots(");
      for (SlotId root : site.roots) append(text_, comma(), printer_.slot(root));
      if (!site.roots.empty()) text_ += ')';
    }
    if (hasMemoryAccess(function_, instruction_)) printAccess(instruction_.access());
    if (function_.placements.contains(instruction_.id)) {
      auto [stage, cycle] = function_.placements[instruction_.id];
      if (stage >= 0) append(text_, " stage ", stage, " cycle ", cycle);
    }
    text_ += locationText(function_, instruction_.location, printer_.options_);
  }

  void printAccess(MemoryAccess access) {
    if (access.isVolatile) text_ += " volatile";
    if (access.ordering != Ordering::NotAtomic) {
      append(text_, ' ', kOrderings[size_t(access.ordering) % std::size(kOrderings)]);
    }
    if (access.alignmentLog2) append(text_, " align ", 1U << access.alignmentLog2);
    if (access.aliasType) append(text_, " alias ", uint32_t(access.aliasType));
    if (access.baseKind != BaseKind::Unknown) {
      append(text_, " base ", kBaseKinds[size_t(access.baseKind)], ' ', uint32_t(access.base));
    }
  }

  const Block& block() const { return function_.blockOf(instruction_); }
  Position usePosition(uint32_t index) const { return {function_, instruction_, false, index}; }
  Extent& extentOf(const Operand& operand) {
    return extents_[&operand - instruction_.firstOperand];
  }
  bool isDef(const Operand& operand) const {
    return std::ranges::any_of(instruction_.defs(), [&](auto& def) { return &def == &operand; });
  }
  bool isIndexOfAddress(const Operand* operand) const {
    const Operand* first = instruction_.firstOperand;
    return operand > first && operand < first + instruction_.operandCount &&
           operand->is(OperandFlag::Index) && operand[-1].isAddress();
  }

  const FunctionPrinter& printer_;
  const Function& function_;
  const Instruction& instruction_;
  const OpcodeInfo& info_;
  std::vector<Extent> extents_;
  std::string text_;
};

std::string FunctionPrinter::instruction(const Instruction& instruction,
                                         std::vector<Extent>* extents) const {
  return Line(*this, instruction).print(extents);
}

}  // namespace minicc
