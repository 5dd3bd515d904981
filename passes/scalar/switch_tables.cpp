// A switch whose cases only choose constants needs no jump that the processor must predict.
//
//     switch x, other, 1 -> join, 2 -> join#1, 3 -> join#2          if (x - 1 > 2) goto other
//     join: y = phi 31, 28, 31                               =>     y = {31, 28, 31}[x - 1]
//
// Linear in the number of cases, times the phis.

#include "passes/scalar/switch_tables.h"

#include <algorithm>

#include "mir/ir/builder.h"
#include "mir/ir/edges.h"
#include "passes/edit/returns.h"
#include "passes/edit/simplify_cfg.h"

namespace minicc {

namespace {

/// With fewer different outcomes than this, a few tests do as well.
constexpr uint32_t kFewestEdges = 4;
constexpr uint64_t kEntriesPerCase = 8;
/// A table grows to cover every value of a masked selector, if that makes it no longer than this.
constexpr int64_t kLargestMask = 63;
constexpr size_t kMostTables = 4;

/// The edge by which a successor of the switch gets to a block with phis, past one that only jumps.
Edge arrivalOf(const Function& function, Edge edge) {
  const Block& block = function.block(edge.block);
  return block.first->opcode == Opcode::Jump ? block.successors[0] : edge;
}

/// The narrowest type from which sign extension restores all the numbers.
Type narrowestType(std::span<const Operand> numbers) {
  Type type = Type::I8;
  for (const Operand& each : numbers) {
    while (signExtend(each.number, type) != each.number)
      type = integerOfSize(size_t{2} * sizeOf(type));
  }
  return type;
}

/// Cases that only return numbers choose constants too, once their returns are one.
void joinReturnsOfCases(Function& function, const Block& block) {
  std::vector<BlockId> returns;
  for (uint32_t i = 0; i < block.successors.size(); ++i) {
    const Instruction& first = *function.block(block.successor(i)).first;
    if (first.opcode == Opcode::Return && first.useCount() != 0 && first.use(0).isImmediate()) {
      returns.push_back(first.block);
    } else if (i != 0) {
      return;
    }
  }
  std::ranges::sort(returns);
  returns.erase(std::unique(returns.begin(), returns.end()), returns.end());
  if (returns.size() + 1 >= kFewestEdges) joinReturns(function, returns);
}

class Tabulator {
 public:
  Tabulator(Function& function, Instruction& terminator)
      : function_(function), terminator_(terminator), block_(function.blockOf(terminator)) {}

  /// Returns whether the switch has the right shape.
  bool analyze() {
    if (block_.successors.size() < kFewestEdges) return false;
    join_ = arrivalOf(function_, block_.successors[1]).block;
    auto bringsConstants = [&](Edge edge) { return this->bringsConstants(edge); };
    if (!std::all_of(block_.successors.begin() + 1, block_.successors.end(), bringsConstants))
      return false;
    bool hasDefault = bringsConstants(block_.successors[0]);

    std::span<const Operand> cases = terminator_.uses().subspan(1);
    if (cases.empty()) return false;
    auto [least, most] = std::ranges::minmax(cases, {}, &Operand::number);
    int64_t last = most.number;
    first_ = least.number;
    const Instruction* mask = function_.definition(terminator_.use(0));
    if (hasDefault && mask && mask->opcode == Opcode::And && mask->use(1).isImmediate() &&
        mask->use(1).unsignedNumber() <= kLargestMask && first_ >= 0 &&
        last <= mask->use(1).number) {
      first_ = 0;
      last = mask->use(1).number;
    } else if ((uint64_t(last) - first_) / kEntriesPerCase >= cases.size()) {
      return false;
    }
    successors_.assign(last - first_ + 1, 0);
    for (const Operand& each : cases) successors_[each.number - first_] = each.successor();
    return hasDefault || std::ranges::count(successors_, 0U) == 0;
  }

  void rewrite() {
    BlockId id = terminator_.block;
    BlockId lookup = function_.newBlock(id);
    Builder builder(function_, terminator_);
    Operand index = builder.binary(Opcode::Add, terminator_.use(0), int64_t(-uint64_t(first_)));

    builder.moveToEnd(lookup);
    Operand wideIndex = builder.resizeInteger(Type::I64, index, false);
    std::vector<Operand> results;
    for (const Instruction& phi : function_.block(join_).phis()) {
      results.push_back(lookUp(builder, phi, wideIndex));
    }
    builder.jump(join_);
    const Operand* result = results.data();
    for (Instruction& phi : function_.block(join_).phis()) phi.uses().back() = *result++;

    replaceWithJump(function_, id, 0);
    Instruction& jump = block_.terminator();
    function_.rewrite(jump, Opcode::Branch,
                      {index, Operand::ofBits(index.type, successors_.size() - 1)});
    jump.type = index.type;
    jump.condition = Condition::UGt;
    addEdge(function_, id, lookup);
  }

  size_t entryCount() const { return successors_.size(); }

 private:
  const Operand& operandAlong(const Instruction& phi, Edge edge) const {
    return phi.use(arrivalOf(function_, edge).index);
  }

  /// Whether each phi gets a number along the edge, or else what it gets from the first case.
  bool bringsConstants(Edge edge) const {
    if (arrivalOf(function_, edge).block != join_) return false;
    size_t count = 0;
    for (const Instruction& phi : function_.block(join_).phis()) {
      const Operand& model = operandAlong(phi, block_.successors[1]);
      const Operand& operand = operandAlong(phi, edge);
      if (isVector(phi.type)) return false;
      if (model.isImmediate() ? !operand.isImmediate() || ++count > kMostTables : operand != model)
        return false;
    }
    return count != 0;
  }

  Operand lookUp(Builder& builder, const Instruction& phi, const Operand& index) const {
    const Operand& model = operandAlong(phi, block_.successors[1]);
    if (!model.isImmediate()) return model;
    std::vector<Operand> numbers;
    numbers.reserve(successors_.size());
    for (uint32_t successor : successors_) {
      numbers.push_back(operandAlong(phi, block_.successors[successor]).withType(Type::I64));
    }
    Type type = isFloat(phi.type) ? integerOfSize(sizeOf(phi.type)) : narrowestType(numbers);
    Operand table = function_.newValue(Type::I64);
    builder.add(Opcode::Table, type, std::span(&table, 1), numbers);
    Operand entry =
        builder.binary(Opcode::PointerAdd, table, builder.binary(Opcode::Mul, index, sizeOf(type)));
    if (isFloat(phi.type)) return builder.load(phi.type, entry);
    return builder.resizeInteger(phi.type, builder.load(type, entry), true);
  }

  Function& function_;
  Instruction& terminator_;
  const Block& block_;
  BlockId join_;
  int64_t first_ = 0;
  std::vector<uint32_t> successors_;  ///< For each number from the first on.
};

}  // namespace

void makeSwitchTables(Function& function, PassContext& context) {
  bool hasChanged = false;
  for (BlockId block : function.blocks()) {
    Instruction& terminator = function.block(block).terminator();
    if (terminator.opcode != Opcode::Switch) continue;
    joinReturnsOfCases(function, function.block(block));
    Tabulator tabulator(function, terminator);
    if (!tabulator.analyze()) continue;
    context.remarks.done(terminator, "switch turned into a table of ", tabulator.entryCount(),
                         " entries");
    context.count("switches turned into tables");
    tabulator.rewrite();
    hasChanged = true;
  }
  if (!hasChanged) return;
  removeUnreachableBlocks(function);
  simplifyCfg(function, context);
}

}  // namespace minicc
