// The bottom-up allocator walks each block from its end to its start. It meets a value's last use
// first, so it learns what is live as it goes, and knows where a value is wanted before it is made.
//
//     %a = load [p]          rax:%a = load [p]        4. the definition; a reload was seen, so
//                            $0:%a = spill rax:%a        it is stored here
//     call f                 call f                   3. displaces %a, which is reloaded after it
//                            rdi:%a = reload $0:%a
//     %b = neg %a            rdi:%b = neg rdi:%a      2. frees rdi, and the tie gives it to %a
//     call g, %b             call g, rdi:%b           1. the last use puts %b in rdi
//
// Whatever is still in a register at the start of a block is reloaded there, so values cross from
// block to block in their slots. That is the whole algorithm, and it needs no analysis. Hints, if
// there are any, keep some values in registers across blocks. Linear in the size of the function.

#include <algorithm>

#include "passes/regalloc/local.h"
#include "passes/regalloc/rewrite/parallel_move.h"

namespace minicc::regalloc {

namespace {

class BottomUp {
 public:
  BottomUp(Rewriter& rewriter, BlockStates& states, Hints* hints)
      : rewriter_(rewriter),
        function_(rewriter.function),
        pool_(rewriter.pool),
        hints_(hints),
        states_(states),
        mover_(rewriter),
        file_(function_),
        point_(kPointsPerInstruction * (function_.instructionCount() + 1)) {}

  void allocateBlock(BlockId id) {
    const Block& block = function_.block(id);
    block_ = id;
    if (hints_) point_ = hints_->enterAtEnd(id, file_);
    takePhiOperands(block);
    exit_.clear();
    for (Register reg : file_.occupied()) {
      exit_.push_back({file_.holder(reg), reg, true});
      soleUses_[indexOf(reg)] = {};
    }

    for (Instruction& instruction : block.reversed()) {
      if (instruction.isPhi()) break;
      point_ -= kPointsPerInstruction;
      allocate(instruction);
    }
    leave(block);
  }

 private:
  /// A value that the code below the current instruction expects in `expected`, but that the
  /// instruction leaves in `actual`, or in no register.
  struct Repair {
    ValueId value;
    Register expected;
    Register actual;
  };
  /// The only use so far of the value in a register. If it can read memory, no reload is needed.
  struct SoleUse {
    Instruction* instruction = nullptr;
    Operand* operand = nullptr;
    Point point = 0;
  };

  // The ends of a block.

  /// What this block computes for a phi goes to it in a register, not through a slot of its own.
  void takePhiOperands(const Block& block) {
    for (Edge edge : block.successors) {
      for (const Instruction& phi : function_.block(edge.block).phis()) {
        const Operand& source = phi.use(edge.index);
        if (!readsValue(source) || file_.find(source.value()) != Register::None) continue;
        Register wanted = phi.def().reg;
        bool sharesSlot = rewriter_.shareSlot(phi.def().value(), source.value());
        RegisterSet free = freeFor(source.type) - function_.target().calleeSaved;
        if (function_.definition(source)->block != block_ || free.empty() ||
            (wanted == Register::None && sharesSlot)) {
          continue;
        }
        put(source.value(), choose(source.value(), free, wanted));
      }
    }
  }

  void leave(const Block& block) {
    moves_.clear();
    for (Register reg : file_.occupied()) {
      ValueId value = file_.release(reg);
      Instruction& definition = *function_.definition(value);
      bool isPhi = definition.isPhi() && definition.block == block_;
      Register entry = hints_ ? hints_->registerAtEntry(value) : isPhi ? reg : Register::None;
      if (isPhi) {
        definition.def().reg = entry;
      } else if (entry != Register::None) {
        states_.add({value, entry, true});
      }
      if (entry == reg || (entry == Register::None && foldSoleUse(reg))) continue;
      addMove({value, reg, entry});
    }
    states_.closeEntry(block_);
    if (!moves_.empty()) mover_.emit(moves_, *block.firstNonPhi());
  }

