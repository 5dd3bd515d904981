// The top-down allocator goes through each block in the order of execution. A register is dirty if
// its value is nowhere else, and clean if the slot has it too; evicting a clean one costs no store.
//
//     %a = load [p]          rax:%a = load [p]        1. a definition makes rax dirty
//                            $0:%a = spill rax:%a     2. the call evicts %a
//     call f                 call f
//                            rdi:%a = reload $0:%a    3. a use finds it in no register
//     %b = neg %a            rdi:%b = neg rdi:%a      4. the last use frees rdi for the result
//
// Values cross from block to block in their slots, but for those that global assignment has placed.
// Linear in the size of the function and of the live sets.

#include <algorithm>

#include "passes/regalloc/local.h"
#include "passes/regalloc/rewrite/parallel_move.h"

namespace minicc::regalloc {

namespace {

class TopDown {
 public:
  TopDown(Rewriter& rewriter, BlockStates& states, Eviction eviction)
      : rewriter_(rewriter),
        function_(rewriter.function),
        pool_(rewriter.pool),
        global_(*rewriter.global),
        states_(states),
        eviction_(eviction),
        mover_(rewriter),
        file_(function_) {}

  void allocateBlock(BlockId id) {
    block_ = id;
    global_.enter(id);
    point_ = global_.intervals.pointsOf(id).start;
    const Block& block = function_.block(id);
    current_ = block.firstNonPhi();
    enter(block);
    ++point_;
    for (Instruction& instruction : Forwards(current_, nullptr)) {
      allocate(instruction);
      point_ += kPointsPerInstruction;
    }
    leave();
  }

 private:
  // The ends of a block.

  bool isAllocated(BlockId block) const {
    return global_.loops.position(block) < global_.loops.position(block_);
  }

  void enter(const Block& block) {
    std::span<const Segment> segments = global_.intervals.segmentsOf(block_);
    for (const Segment& segment : segments) {
      if (segment.entersInRegister) file_.put(segment.value, segment.reg);
    }
    dirty_ = {};
    for (Edge edge : block.predecessors) {
      for (HeldValue held :
           isAllocated(edge.block) ? states_.exit(edge.block) : std::span<const HeldValue>()) {
        Register reg = file_.find(held.value);
        if (reg != Register::None && !held.isClean) dirty_.insert(reg);
      }
    }

    for (const Segment& segment : segments) {
      if (segment.isPhi()) {
        if (segment.entersInRegister) dirty_.insert(segment.reg);
      } else if (Register reg = file_.find(segment.value); reg != Register::None) {
        states_.add({segment.value, reg, !dirty_.contains(reg)});
      }
    }
    states_.closeEntry(block_);
    for (const Instruction& phi : block.phis()) {
      const Segment& segment = global_.intervals.segmentOf(phi.def().value());
      if (segment.entersInRegister && !segment.isLiveOut && segment.useCount == 0)
        file_.release(segment.reg);
    }
  }

  void leave() {
    for (Register reg : file_.occupied()) {
      if (!global_.intervals.segmentOf(file_.holder(reg)).exitsInRegister) makeClean(reg);
      states_.add({file_.release(reg), reg, !dirty_.contains(reg)});
    }
    states_.closeExit(block_);
  }

  // One instruction.

  void allocate(Instruction& instruction) {
    current_ = &instruction;
    if (instruction.opcode == Opcode::Copy && isBetterRematerialized(instruction)) {
      return rewriter_.discard(instruction);
    }
    constraints_ = constraintsOf(function_, instruction);
    if (!constraints_.all().empty()) makeWay();
    if (canCommute(function_, instruction)) commuteIfBetter();
    placeUses();
    placeEarlyDefs();
    releaseUses();
    placeDefs();
    rewriter_.simplifyCopy(instruction);
    locked_ = {};
    if (!constraints_.fixedDefs.empty() && instruction.next) moveResults();
  }

  bool isBetterRematerialized(const Instruction& copy) const {
    ValueId value = copy.def().value();
    if (copy.use(0).isValue()) return false;
    if (!global_.intervals.isLocal(value)) return global_.registerOf(value) == Register::None;
    const TwoAddressChain& chain = global_.intervals.chainOf(value);
    return chain.fixedUse != Register::None && chain.live == global_.intervals.intervalOf(value);
  }

