// A move is ready when nothing more is to be read from its destination. When none is ready, those
// that are left form cycles, which a swap, a spare register or a temporary slot breaks.
//
//     rax <- rcx                 rdx = copy rax
//     rcx <- rax        =>       rax, rcx = swap rcx, rax
//     rdx <- rax
//
// A move into a slot from anything but a register needs a scratch register. Those moves go first,
// while most registers are still free. Linear in the number of moves.

#include "passes/regalloc/rewrite/parallel_move.h"

namespace minicc::regalloc {

namespace {

bool isInRegister(const Operand& operand) { return operand.reg != Register::None; }

}  // namespace

ParallelMover::Place& ParallelMover::placeOf(const Operand& operand) {
  return places_[isInRegister(operand) ? indexOf(operand.reg) : kMaxRegisters + operand.number];
}

void ParallelMover::emit(std::span<const Move> moves, Instruction& before, RegisterSet spare) {
  if (moves.empty()) return;
  if (moves.size() == 1 && isInRegister(moves[0].to)) {
    rewriter_.move(moves[0].to, moves[0].from, before);
    return;
  }
  before_ = &before;
  settled_ = {};
  temporaryCount_ = 0;
  moves_.clear();
  places_.resize(kMaxRegisters + rewriter_.slotCount());
  spare_ = spare;
  for (const Move& move : moves) {
    add(move);
    for (Register reg : {move.to.reg, move.from.reg}) {
      if (reg != Register::None) spare_.erase(reg);
    }
  }
  for (auto i = uint32_t(moves_.size()); i-- > 0;) {
    if (placeOf(moves_[i].to).readers == 0) markReady(i);
  }

  for (uint32_t first = 0; first < moves_.size();) {
    std::vector<uint32_t>& ready = readyForSlots_.empty() ? readyForRegisters_ : readyForSlots_;
    if (!ready.empty()) {
      uint32_t index = ready.back();
      ready.pop_back();
      perform(index);
    } else if (moves_[first].to) {
      breakCycle(first);
    } else {
      ++first;
    }
  }
}

void ParallelMover::add(const Move& move) {
  if (!move.isIdle()) {
    placeOf(move.to).writer = moves_.size();
    if (move.from.isValue()) ++placeOf(move.from).readers;
    moves_.push_back(move);
  } else if (isInRegister(move.to)) {
    settled_.insert(move.to.reg);
  }
  if (isInRegister(move.from)) contents_[indexOf(move.from.reg)] = move.from;
}

void ParallelMover::markReady(uint32_t index) {
  (isInRegister(moves_[index].to) ? readyForRegisters_ : readyForSlots_).push_back(index);
}

void ParallelMover::perform(uint32_t index) {
  if (!isInRegister(moves_[index].to) && !isInRegister(moves_[index].from)) {
    Register scratch = findScratch(moves_[index].to.type);
    Operand staged = rewriter_.inRegister(moves_[index].to.value(), scratch);
    rewriter_.move(staged, moves_[index].from, *before_);
    rewriter_.move(moves_[index].to, staged.with(OperandFlag::Last), *before_);
  } else {
    rewriter_.move(moves_[index].to, moves_[index].from, *before_);
  }
  retire(index);
  dropReader(moves_[index].from);
}

void ParallelMover::retire(uint32_t index) {
  Operand to = std::exchange(moves_[index].to, {});
  placeOf(to).writer = kNone;
  if (!isInRegister(to) || spare_.contains(to.reg)) return;
  settled_.insert(to.reg);
  contents_[indexOf(to.reg)] = to;
}

void ParallelMover::dropReader(const Operand& source) {
  if (!source.isValue()) return;
  Place& place = placeOf(source);
  if (--place.readers == 0 && place.writer != kNone) markReady(place.writer);
}

Register ParallelMover::findScratch(Type type) {
  RegisterSet free = rewriter_.pool.of(type) - settled_;
  for (Register reg : free) {
    if (places_[indexOf(reg)].readers != 0) free.erase(reg);
  }
  if (!free.empty()) return rewriter_.pool.cheapest(free);
  Register victim = rewriter_.pool.cheapest(rewriter_.pool.of(type));
  setAside(contents_[indexOf(victim)]);
  return victim;
}

/// Stores a register in a temporary slot, from where all that need it will now get it.
void ParallelMover::setAside(Operand source) {
  Operand temporary = rewriter_.inTemporary(source, temporaryCount_++);
  places_.resize(kMaxRegisters + rewriter_.slotCount());
  rewriter_.move(temporary, source, *before_);
  for (uint32_t i = 0; placeOf(source).readers != 0; ++i) {
    if (!moves_[i].to || moves_[i].from.reg != source.reg) continue;
    moves_[i].from = temporary;
    ++placeOf(temporary).readers;
    dropReader(source);
  }
  if (settled_.contains(source.reg)) {
    settled_.erase(source.reg);
    add({source, temporary});
    markReady(moves_.size() - 1);
  }
}

void ParallelMover::breakCycle(uint32_t index) {
  // Each place in the cycle has one writer and one reader. Go round it, looking for a slot.
  uint32_t reader = index;
  while (isInRegister(moves_[reader].from) && placeOf(moves_[reader].from).writer != index) {
    reader = placeOf(moves_[reader].from).writer;
  }

  Operand source = moves_[reader].from;
  if (!isInRegister(source))
    return detour(reader, rewriter_.inTemporary(source, temporaryCount_++));

  // One swap beats three copies, but only between integer registers.
  RegisterSet spare = spare_ & rewriter_.pool.of(source.type);
  bool isIntegerPair = isInteger(source.type) && moves_[index].from.reg == moves_[reader].to.reg;
  if (spare.empty() || isIntegerPair) return swap(index, reader);
  detour(reader, rewriter_.inRegister(source.value(), rewriter_.pool.cheapest(spare)));
}

/// Makes one move into two, the first of which is ready.
void ParallelMover::detour(uint32_t index, const Operand& via) {
  places_.resize(kMaxRegisters + rewriter_.slotCount());
  Operand source = std::exchange(moves_[index].from, via);
  ++placeOf(via).readers;
  --placeOf(source).readers;
  add({via, source});
  markReady(moves_.size() - 1);
}

/// Performs move `index`, whose destination `reader` has yet to read.
void ParallelMover::swap(uint32_t index, uint32_t reader) {
  Operand source = moves_[reader].from;
  Move move = moves_[index];
  Operand displaced = rewriter_.inRegister(source.value(), move.from.reg);
  rewriter_.insert(Opcode::Swap, Type::None, std::array{move.to, displaced},
                   std::array{move.from, source}, *before_);
  rewriter_.context.count("swaps");
  --placeOf(source).readers;
  retire(index);
  moves_[reader].from = contents_[indexOf(displaced.reg)] = displaced;
  if (moves_[reader].isIdle()) {
    --placeOf(displaced).readers;
    retire(reader);
  }
}

}  // namespace minicc::regalloc
