// A chain of one associative operation can combine its operands in any order. The processor
// finishes soonest if those that are ready first are combined first, as in building a Huffman code.
//
//     ((late + x) + y) + z        =>        ((x + y) + z) + late
//
// In hashes and checksums the late operand comes from the step before, so this sets the pace of the
// whole loop. Times are estimated from the longest path to each value. Linear, since chains are cut
// at a fixed length.

#include "passes/scalar/reassociate.h"

#include <algorithm>
#include <vector>

#include "mir/ir/builder.h"
#include "passes/analysis/use_counts.h"

namespace minicc {

namespace {

/// All of a chain's operands are alive where it is rebuilt, so it must fit in registers.
constexpr size_t kMostOperands = 6;
/// What comes from the previous iteration is taken to be later than any load of this one.
constexpr uint32_t kIterationDelay = 16;

uint32_t latencyOf(const Instruction& instruction) {
  if (instruction.opcode == Opcode::Load) return 4;
  if (instruction.opcode == Opcode::Mul) return 3;
  bool isFree = instruction.opcode == Opcode::Trunc || instruction.opcode == Opcode::ZExt ||
                instruction.opcode == Opcode::PointerAdd;
  return isFree ? 0 : 1;
}

/// The times below assume that each link of a chain takes one cycle.
/// A carry stays with the sum that it goes into, since a machine adds both at once.
bool formsChains(const Function& function, const Instruction& instruction) {
  auto isCarry = [&](const Operand& use) {
    const Instruction* source = function.definition(use);
    if (source && source->opcode == Opcode::ZExt) source = function.definition(source->use(0));
    return source && source->opcode == Opcode::Compare && isUnsignedOrder(source->condition);
  };
  return genericInfo(instruction.opcode).is(Trait::Associative) && latencyOf(instruction) == 1 &&
         std::ranges::none_of(instruction.uses(), isCarry);
}

class Reassociator {
 public:
  Reassociator(Function& function, PassContext& context)
      : function_(function),
        context_(context),
        useCounts_(countUses(function)),
        readyAt_(function.valueCount(), kUnseen),
        isInner_(function.valueCount()) {}

  void visit(const Block& block) {
    for (const Instruction& instruction : block.body()) {
      if (!formsChains(function_, instruction)) continue;
      for (const Operand& use : instruction.uses()) {
        const Instruction* source = function_.definition(use);
        if (source && source->opcode == instruction.opcode && source->block == instruction.block &&
            useCounts_[use.value()] == 1 && formsChains(function_, *source)) {
          isInner_[use.value()] = true;
        }
      }
    }
    for (Instruction& instruction : block.instructions()) {
      uint32_t time = instruction.isPhi() ? timeOfPhi(instruction)
                                          : latestUse(instruction) + latencyOf(instruction);
      if (formsChains(function_, instruction) && !isInner_[instruction.def().value()])
        time = regroup(instruction, time);
      for (const Operand& def : instruction.defs()) readyAt_[def.value()] = time;
    }
  }

 private:
  static constexpr uint32_t kUnseen = UINT32_MAX;
  struct Term {
    uint32_t time;
    Operand value;
  };

  bool isSeen(const Operand& use) const {
    return use.isValue() && readyAt_[use.value()] != kUnseen;
  }
  uint32_t timeOf(const Operand& use) const { return isSeen(use) ? readyAt_[use.value()] : 0; }
  uint32_t latestUse(const Instruction& instruction) const {
    uint32_t latest = 0;
    for (const Operand& use : instruction.uses()) latest = std::max(latest, timeOf(use));
    return latest;
  }

  /// A counter runs ahead of the rest of its loop.
  uint32_t timeOfPhi(const Instruction& phi) const {
    bool waits = std::ranges::any_of(phi.uses(), [&](const Operand& use) {
      if (!use.isValue() || isSeen(use)) return false;
      const Instruction* step = function_.definition(use);
      return step->useCount() != 2 || step->use(0) != phi.result() || !step->use(1).isImmediate();
    });
    return latestUse(phi) + (waits ? kIterationDelay : 0);
  }

  /// Combines the two earliest terms until one is left, with `combine`. Returns when that is ready.
  static uint32_t reduce(std::vector<Term> terms, auto combine) {
    while (terms.size() > 1) {
      std::ranges::stable_sort(terms, {}, &Term::time);
      terms[1] = {terms[1].time + 1, combine(terms[1].value, terms[0].value, terms.size() == 2)};
      terms.erase(terms.begin());
    }
    return terms[0].time;
  }

  uint32_t regroup(Instruction& root, uint32_t time) {
    auto isInner = [&](const Operand& use) { return use.isValue() && isInner_[use.value()]; };
    if (!isInner(root.use(0)) && !isInner(root.use(1))) return time;
    std::vector<Term> terms{{timeOf(root.use(0)), root.use(0)}, {timeOf(root.use(1)), root.use(1)}};
    std::vector<Instruction*> links;
    for (size_t i = 0; i < terms.size(); ++i) {
      while (isInner(terms[i].value) && terms.size() < kMostOperands) {
        const Instruction& link = *links.emplace_back(function_.definition(terms[i].value));
        terms[i] = {timeOf(link.use(0)), link.use(0)};
        terms.push_back({timeOf(link.use(1)), link.use(1)});
      }
    }
    uint32_t best = reduce(terms, [](const Operand& a, const Operand&, bool) { return a; });
    if (best >= time) return time;

    Builder builder(function_, root);
    reduce(terms, [&](Operand a, Operand b, bool isLast) {
      if (!a.isValue()) std::swap(a, b);
      if (!isLast) return builder.binary(root.opcode, a, b);
      function_.rewrite(root, root.opcode, {a, b});
      return root.result();
    });
    root.flags = {};
    for (Instruction* link : links) function_.erase(*link);
    context_.remarks.done(root, "operands regrouped: the result is ready ", time - best,
                          " cycles sooner");
    context_.count("chains regrouped");
    return best;
  }

  Function& function_;
  PassContext& context_;
  IdVector<ValueId, int32_t> useCounts_;
  IdVector<ValueId, uint32_t> readyAt_;
  IdVector<ValueId, uint8_t> isInner_;  ///< Used only by the next link of its chain.
};

}  // namespace

void reassociate(Function& function, PassContext& context) {
  Reassociator reassociator(function, context);
  for (BlockId block : context.analyses.reversePostOrder())
    reassociator.visit(function.block(block));
}

}  // namespace minicc