  /// Nothing can follow a terminator, so what it displaces is left for the edges to repair.
  void recordExit() {
    for (HeldValue held : exit_) {
      auto repair = std::ranges::find(repairs_, held.value, &Repair::value);
      if (repair != repairs_.end()) held.reg = repair->actual;
      if (held.reg != Register::None) states_.add(held);
    }
    states_.closeExit(block_);
  }

  // One instruction.

  void allocate(Instruction& instruction) {
    current_ = &instruction;
    if (instruction.opcode == Opcode::Copy && !instruction.use(0).isValue() &&
        file_.find(instruction.def().value()) == Register::None) {
      return rewriter_.discard(instruction);  // each use makes the constant for itself
    }
    Constraints constraints = constraintsOf(function_, instruction);
    locked_ = constraints.all();
    if (!locked_.empty()) makeWay(constraints);
    placeDefs(constraints);
    placeUses(constraints);
    rewriter_.simplifyCopy(instruction);
    locked_ = {};

    if (!instruction.next) {
      recordExit();
    } else if (!repairs_.empty()) {
      moves_.clear();
      for (const Repair& repair : repairs_) addMove(repair);
      mover_.emit(moves_, *instruction.next);
    }
    repairs_.clear();
  }

  /// Gets the values that outlive the instruction out of the registers that it needs.
  void makeWay(const Constraints& constraints) {
    RegisterSet inTheWay = constraints.all() & file_.occupied();
    for (const Operand& def : current_->defs()) {
      Register reg = file_.find(def.value());
      if (reg != Register::None) inTheWay.erase(reg);
    }
    for (const Operand& use : current_->uses()) {
      bool isInPlace = use.is(OperandFlag::Fixed) && file_.find(use.value()) == use.reg;
      if (isInPlace && !constraints.destroyed().contains(use.reg)) inTheWay.erase(use.reg);
    }
    for (Register reg : inTheWay) {
      displace(reg, constraints.clobbers.contains(reg) ? Cause::Clobbered : Cause::Fixed);
    }
  }

  void placeDefs(const Constraints& constraints) {
    RegisterSet written;
    bool areAllPlaced = true;
    for (Operand& def : current_->defs()) {
      Register expected = file_.find(def.value());
      rewriter_.noteDefinition(def.value(), point_);
      if (expected == Register::None) {
        def.flags.set(OperandFlag::Last);
      } else {
        file_.release(expected);
        bool isUsable = !closedTo(def, constraints).contains(expected);
        if (!def.is(OperandFlag::Fixed) && isUsable) def.reg = expected;
        if (def.reg != expected) repairs_.push_back({def.value(), expected, def.reg});
      }
      areAllPlaced &= def.reg != Register::None;
      if (def.reg != Register::None) written.insert(def.reg);
    }
    if (areAllPlaced) return;

    for (Operand& def : current_->defs()) {
      if (def.reg != Register::None) continue;
      locked_ = written | closedTo(def, constraints);
      def.reg = obtain(def.value(), def.type, Register::None);
      written.insert(def.reg);
      auto repair = std::ranges::find(repairs_, def.value(), &Repair::value);
      if (repair != repairs_.end()) repair->actual = def.reg;
    }
  }

  static RegisterSet closedTo(const Operand& def, const Constraints& constraints) {
    RegisterSet closed = constraints.fixedDefs | constraints.closedToUses;
    bool overlapsUses = def.is({OperandFlag::Tied, OperandFlag::EarlyClobber});
    return overlapsUses ? closed | constraints.fixedUses : closed;
  }

