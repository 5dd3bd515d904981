// Gives the values of a loop in lanes. It translates an instruction when its result is first asked
// for; loads and the phis of the header are bound by the caller.
#pragma once

#include <map>

#include "passes/vector/lane_widths.h"
#include "passes/vector/lanes.h"

namespace minicc {

class Widener {
 public:
  Widener(const LoopView& loop, const VectorPlan& plan, const LaneWidths& widths,
          LaneBuilder& lanes)
      : function_(loop.function()), loop_(loop), plan_(plan), widths_(widths), lanes_(lanes) {}

  void bind(const Operand& value, Lanes lanes) { values_[value.id] = std::move(lanes); }
  /// In lanes of `type`, which for an integer may be narrower than its own.
  Lanes lanesOf(const Operand& x, Type type);
  Lanes lanesOf(const Operand& x) { return lanesOf(x, x.type); }
  /// The lanes whose iterations run `block`. It has no parts if all do.
  Lanes maskOf(BlockId block);
  /// An instruction that was asked for and has no vector form, if there was one.
  const Instruction* failure() const { return failure_; }

 private:
  const Instruction* match(const Operand& x, Opcode opcode) const;
  Lanes fail(const Instruction& instruction);
  Lanes compute(const Instruction& instruction);
  Lanes computeFloat(const Instruction& instruction);
  Lanes convert(const Instruction& instruction);
  Lanes shift(const Instruction& instruction);
  bool isNarrow(const Operand& x, Type narrow) const;
  Lanes multiplyShorts(const Instruction& product);
  Lanes divide(const Instruction& instruction, Type type);
  Lanes divideUnsigned(const Lanes& x, uint64_t largest, uint64_t divisor);
  Lanes merge(const Instruction& phi);
  Lanes saturate(const Instruction& truncation);
  Lanes addendOf(const Instruction& sum, const Operand& x);
  Lanes padWithZeros(Lanes sums, unsigned bytes);
  Lanes sumsOfNeighbours(const Operand& x);
  Lanes test(const Instruction& instruction);
  Lanes maskOfEdge(Edge edge);
  Lanes inputOf(const Instruction& instruction, uint32_t index, Type type);

  Function& function_;
  const LoopView& loop_;
  const VectorPlan& plan_;
  const LaneWidths& widths_;
  LaneBuilder& lanes_;
  std::map<uint32_t, Lanes> values_;
  std::map<BlockId, Lanes> masks_;
  const Instruction* failure_ = nullptr;
};

}  // namespace minicc
