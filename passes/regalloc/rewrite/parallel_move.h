#pragma once

#include <array>
#include <vector>

#include "passes/regalloc/rewrite/rewriter.h"

namespace minicc::regalloc {

/// `to` is in a register or a slot. `from` is the same value in either, or its constant.
struct Move {
  Operand to;
  Operand from;

  bool isIdle() const { return from.isValue() && to.reg == from.reg && to.number == from.number; }
};

/// Turns moves that happen at once into instructions that run in turn.
class ParallelMover {
 public:
  explicit ParallelMover(Rewriter& rewriter) : rewriter_(rewriter) {}

  /// No two moves write the same place. If any writes a slot, every register that is in use must
  /// be among them, as an idle move if need be: the others serve as scratch. Otherwise only those
  /// of `spare` that no move names do.
  void emit(std::span<const Move> moves, Instruction& before, RegisterSet spare = {});

 private:
  static constexpr uint32_t kNone = UINT32_MAX;
  /// A register or a slot.
  struct Place {
    uint32_t readers = 0;
    uint32_t writer = kNone;
  };

  Place& placeOf(const Operand& operand);
  void add(const Move& move);
  void markReady(uint32_t index);
  void perform(uint32_t index);
  void retire(uint32_t index);
  void dropReader(const Operand& source);
  Register findScratch(Type type);
  void setAside(Operand source);
  void breakCycle(uint32_t index);
  void detour(uint32_t index, const Operand& via);
  void swap(uint32_t index, uint32_t reader);

  Rewriter& rewriter_;
  Instruction* before_ = nullptr;
  std::vector<Move> moves_;  ///< A move that is done has no destination.
  std::vector<Place> places_;
  std::vector<uint32_t> readyForSlots_;
  std::vector<uint32_t> readyForRegisters_;
  RegisterSet spare_;
  RegisterSet settled_;  ///< Registers that hold their final contents.
  std::array<Operand, kMaxRegisters> contents_;
  uint32_t temporaryCount_ = 0;
};

}  // namespace minicc::regalloc
