#include "mir/validator/version.h"

#include <algorithm>
#include <numeric>

#include "mir/analysis/analyses.h"
#include "mir/ir/duplicate.h"
#include "mir/ir/module.h"

namespace minicc::validator {

namespace {

using enum Opcode;

bool areEqual(const Block& a, const Block& b) {
  auto isSameEdge = [](Edge x, Edge y) { return x.block == y.block && x.index == y.index; };
  if (a.isRemoved || b.isRemoved) return a.isRemoved == b.isRemoved;
  if (a.label != b.label || !std::ranges::equal(a.successors, b.successors, isSameEdge))
    return false;
  const Instruction* x = a.first;
  const Instruction* y = b.first;
  for (; x && y; x = x->next, y = y->next) {
    if (x->opcode != y->opcode || x->type != y->type || x->condition != y->condition ||
        x->flags != y->flags || x->detail != y->detail || x->defCount != y->defCount ||
        !std::ranges::equal(x->operands(), y->operands())) {
      return false;
    }
  }
  return x == y;
}

/// Joins the values that flow into one another, and the slots that hold them, into classes. The
/// uses of a class then vote on its role.
class RoleGuesser {
 public:
  explicit RoleGuesser(const Function& function)
      : function_(function),
        parents_(function.valueCount() + function.slots.size()),
        roles_(parents_.size()) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  void visit(const Instruction& instruction) {
    std::span<const Operand> uses = instruction.uses();
    for (const Operand& use : uses) {
      if (use.isAddress() && use.isValue()) vote(use, Role::Pointer);
      if (use.is(OperandFlag::Index)) vote(use, Role::Number);
    }
    const OpcodeInfo& info = function_.info(instruction);
    if (info.is(Trait::Conditional) && uses.size() >= 2) visitComparison(instruction);
    if (info.is(Trait::Move)) {
      for (uint32_t i = 0; i < instruction.defCount; ++i) join(instruction.def(i), uses[i]);
      return;
    }
    switch (info.meaning) {
      case Select: uses = uses.last(2); [[fallthrough]];
      case Phi:
        for (const Operand& use : uses) join(instruction.def(), use);
        return;
      case Load: return join(instruction.def(), uses[0]);
      case Store: return join(uses[0], uses[1]);
      case Call:
      case IndirectJump: return vote(uses[0], Role::Pointer);
      case PointerAdd:
        if (!isGeneric(instruction.opcode)) return;
        join(instruction.def(), uses[0]);
        vote(uses[0], Role::Pointer);
        return vote(uses[1], Role::Number);
      case Add: return join(instruction.def(), uses[0]);
      case Sub: return join(uses[0], uses[1].isValue() ? uses[1] : instruction.def());
      default:
        if (info.family != Family::Arithmetic && info.meaning != Switch) return;
        for (const Operand& use : uses) {
          if (!use.isAddress()) vote(use, Role::Number);
        }
    }
  }

  Role roleOf(ValueId value) { return roles_[rootOf(value.index())]; }

 private:
  static constexpr uint32_t kNoClass = UINT32_MAX;

  void visitComparison(const Instruction& instruction) {
    const Operand& a = instruction.use(0);
    const Operand& b = instruction.use(1);
    join(a, b);
    if (!a.isAddress() && (isSignedOrder(instruction.condition) || (b.isImmediate() && b.number))) {
      vote(a, Role::Number);
    }
  }

  uint32_t rootOf(uint32_t node) {
    while (parents_[node] != node) node = parents_[node] = parents_[parents_[node]];
    return node;
  }
  uint32_t classOf(const Operand& operand) {
    if (!operand.isAddress()) return operand.isValue() ? rootOf(operand.id) : kNoClass;
    bool isVariable = operand.isSlot() && function_.slots[operand.slot()].size == sizeOf(Type::I64);
    return isVariable ? rootOf(function_.valueCount() + operand.id) : kNoClass;
  }
  /// A pointer may be used as a number too, but a number is of no use as a pointer.
  void note(uint32_t root, Role role) {
    if (role != Role::Unknown && roles_[root] != Role::Pointer) roles_[root] = role;
  }
  void vote(const Operand& operand, Role role) {
    if (operand.isValue()) note(rootOf(operand.id), role);
  }
  void join(const Operand& a, const Operand& b) {
    uint32_t x = classOf(a);
    uint32_t y = classOf(b);
    if (x == kNoClass || y == kNoClass) return;
    parents_[y] = x;
    note(x, roles_[y]);
  }

  const Function& function_;
  std::vector<uint32_t> parents_;
  std::vector<Role> roles_;
};

}  // namespace

Version::Version(const Function& original) : function_(duplicate(original)) {
  RoleGuesser guesser(*function_);
  for (BlockId block : function_->blocks()) {
    for (Instruction& instruction : function_->block(block).instructions()) {
      instruction.location = function_->sourceOf(instruction.location);
      ++size;
      guesser.visit(instruction);
      for (const Operand& use : instruction.uses()) {
        if (use.isImmediate() || use.kind == OperandKind::Case) {
          (isFloat(use.type) ? floats : integers).push_back(use);
        } else if (use.isSymbol()) {
          const Symbol& symbol = original.module().symbol(use.symbol());
          bool isShared =
              symbol.kind == SymbolKind::Data && !symbol.isLocal() && !symbol.isConstant;
          if (isShared) sharedData.push_back(use.symbol());
        }
      }
    }
  }
  for (uint32_t i = 0; i < function_->valueCount(); ++i) roles_.add(guesser.roleOf(ValueId(i)));

  // In reverse post-order, only an edge of a cycle goes backwards.
  Analyses analyses(*function_);
  IdVector<BlockId, uint8_t> isPassed(function_->blockCount());
  for (BlockId block : analyses.reversePostOrder()) {
    isPassed[block] = true;
    for (Edge edge : function_->block(block).successors) hasLoop |= isPassed[edge.block];
  }
}

bool Version::equals(const Function& other) const {
  const Function& own = *function_;
  auto isSameSlot = [](const Slot& a, const Slot& b) {
    return a.size == b.size && a.offset == b.offset;
  };
  if (own.form != other.form || own.signature != other.signature || own.entry() != other.entry() ||
      own.blockCount() != other.blockCount() ||
      !std::ranges::equal(own.slots, other.slots, isSameSlot)) {
    return false;
  }
  for (uint32_t i = 0; i < own.blockCount(); ++i) {
    if (!areEqual(own.block(BlockId(i)), other.block(BlockId(i)))) return false;
  }
  return true;
}

}  // namespace minicc::validator