  /// Moves the fixed uses into their registers, and other values out of the instruction's way.
  void makeWay() {
    moves_.clear();
    RegisterSet filled;
    RegisterSet inTheWay = constraints_.all() & file_.occupied();
    for (const Operand& use : current_->uses()) {
      if (!use.is(OperandFlag::Fixed) || !readsValue(use) || filled.contains(use.reg)) continue;
      filled.insert(use.reg);
      if (file_.find(use.value()) != use.reg) {
        moves_.push_back({rewriter_.inRegister(use.value(), use.reg), locate(use.value())});
      } else if (!constraints_.destroyed().contains(use.reg) ||
                 (dies(use.value()) && !constraints_.closedToUses.contains(use.reg))) {
        inTheWay.erase(use.reg);
      }
    }

    locked_ = constraints_.all();
    for (Register reg : inTheWay) {
      ValueId value = file_.holder(reg);
      bool isOverwritten = (constraints_.fixedUses | constraints_.closedToUses).contains(reg);
      if (!dies(value) || (isOverwritten && hasFreeUse(value))) {
        displace(reg);
      } else if (isOverwritten) {
        file_.release(reg);
      }
    }
    mover_.emit(moves_, *current_);
  }

  bool hasFreeUse(ValueId value) const {
    return std::ranges::any_of(current_->uses(), [&](const Operand& use) {
      return readsValue(use) && use.value() == value && !use.is(OperandFlag::Fixed);
    });
  }

  /// The operand that is overwritten should be one that dies, best in the register that the result
  /// wants; failing that, one that has to be loaded anyway.
  void commuteIfBetter() {
    auto merit = [&](const Operand& use) {
      Register reg = file_.find(use.value());
      if (reg == Register::None) return 1;
      if (!dies(use.value())) return 0;
      return reg == global_.destinationOf(current_->def().value()) ? 3 : 2;
    };
    if (merit(current_->use(1)) > merit(current_->use(0))) commute(*current_);
  }

  /// Places the uses that are neither fixed nor tied.
  void placeUses() {
    locked_ = constraints_.fixedUses | constraints_.closedToUses;
    bool areAllPlaced = true;
    for (Operand& use : current_->uses()) {
      if (!use.isValue() || use.is({OperandFlag::Fixed, OperandFlag::Tied})) continue;
      if (readsValue(use)) use.reg = file_.find(use.value());
      if (use.reg != Register::None) locked_.insert(use.reg);
      areAllPlaced &= use.reg != Register::None;
    }
    for (Operand& use : areAllPlaced ? std::span<Operand>() : current_->uses()) {
      if (!use.isValue() || use.reg != Register::None || use.is(OperandFlag::Tied)) continue;
      if (use.is(OperandFlag::Undef)) {
        use.reg = freeFor(use.type).empty() ? evictOne(use.type, point_ - 1)
                                            : pool_.cheapest(freeFor(use.type));
      } else if (file_.find(use.value()) != Register::None) {
        use.reg = file_.find(use.value());
      } else if (!isWorthLoading(use) && rewriter_.fold(*current_, use)) {
        continue;
      } else {
        use.reg = load(use.value());
      }
      locked_.insert(use.reg);
    }
  }

  /// Whether a value in memory will be wanted again, and there is a register to keep it in.
  bool isWorthLoading(const Operand& use) const {
    Interval points{point_ - 1, neededUntil(use.value())};
    if (points.end <= point_) return false;
    RegisterSet free = freeFor(use.type);
    return isIn(global_.registerOf(use.value()), free) ||
           !global_.undisturbed(free - global_.unsaved, points).empty();
  }

  Register load(ValueId value) {
    Register reg = obtain(value, {point_ - 1, neededUntil(value)}, Register::None);
    rewriter_.move(rewriter_.inRegister(value, reg), rewriter_.inMemory(value), *current_);
    put(value, reg, false);
    return reg;
  }

  /// Places the definitions that must keep clear of the uses: tied ones, and early clobbers.
  void placeEarlyDefs() {
    for (Operand& def : current_->defs()) {
      if (def.is(OperandFlag::Fixed) || !def.is({OperandFlag::Tied, OperandFlag::EarlyClobber}))
        continue;
      locked_ |= constraints_.fixedDefs;
      if (def.is(OperandFlag::Tied)) {
        placeTiedPair(def, tiedPartner(*current_, def));
      } else {
        def.reg = obtain(def.value(), intervalOf(def), Register::None);
      }
      locked_.insert(def.reg);
      written_.insert(def.reg);
    }
  }

