// What the allocators add to a function: moves, spills and reloads, and the slots for them. The
// rewriter also counts these, and keeps the reason for each spill.
#pragma once

#include <optional>
#include <vector>

#include "passes/pass.h"
#include "passes/regalloc/rewrite/reasons.h"

namespace minicc::regalloc {

/// Where a value that needs its slot is stored to it.
enum class StorePolicy : uint8_t {
  AtDefinition,
  AtEviction,  ///< Wherever it leaves its register before it has been stored.
  Cheaper,     ///< Whichever of the two runs less often, for each value.
};

class Rewriter {
 public:
  Rewriter(Function& function, PassContext& context, const RegisterPool& pool,
           GlobalAssignment* global, StorePolicy policy);

  Function& function;
  PassContext& context;
  const RegisterPool& pool;
  /// Null if every value is to be in memory between blocks, and liveness is not known.
  GlobalAssignment* const global;
  const StorePolicy policy;

  // Operands that say where a value is.

  Operand inRegister(ValueId value, Register reg) const {
    Operand operand = Operand::ofValue(value, function.typeOf(value));
    operand.reg = reg;
    return operand;
  }
  /// For writing. Without `global`, this keeps the slot from being shared.
  Operand inSlot(ValueId value);
  /// Where to get a value that is in no register: its slot, or the constant that it is. Without
  /// `global`, the slot is shared only if each read gives its point in the block of the definition.
  Operand inMemory(ValueId value, Point point = kNoPoint);
  void noteDefinition(ValueId value, Point point) { values_[value].definedAt = point; }
  /// `named` in the index-th of the slots that any parallel move may use for a moment.
  Operand inTemporary(const Operand& named, uint32_t index);
  bool shareSlot(ValueId first, ValueId second) const;
  /// Slots have numbers below this until finish() replaces them with the function's.
  uint32_t slotCount() const { return slots_.size(); }

  // New code.

  /// A copy, spill or reload, as the operands require. Returns null if nothing is needed.
  Instruction* move(const Operand& to, const Operand& from, Instruction& before);
  Instruction& insert(Opcode opcode, Type type, std::span<const Operand> defs,
                      std::span<const Operand> uses, Instruction& before);
  /// Makes `use` read its value from memory, if the instruction can. Returns whether it does.
  bool fold(Instruction& instruction, Operand& use, Point point = kNoPoint);
  /// Turns a copy within one register into a rename.
  void simplifyCopy(Instruction& instruction) {
    if (instruction.opcode == Opcode::Copy) renameIfIdentity(instruction);
  }
  /// Erases the instruction when the allocation is finished; until then it defines its value.
  void discard(Instruction& instruction) { discarded_.push_back(&instruction); }

  // Stores.

  /// Stores a value that is about to leave `reg`, unless it turns out to be stored at its
  /// definition.
  void store(ValueId value, Register reg, Instruction& before);
  /// Announces a store of that kind, which the caller will add to an edge.
  void expectStore(ValueId value, float frequency) { values_[value].storeCost += frequency; }
  /// The answer is final once all stores have been made or announced.
  bool isStoredAtDefinition(ValueId value) const;

  // Explanations.

  void explain(ValueId value, Cause cause, const Instruction& at, Register reg) {
    if (reasons_) [[unlikely]]
      trace(at, value, " leaves ", reg, ": ", reasons_->noteEviction(value, cause, at, reg));
  }
  /// `at` has to read the value from memory, for want of a register.
  void explainShortage(ValueId value, const Instruction& at) {
    if (reasons_) [[unlikely]]
      reasons_->noteEviction(value, Cause::Pressure, at, Register::None);
  }
  template <class... Parts>
  void trace(const Instruction& at, const Parts&... parts) {
    if (context.options.traceAllocation) [[unlikely]]
      context.remarks.done(at, function.info(at).name, ": ", parts...);
  }
  [[noreturn]] void refuseForLackOfRegisters(const Instruction& instruction, Type type) const;

  /// Places the stores at definitions, shares slots and reports.
  void finish();

 private:
  static constexpr uint32_t kNoSlot = UINT32_MAX;
  struct ValueState {
    uint32_t slot = kNoSlot;
    Point definedAt = 0;
    Point lastRead = 0;
    float storeCost = 0;
  };
  struct SpillSlot {
    Interval extent;
    uint32_t size;
  };

  uint32_t slotOf(ValueId value);
  void renameIfIdentity(Instruction& copy);
  void storeAtDefinition(ValueId value);
  void shareSlots();
  void reportCounts();

  IdVector<ValueId, ValueState> values_;
  IdVector<WebId, uint32_t> webSlots_;
  std::vector<SpillSlot> slots_;
  std::vector<uint32_t> temporaries_;
  std::vector<Operand*> slotOperands_;
  std::vector<ValueId> readValues_;  ///< Those that are read from their slots.
  std::vector<Instruction*> evictionStores_;
  std::vector<Instruction*> discarded_;
  std::optional<SpillReasons> reasons_;  ///< Only if someone will read them.
  struct {
    uint32_t spills = 0, reloads = 0, folded = 0, copies = 0, constants = 0;
  } counts_;
};

}  // namespace minicc::regalloc
