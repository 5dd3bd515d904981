// Where a function holds references to a collector's objects, and which it holds across each call.
#pragma once

#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "mir/ir/function.h"

namespace minicc {

/// Any call may run the collector, unless it writes no memory.
inline bool mayCollect(const Instruction& instruction) {
  return instruction.opcode == Opcode::Call &&
         !instruction.flags.has({InstructionFlag::ReadOnly, InstructionFlag::Pure});
}

/// A value, or a word of a slot, that holds a reference or something derived from one.
struct Holder {
  Operand place;
  bool isDerived;  ///< It is not marked, so the collector cannot be shown it.
};
using HolderId = Id<struct HolderTag>;

class References {
 public:
  explicit References(const Function& function);

  const Holder& operator[](HolderId id) const { return holders_[id]; }
  uint32_t holderCount() const { return holders_.size(); }
  /// The holder that is this value, or this place in a slot; none if there is no such.
  HolderId find(const Operand& operand) const;

  /// Those that are read after a call that `mayCollect`, and that it does not write.
  std::span<const HolderId> liveAcross(const Instruction& call) const;
  std::span<const HolderId> liveOut(BlockId block) const { return liveOut_[block]; }
  std::span<const HolderId> liveAtEntry() const { return liveAtEntry_; }

 private:
  bool add(const Operand& place, bool isDerived);
  bool propagate(const Instruction& instruction);
  bool derives(const Instruction& instruction) const;
  void visit(const Instruction& instruction, auto read, auto write) const;
  void findLiveOut();
  void findLiveAcross(BlockId block);

  const Function& function_;
  IdVector<HolderId, Holder> holders_;
  IdVector<ValueId, HolderId> values_;
  std::map<std::pair<uint32_t, int64_t>, HolderId> words_;  ///< By slot and offset.
  IdVector<BlockId, std::vector<HolderId>> liveOut_;
  std::vector<HolderId> liveAtEntry_;
  std::unordered_map<const Instruction*, std::vector<HolderId>> liveAcross_;
};

}  // namespace minicc