  void placeUses(const Constraints& constraints) {
    RegisterSet closed = constraints.closedToUses;
    locked_ = constraints.fixedUses;
    for (const Operand& def : current_->defs()) {
      if (def.is(OperandFlag::EarlyClobber)) closed.insert(def.reg);
      if (!def.is(OperandFlag::Tied)) continue;
      if (canCommute(function_, *current_)) commuteIfBetter(def.reg);
      tiedPartner(*current_, def).reg = def.reg;
      locked_.insert(def.reg);
    }
    bool hasBoundUses = !locked_.empty();
    locked_ |= closed;

    // A bound use is one whose register is now settled, because it is fixed or tied.
    bool hasNewValues = false;
    for (Operand& use : current_->uses()) {
      if (!use.isValue()) continue;
      Register reg = file_.find(use.value());
      if (reg != Register::None) soleUses_[indexOf(reg)] = {};
      if (isBound(use)) {
        // A register that is written early may hold only the operand that is tied to it.
        bool isOpen = !closed.contains(use.reg) || (use.is(OperandFlag::Tied) && isSoleRead(use));
        if (reg == Register::None && isOpen) adoptRegister(use);
      } else if (reg != Register::None) {
        locked_.insert(use.reg = reg);
      } else {
        hasNewValues = true;
      }
    }
    for (Operand& use : hasNewValues ? current_->uses() : std::span<Operand>()) {
      if (use.isValue() && use.reg == Register::None) placeFreeUse(use);
    }
    for (Operand& use : hasBoundUses ? current_->uses() : std::span<Operand>()) {
      if (readsValue(use) && isBound(use) && file_.find(use.value()) != use.reg) copyInto(use);
    }
  }

  bool isSoleRead(const Operand& use) const {
    auto isSame = [&](const Operand& other) { return other.isValue() && other.id == use.id; };
    return std::ranges::count_if(current_->uses(), isSame) == 1;
  }

  static bool isBound(const Operand& use) {
    return use.is({OperandFlag::Fixed, OperandFlag::Tied});
  }

  /// The operand that is overwritten should be one that dies, and at best one hinted to `result`.
  void commuteIfBetter(Register result) {
    auto merit = [&](const Operand& use) {
      if (file_.find(use.value()) != Register::None) return 0;
      return hintFor(use.value()) == result ? 2 : 1;
    };
    if (merit(current_->use(1)) > merit(current_->use(0))) commute(*current_);
  }

  /// Lets a value that dies here live in the register of its bound use, unless it has a better.
  void adoptRegister(Operand& use) {
    if (use.is(OperandFlag::Undef) || file_.occupied().contains(use.reg)) return;
    if (!pool_.all().contains(use.reg) || isIn(hintFor(use.value()), freeFor(use.type))) return;
    put(use.value(), use.reg);
    use.flags.set(OperandFlag::Last);
  }

  void placeFreeUse(Operand& use) {
    use.reg = file_.find(use.value());
    if (use.reg != Register::None) {
      soleUses_[indexOf(use.reg)] = {};
      return;
    }
    if (freeFor(use.type).empty() && readsValue(use)) {
      ValueId value = use.value();
      if (rewriter_.fold(*current_, use, readAt(use))) {
        return rewriter_.explainShortage(value, *current_);
      }
    }
    bool isFirst = &use == current_->uses().data() && current_->defCount != 0;
    use.reg = obtain(use.value(), use.type, isFirst ? current_->def().reg : Register::None);
    locked_.insert(use.reg);
    if (use.is(OperandFlag::Undef)) return;
    put(use.value(), use.reg);
    use.flags.set(OperandFlag::Last);
    soleUses_[indexOf(use.reg)] = {current_, &use, readAt(use)};
  }

  void copyInto(Operand& use) {
    ValueId value = use.value();
    RegisterSet free = freeFor(use.type);
    if (file_.find(value) == Register::None && !free.empty()) {
      put(value, choose(value, free, Register::None));
    }
    Register reg = file_.find(value);
    if (reg != Register::None) soleUses_[indexOf(reg)] = {};
    if (reg == Register::None) rewriter_.explainShortage(value, *current_);
    Operand from = reg == Register::None ? rewriter_.inMemory(value, readAt(use))
                                         : rewriter_.inRegister(value, reg);
    rewriter_.move(rewriter_.inRegister(value, use.reg), from, *current_);
    use.flags.set(OperandFlag::Last);
  }

  // Registers.

  RegisterSet freeFor(Type type) const { return pool_.of(type) - file_.occupied() - locked_; }
  Register hintFor(ValueId value) const {
    return hints_ ? hints_->registerOf(value) : Register::None;
  }

  void put(ValueId value, Register reg) {
    file_.put(value, reg);
    soleUses_[indexOf(reg)] = {};
    if (current_) rewriter_.trace(*current_, value, " is in ", reg, " above here");
  }