  void placeTiedPair(Operand& def, Operand& use) {
    if (use.is(OperandFlag::Undef)) {
      use.reg = def.reg = obtain(def.value(), intervalOf(def), Register::None);
      return;
    }
    ValueId value = use.value();
    Register source = file_.find(value);
    // It may overwrite a register that it reads as another operand too, unless it writes early.
    RegisterSet closed =
        def.is(OperandFlag::EarlyClobber) ? locked_ : written_ | constraints_.all();
    bool canOverwrite = source != Register::None && !closed.contains(source);
    RegisterSet free = freeFor(def.type);
    if (canOverwrite && dies(value) && !isIn(global_.registerOf(def.value()), free)) {
      use.reg = def.reg = source;
      return;
    }
    if (canOverwrite && (pool_.of(def.type) - locked_).empty()) locked_.erase(source);
    if (source == Register::None && isIn(global_.registerOf(value), free) && isWorthLoading(use)) {
      source = load(value);
    }

    use.reg = def.reg = obtain(def.value(), intervalOf(def), Register::None);
    if (def.reg != source)
      rewriter_.move(rewriter_.inRegister(value, def.reg), locate(value), *current_);
  }

  void releaseUses() {
    for (Operand& use : current_->uses()) {
      if (!readsValue(use) || !dies(use.value())) continue;
      if (use.reg != Register::None) use.flags.set(OperandFlag::Last);
      if (file_.find(use.value()) != Register::None) file_.release(file_.find(use.value()));
    }
    // What is left here was loaded for this instruction, so its slot has it.
    for (Register reg : constraints_.destroyed() & file_.occupied()) file_.release(reg);
  }

  void placeDefs() {
    locked_ = std::exchange(written_, {}) | constraints_.fixedDefs | constraints_.closedToUses;
    for (Operand& def : current_->defs()) {
      if (def.reg == Register::None) {
        bool hasUse = current_->useCount() != 0 && current_->use(0).isValue();
        def.reg =
            obtain(def.value(), intervalOf(def), hasUse ? current_->use(0).reg : Register::None);
        locked_.insert(def.reg);
      }
      if (global_.intervals.endOf(def.value()) <= point_ + 1) {
        def.flags.set(OperandFlag::Last);
        continue;
      }
      if (!current_->next) refuseInstruction(function_, *current_, "its result outlives its block");
      put(def.value(), def.reg, !constantOf(function_, def.value()));
    }
  }

  /// Takes results out of their fixed registers if they are assigned others, or may not stay.
  void moveResults() {
    moves_.clear();
    Instruction& instruction = *std::exchange(current_, current_->next);
    for (bool hasMoved = true; std::exchange(hasMoved, false);) {
      for (const Operand& def : instruction.defs()) {
        Register assigned = global_.registerOf(def.value());
        if (file_.find(def.value()) != def.reg || !isIn(assigned, freeFor(def.type))) continue;
        relocate(def.reg, assigned);
        hasMoved = true;
      }
    }
    for (Register reg : file_.occupied() - pool_.all()) {
      RegisterSet free = freeFor(function_.typeOf(file_.holder(reg)));
      if (free.empty()) {
        evict(reg, Cause::Pressure);
      } else {
        relocate(reg, pool_.cheapest(free));
      }
    }
    mover_.emit(moves_, *current_);
  }

  // Values.

  bool dies(ValueId value) const { return global_.intervals.endOf(value) == point_; }
  Interval intervalOf(const Operand& def) const {
    return {point_ + 1, std::max(neededUntil(def.value()), point_ + 2)};
  }
  /// The point after which a value may as well be in memory.
  Point neededUntil(ValueId value) const {
    if (global_.intervals.isLocal(value)) return global_.intervals.endOf(value);
    const Segment& segment = global_.intervals.segmentOf(value);
    return segment.exitsInRegister ? segment.live.end : segment.lastUse;
  }
  Operand locate(ValueId value) {
    Register reg = file_.find(value);
    return reg == Register::None ? rewriter_.inMemory(value) : rewriter_.inRegister(value, reg);
  }

  // Registers.

  RegisterSet freeFor(Type type) const { return pool_.of(type) - file_.occupied() - locked_; }

  void put(ValueId value, Register reg, bool isDirty) {
    file_.put(value, reg);
    dirty_ = isDirty ? dirty_ | reg : dirty_ - reg;
    rewriter_.trace(*current_, value, " is in ", reg, isDirty ? ", dirty" : ", clean");
  }

