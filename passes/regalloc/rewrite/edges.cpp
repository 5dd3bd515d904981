// Blocks are allocated one by one, and the edges make them agree. The code of an edge is a parallel
// move, then a rename that gives the phis their names, then the constants that phis take.
//
//     from:  rax:%a  rcx:%b                      rdx:%a = copy rax:%a
//     to:    rdx:%p = phi %a, ...        =>      rdx:%p = rename rdx:%a
//            rax:%q = phi 0, ...                 rax:%q = copy 0
//
// The code goes at the end of the source if that has one successor, or else at the start of the
// target if that has one predecessor. For a critical edge it goes in a new block, unless it is only
// a rename. Linear in the edges times the registers, plus the phis.

#include "passes/regalloc/rewrite/edges.h"

#include <algorithm>

#include "mir/ir/edges.h"
#include "passes/regalloc/rewrite/parallel_move.h"

namespace minicc::regalloc {

namespace {

struct EdgeCode {
  std::vector<Move> moves;  ///< With the idle ones.
  std::vector<Move> renames;
  std::vector<Move> constants;
  RegisterSet declared;  ///< Where phis of undefined values arrive.
  bool isFree = true;    ///< No move or constant takes an instruction.

  void clear() {
    moves.clear();
    renames.clear();
    constants.clear();
    declared = {};
    isFree = true;
  }
  void add(std::vector<Move>& list, const Move& move) {
    list.push_back(move);
    isFree &= move.isIdle();
  }
};

class EdgeResolver {
 public:
  EdgeResolver(Rewriter& rewriter, const BlockStates& states)
      : rewriter_(rewriter),
        function_(rewriter.function),
        global_(rewriter.global),
        states_(states),
        mover_(rewriter),
        exit_(function_) {}

  void run() {
    std::vector<BlockId> sources;
    sources.reserve(function_.blockCount());
    for (BlockId block : function_.blocks()) {
      if (function_.block(block).hasPhis()) preparePhis(block);
      if (hasWork(block)) sources.push_back(block);
    }
    if (rewriter_.policy == StorePolicy::Cheaper) {
      for (BlockId block : sources) announceStores(block);
    }
    for (BlockId block : sources) resolve(block);

    for (Instruction* phi : phis_) {
      ValueId value = phi->def().value();
      if (arrivesAs(value) != value) {
        Operand place = destinationOf(*phi);
        Operand carrier = renamed(place, arrivesAs(value));
        rewriter_.insert(Opcode::Rename, Type::None, {&place, 1}, {&carrier, 1}, *phi);
      }
      rewriter_.discard(*phi);
    }
  }

 private:
  static Operand renamed(Operand place, ValueId name) {
    place.id = name.index();
    return place;
  }

  bool hasWork(BlockId block) const {
    const auto& successors = function_.block(block).successors;
    return std::any_of(successors.begin(), successors.end(),
                       [&](Edge edge) { return global_ || function_.block(edge.block).hasPhis(); });
  }

  /// A rename before a branch takes effect on all its edges. Where one of them, or the branch
  /// itself, still needs the phi's old value, the new one travels under another name. So do phis
  /// that are too many for one rename.
  void preparePhis(BlockId id) {
    const Block& block = function_.block(id);
    size_t first = phis_.size();
    for (Instruction& phi : block.phis()) phis_.push_back(&phi);
    bool areTooMany = phis_.size() - first > Instruction::kMaxDefs;
    for (Instruction* phi : std::span(phis_).subspan(first)) {
      ValueId value = phi->def().value();
      auto needsOldValue = [&](Edge edge) { return isNeededAtBranch(value, edge.block, id); };
      if (areTooMany || std::ranges::any_of(block.predecessors, needsOldValue)) {
        carriers_.grow(value.index() + 1);
        carriers_[value] = function_.newValue(phi->type).value();
      }
    }
  }

  bool isNeededAtBranch(ValueId phi, BlockId source, BlockId target) const {
    const Block& block = function_.block(source);
    if (!global_ || block.successors.size() == 1) return false;
    if (global_->loops.position(source) < global_->loops.position(target)) return false;
    return global_->intervals.liveness.isLiveOut(phi, source) ||
           std::ranges::any_of(block.terminator().uses(), [&](const Operand& use) {
             return use.isValue() && use.value() == phi;
           });
  }

  ValueId arrivesAs(ValueId phi) const {
    return carriers_.contains(phi) && carriers_[phi] ? carriers_[phi] : phi;
  }

  Operand destinationOf(const Instruction& phi) {
    const Operand& def = phi.def();
    return def.reg == Register::None ? rewriter_.inSlot(def.value())
                                     : rewriter_.inRegister(def.value(), def.reg);
  }

  void loadExit(BlockId block) {
    exit_.clear();
    dirty_ = {};
    for (HeldValue held : states_.exit(block)) {
      exit_.put(held.value, held.reg);
      if (!held.isClean) dirty_.insert(held.reg);
    }
  }

  /// The registers whose values the target of `edge` expects in their slots, where they are not.
  RegisterSet findStores(Edge edge) const {
    RegisterSet stores = dirty_;
    for (HeldValue held : states_.entry(edge.block)) {
      Register reg = exit_.find(held.value);
      if (reg != Register::None && !held.isClean) stores.erase(reg);
    }
    for (Register reg : stores) {
      if (!global_->intervals.liveness.isLiveIn(exit_.holder(reg), edge.block)) stores.erase(reg);
    }
    for (const Instruction& phi : function_.block(edge.block).phis()) {
      const Operand& source = phi.use(edge.index);
      if (staysInSlot(phi, source) && isIn(exit_.find(source.value()), dirty_)) {
        stores.insert(exit_.find(source.value()));
      }
    }
    return stores;
  }