  Register choose(ValueId value, RegisterSet free, Register hint) {
    if (hints_) return hints_->chooseAbove(point_, value, free, hint);
    // At the least, a call's result or a parameter can stay where it is defined.
    for (const Operand& def : function_.definition(value)->defs()) {
      if (def.value() == value && isIn(def.reg, free)) return def.reg;
    }
    return isIn(hint, free) ? hint : pool_.cheapest(free);
  }

  /// A register that is not locked, made free if need be.
  Register obtain(ValueId value, Type type, Register hint) {
    RegisterSet free = freeFor(type);
    if (free.empty()) {
      RegisterSet candidates = pool_.of(type) - locked_;
      if (candidates.empty()) rewriter_.refuseForLackOfRegisters(*current_, type);
      Register victim = chooseVictim(candidates);
      evict(victim, Cause::Pressure);
      return victim;
    }
    return function_.definition(value) ? choose(value, free, hint) : pool_.cheapest(free);
  }

  /// Best is a value that would be reloaded anyway, or rematerialized; then the one idle for
  /// longest.
  Register chooseVictim(RegisterSet candidates) const {
    RegisterSet idle = file_.idleLongest(candidates, current_, &Instruction::previous);
    for (Register reg : idle) {
      ValueId value = file_.holder(reg);
      bool comesFromMemory = hintFor(value) == Register::None && !isDefinedHere(value);
      if (comesFromMemory || constantOf(function_, value)) return reg;
    }
    return idle.first();
  }

  /// Finds the value in `reg` another register for the code above, if there is a good one.
  void displace(Register reg, Cause cause) {
    ValueId value = file_.holder(reg);
    RegisterSet free = freeFor(function_.typeOf(value));
    free =
        hints_ ? hints_->worthMovingTo(point_, value, free) : free - function_.target().calleeSaved;
    if (free.empty() || constantOf(function_, value)) return evict(reg, cause);
    Register other = choose(file_.release(reg), free, Register::None);
    put(value, other);
    repairs_.push_back({value, reg, other});
  }

  void evict(Register reg, Cause cause) {
    ValueId value = file_.release(reg);
    rewriter_.explain(value, cause, *current_, reg);
    auto repair = std::ranges::find(repairs_, value, &Repair::value);
    if (repair != repairs_.end()) {
      repair->actual = Register::None;
    } else if (!foldSoleUse(reg)) {
      repairs_.push_back({value, reg, Register::None});
    }
  }

  bool foldSoleUse(Register reg) {
    SoleUse use = std::exchange(soleUses_[indexOf(reg)], {});
    return use.instruction && rewriter_.fold(*use.instruction, *use.operand, use.point);
  }

  bool isDefinedHere(ValueId value) const { return function_.definition(value)->block == block_; }
  Point readAt(ValueId value) const { return isDefinedHere(value) ? point_ : kNoPoint; }
  Point readAt(const Operand& use) const { return readAt(use.value()); }

  void addMove(const Repair& repair) {
    ValueId value = repair.value;
    moves_.push_back({rewriter_.inRegister(value, repair.expected),
                      repair.actual == Register::None
                          ? rewriter_.inMemory(value, readAt(value))
                          : rewriter_.inRegister(value, repair.actual)});
  }

  Rewriter& rewriter_;
  Function& function_;
  const RegisterPool& pool_;
  Hints* hints_;
  BlockStates& states_;
  ParallelMover mover_;
  RegisterFile file_;

  BlockId block_;
  Instruction* current_ = nullptr;
  Point point_;
  /// Registers that the current instruction needs.
  RegisterSet locked_;
  std::array<SoleUse, kMaxRegisters> soleUses_;
  std::vector<Repair> repairs_;
  std::vector<HeldValue> exit_;
  std::vector<Move> moves_;
};

}  // namespace

void allocateBottomUp(Rewriter& rewriter, BlockStates& states, Hints* hints) {
  Function& function = rewriter.function;
  BottomUp allocator(rewriter, states, hints);
  for (BlockId block = function.lastBlock(); block; block = function.block(block).previous) {
    allocator.allocateBlock(block);
  }
}

}  // namespace minicc::regalloc