  /// Registers whose values are live from `point` on only for the sake of later blocks.
  RegisterSet dormant(RegisterSet candidates, Point point) const {
    RegisterSet found;
    for (Register reg : (candidates & file_.occupied()) - locked_) {
      ValueId value = file_.holder(reg);
      if (neededUntil(value) < point && !dies(value)) found.insert(reg);
    }
    return found;
  }

  /// A register that is not locked, made free if need be, for `value` to keep during `points`.
  Register obtain(ValueId value, Interval points, Register hint) {
    Type type = function_.typeOf(value);
    Register wanted = global_.destinationOf(value);
    if (isIn(wanted, file_.occupied()) && !dormant(wanted, points.start).empty())
      evict(wanted, Cause::Pressure);
    RegisterSet free = freeFor(type);
    if (isIn(global_.registerOf(value), free)) return global_.registerOf(value);

    RegisterSet candidates = global_.undisturbed(free, points);
    if ((candidates - global_.unsaved).empty()) {
      RegisterSet sleepers = global_.undisturbed(dormant(pool_.of(type), points.start), points);
      if (!sleepers.empty()) return evict(preferClean(sleepers).first(), Cause::Pressure);
      if (free.empty()) return evictOne(type, points.start);
      if (candidates.empty()) candidates = global_.leastDisturbed(free, points);
    }
    return global_.choose(value, candidates, hint);
  }

  RegisterSet preferClean(RegisterSet candidates) const {
    return (candidates - dirty_).empty() ? candidates : candidates - dirty_;
  }

  Register evictOne(Type type, Point point) {
    RegisterSet candidates = pool_.of(type) - locked_;
    if (candidates.empty()) rewriter_.refuseForLackOfRegisters(*current_, type);
    if (RegisterSet sleepers = dormant(candidates, point); !sleepers.empty()) {
      candidates = sleepers;
    } else if (eviction_ == Eviction::FurthestNextUse) {
      candidates = file_.idleLongest(candidates, point > point_ ? current_->next : current_,
                                     &Instruction::next);
    } else {
      candidates = file_.idleLongest(preferClean(candidates), current_, &Instruction::previous);
    }
    return evict(preferClean(candidates).first(), Cause::Pressure);
  }

  /// Moves a value out of a register that the instruction needs: to another, if there is a good
  /// one.
  void displace(Register reg) {
    ValueId value = file_.holder(reg);
    RegisterSet free = freeFor(function_.typeOf(value));
    Interval points{point_, neededUntil(value)};
    bool isCall = constraints_.clobbers.contains(reg);
    if (isCall && !dirty_.contains(reg)) free -= global_.unsaved;
    if (isCall && !dies(value)) free = global_.undisturbed(free, points);
    bool isWanted = points.end > point_ || hasFreeUse(value);
    if (free.empty() || !isWanted || constantOf(function_, value)) {
      evict(reg, isCall ? Cause::Clobbered : Cause::Fixed);
    } else {
      relocate(reg, global_.choose(value, global_.leastDisturbed(free, points),
                                   global_.registerOf(value)));
    }
  }

  void relocate(Register from, Register to) {
    ValueId value = file_.release(from);
    moves_.push_back({rewriter_.inRegister(value, to), rewriter_.inRegister(value, from)});
    put(value, to, dirty_.contains(from));
  }

  Register evict(Register reg, Cause cause) {
    rewriter_.explain(file_.holder(reg), cause, *current_, reg);
    makeClean(reg);
    file_.release(reg);
    return reg;
  }

  void makeClean(Register reg) {
    if (dirty_.contains(reg)) rewriter_.store(file_.holder(reg), reg, *current_);
    dirty_.erase(reg);
  }

  Rewriter& rewriter_;
  Function& function_;
  const RegisterPool& pool_;
  GlobalAssignment& global_;
  BlockStates& states_;
  Eviction eviction_;
  ParallelMover mover_;
  RegisterFile file_;
  RegisterSet dirty_;

  BlockId block_;
  Instruction* current_ = nullptr;
  Point point_ = 0;
  Constraints constraints_;
  /// Registers that the current instruction needs, and those of them that it writes early.
  RegisterSet locked_;
  RegisterSet written_;
  std::vector<Move> moves_;
};

}  // namespace

void allocateTopDown(Rewriter& rewriter, BlockStates& states, Eviction eviction) {
  TopDown allocator(rewriter, states, eviction);
  for (BlockId block : rewriter.global->intervals.order()) allocator.allocateBlock(block);
}

}  // namespace minicc::regalloc