  bool staysInSlot(const Instruction& phi, const Operand& source) const {
    return phi.def().reg == Register::None && readsValue(source) &&
           rewriter_.shareSlot(phi.def().value(), source.value());
  }

  void announceStores(BlockId block) {
    loadExit(block);
    const auto& successors = function_.block(block).successors;
    for (uint32_t i = 0; i < successors.size() && !dirty_.empty(); ++i) {
      for (Register reg : findStores(successors[i])) {
        rewriter_.expectStore(exit_.holder(reg), global_->frequencies.ofEdge(block, i));
      }
    }
  }

  Operand sourceOf(ValueId value) {
    Register reg = exit_.find(value);
    return reg == Register::None ? rewriter_.inMemory(value) : rewriter_.inRegister(value, reg);
  }

  void gather(Edge edge, EdgeCode& code) {
    code.clear();
    for (Register reg : dirty_.empty() ? dirty_ : findStores(edge)) {
      ValueId value = exit_.holder(reg);
      if (rewriter_.isStoredAtDefinition(value)) continue;
      code.add(code.moves, {rewriter_.inSlot(value), rewriter_.inRegister(value, reg)});
    }
    for (HeldValue held : states_.entry(edge.block)) {
      code.add(code.moves, {rewriter_.inRegister(held.value, held.reg), sourceOf(held.value)});
    }
    for (const Instruction& phi : function_.block(edge.block).phis()) {
      gatherPhi(phi, phi.use(edge.index), code);
    }
  }

  void gatherPhi(const Instruction& phi, const Operand& source, EdgeCode& code) {
    Operand place = renamed(destinationOf(phi), arrivesAs(phi.def().value()));
    if (source.isUndef() || source.is(OperandFlag::Undef)) {
      code.renames.push_back({place, Operand::undef(phi.type)});
      if (place.reg != Register::None) code.declared.insert(place.reg);
    } else if (source.isValue()) {
      Operand moved = renamed(place, source.value());
      if (staysInSlot(phi, source)) {
        rewriter_.inMemory(source.value());
      } else {
        code.add(code.moves,
                 {moved.withType(function_.typeOf(source.value())), sourceOf(source.value())});
      }
      code.renames.push_back({place, moved});
    } else if (place.reg != Register::None) {
      code.add(code.constants, {place, source});
    } else {
      Operand moved = renamed(place, function_.newValue(phi.type).value());
      code.add(code.moves, {moved, source});
      code.renames.push_back({place, moved});
    }
  }

  void emit(BlockId source, const EdgeCode& code, Instruction& before) {
    bool hasSaved = global_ && !global_->isFrameless[source];
    RegisterSet spare =
        rewriter_.pool.all() - (hasSaved ? global_->unsaved : function_.target().calleeSaved);
    if (!code.isFree) mover_.emit(code.moves, before, spare);
    for (size_t first = 0; first < code.renames.size(); first += Instruction::kMaxDefs) {
      size_t count = std::min<size_t>(code.renames.size() - first, Instruction::kMaxDefs);
      operands_.resize(2 * count);
      for (size_t i = 0; i < count; ++i) {
        operands_[i] = code.renames[first + i].to;
        operands_[count + i] = code.renames[first + i].from;
      }
      std::span<const Operand> all = operands_;
      rewriter_.insert(Opcode::Rename, Type::None, all.first(count), all.last(count), before);
    }
    for (const Move& move : code.constants) rewriter_.move(move.to, move.from, before);
  }

  /// Most edges need nothing, which is quicker to see than to work out.
  bool agrees(Edge edge) const {
    auto isInPlace = [&](HeldValue held) { return exit_.find(held.value) == held.reg; };
    return !function_.block(edge.block).hasPhis() &&
           std::ranges::all_of(states_.entry(edge.block), isInPlace) &&
           (dirty_.empty() || findStores(edge).empty());
  }

  void resolve(BlockId source) {
    const Block& block = function_.block(source);
    loadExit(source);
    if (std::ranges::all_of(block.successors, [&](Edge edge) { return agrees(edge); })) return;
    for (uint32_t i = 0; i < block.successors.size(); ++i) {
      gather(block.successors[i], code_);
      if (!code_.isFree || !code_.renames.empty()) emit(source, code_, placeFor(source, i, code_));
    }
  }

  /// The instruction before which an edge's code goes.
  Instruction& placeFor(BlockId source, uint32_t successor, const EdgeCode& code) {
    const Block& block = function_.block(source);
    Instruction& terminator = block.terminator();
    if (terminator.opcode == Opcode::Jump) return terminator;
    const Block& target = function_.block(block.successor(successor));
    if (target.predecessors.size() == 1) return *target.first;
    auto isDeclared = [&](const Operand& operand) { return isIn(operand.reg, code.declared); };
    if (global_ && code.isFree && std::ranges::none_of(terminator.operands(), isDeclared))
      return terminator;
    rewriter_.context.count("edges split");
    return function_.block(splitEdge(function_, source, successor)).terminator();
  }

  Rewriter& rewriter_;
  Function& function_;
  const GlobalAssignment* global_;
  const BlockStates& states_;
  ParallelMover mover_;
  RegisterFile exit_;
  RegisterSet dirty_;
  std::vector<Instruction*> phis_;
  IdVector<ValueId, ValueId> carriers_;
  EdgeCode code_;
  std::vector<Operand> operands_;
};

}  // namespace

void resolveEdges(Rewriter& rewriter, const BlockStates& states) {
  EdgeResolver(rewriter, states).run();
}

}  // namespace minicc::regalloc
