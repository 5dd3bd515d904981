#include "passes/edit/body_copy.h"

#include <algorithm>

#include "mir/analysis/tail_position.h"
#include "mir/ir/builder.h"
#include "mir/ir/edges.h"
#include "mir/ir/evaluate.h"
#include "mir/ir/forwarding.h"
#include "mir/ir/module.h"

namespace minicc {

namespace {

/// Code that is inlined through more calls than this counts as a part of the innermost of these.
/// Otherwise a chain of tiny functions would leave records that grow with the square.
constexpr uint32_t kDeepestRecord = 32;

bool areAlike(const Parameter& a, const Parameter& b) {
  if (a.aggregate && b.aggregate) return a.aggregate->size == b.aggregate->size;
  return a.type == b.type && !a.aggregate && !b.aggregate;
}

}  // namespace

bool matchesCallee(const Function& caller, const Instruction& call, const Function& callee) {
  const Signature& passed = caller.signatureOf(call);
  const Signature& taken = *callee.signature;
  bool ignoresResult = passed.results.empty() && !taken.returnsAggregate();
  return passed.parameters.size() >= taken.parameters.size() &&
         std::equal(taken.parameters.begin(), taken.parameters.end(), passed.parameters.begin(),
                    areAlike) &&
         (ignoresResult || std::ranges::equal(passed.results, taken.results, areAlike));
}

BodyCopy::BodyCopy(Function& caller, Instruction& call, const Function& callee,
                   std::span<const BlockId> blocks)
    : caller_(caller),
      call_(call),
      callee_(callee),
      depths_(callee),
      isTail_(isTailCallAndReturn(caller, call)),
      blocks_(callee.blockCount()),
      taken_(callee.blockCount()),
      values_(callee.valueCount()),
      slots_(callee.slots.size()),
      callSites_(callee.inlinedLocations.size()) {
  last_ = entry_ = blocks_[callee.entry()] = caller.newBlock(call.block);
  bindParameters();
  std::vector<BlockId> reached = reachedAmong(blocks);
  for (BlockId block : std::span(reached).subspan(1))
    last_ = blocks_[block] = caller.newBlock(last_);
  for (BlockId block : reached) copyBlock(block);
  for (BlockId block : reached) copyEdges(block);
  if (caller.variableStates || callee.variableStates) joinVariableStates(reached);
}

/// A function that switches on a parameter may be large, though each call needs little of it.
std::vector<BlockId> BodyCopy::reachedAmong(std::span<const BlockId> blocks) {
  auto valueOf = [&](const Operand& use) { return use.isValue() ? values_[use.value()] : use; };
  IdVector<BlockId, uint8_t> isReached(blocks_.size());
  isReached[callee_.entry()] = true;
  for (std::vector<BlockId> pending{callee_.entry()}; !pending.empty();) {
    BlockId id = pending.back();
    pending.pop_back();
    taken_[id] = takenSuccessor(callee_.block(id).terminator(), valueOf);
    for (Edge edge : edgesToCopy(id)) {
      if (!std::exchange(isReached[edge.block], true)) pending.push_back(edge.block);
    }
  }
  std::vector<BlockId> reached(blocks.begin(), blocks.end());
  std::erase_if(reached, [&](BlockId block) { return !isReached[block]; });
  return reached;
}

std::span<const Edge> BodyCopy::edgesToCopy(BlockId original) const {
  const auto& all = callee_.block(original).successors;
  std::span<const Edge> edges(all.begin(), all.end());
  return taken_[original] ? edges.subspan(*taken_[original], 1) : edges;
}

void BodyCopy::bindParameters() {
  const Signature& signature = *callee_.signature;
  std::span<const Operand> parameters = callee_.parameters().defs();
  for (size_t i = 0; i < parameters.size(); ++i) {
    Operand argument = call_.use(1 + i);
    size_t position = i - signature.returnsAggregate();
    const Aggregate* aggregate =
        position < signature.parameters.size() ? signature.parameters[position].aggregate : nullptr;
    if (aggregate) {
      Operand copy = Operand::ofSlot(caller_.slots.add({aggregate->size, aggregate->alignment}));
      Builder(caller_, entry_, call_.location).copyMemory(copy, argument, aggregate->size);
      argument = copy;
    }
    values_[parameters[i].value()] = argument;
  }
}

void BodyCopy::translate(Operand& operand) {
  if (operand.isValue()) {
    Operand& copy = values_[operand.value()];
    if (!copy) copy = caller_.newValue(callee_.typeOf(operand.value()));
    substitute(operand, copy);
  } else if (operand.isSlot()) {
    operand.id = translate(operand.slot()).index();
  }
}

SlotId BodyCopy::translate(SlotId slot) {
  if (slots_[slot]) return slots_[slot];
  Slot copy = callee_.slots[slot];
  copy.name = caller_.arena().copy(copy.name);  // The callee may be freed first.
  translate(copy.variable);
  if (copy.cleanup) copy.outerCleanup = translateCleanup(copy.outerCleanup);
  return slots_[slot] = caller_.slots.add(copy);
}

/// Where the callee's cleanups end, those of the call begin.
SlotId BodyCopy::translateCleanup(SlotId cleanup) {
  return cleanup ? translate(cleanup) : caller_.siteOf(call_).cleanup;
}

/// What the caller holds across the call, it holds across those in the copy.
std::span<const SlotId> BodyCopy::translateRoots(std::span<const SlotId> roots) {
  std::span<const SlotId> outer = caller_.siteOf(call_).roots;
  if (roots.empty()) return outer;
  std::vector<SlotId> all(outer.begin(), outer.end());
  for (SlotId root : roots) all.push_back(translate(root));
  return caller_.module().keep(all);
}

void BodyCopy::translate(VariableInstance& variable) {
  if (depths_.of(variable.inlinedIn) >= kDeepestRecord) variable = {};
  if (!variable.id) return;
  variable.inlinedIn = translate(variable.inlinedIn ? variable.inlinedIn : callee_.location);
}

Location BodyCopy::translate(Location location) {
  if (!location) return call_.location;
  location = callee_.withoutState(location);
  while (depths_.of(location) >= kDeepestRecord) location = callee_.inlinedAt(location)->callSite;
  if (location == lastLocation_.first) return lastLocation_.second;

  // The chain of call sites gets one more link at its far end. Each link is made once.
  std::vector<Location> chain;
  Location site = location;
  auto copyOf = [&](Location link) -> Location& {
    return callSites_[callee_.inlinedAt(link) - callee_.inlinedLocations.data()];
  };
  for (; callee_.inlinedAt(site) && !copyOf(site); site = callee_.inlinedAt(site)->callSite)
    chain.push_back(site);
  Location unshared;
  Location& outermost = callee_.inlinedAt(site) ? copyOf(site)
                        : chain.empty()         ? unshared
                                                : outermostSites_[site.index()];
  if (!outermost) {
    outermost =
        caller_.addInlinedLocation({site, caller_.withoutState(call_.location), callee_.symbol});
  }
  Location result = outermost;
  for (; !chain.empty(); chain.pop_back()) {
    InlinedLocation link = *callee_.inlinedAt(chain.back());
    link.callSite = result;
    result = caller_.addInlinedLocation(link);
    copyOf(chain.back()) = result;
  }
  lastLocation_ = {location, result};
  return result;
}

void BodyCopy::copyInstruction(const Instruction& original, BlockId into) {
  Instruction& copy = caller_.clone(original);
  if (copy.isPhi()) caller_.resize(copy, 1);  // each edge will bring its operand
  bool isSpecialized = false;
  for (Operand& operand : copy.operands()) {
    bool wasValue = operand.isValue();
    translate(operand);
    isSpecialized |= wasValue && (operand.isImmediate() || operand.isSymbol());
  }
  copy.location = translate(original.location);
  if (!isTail_) copy.flags.clear({InstructionFlag::Tail, InstructionFlag::MustTail});
  if (copy.opcode == Opcode::Call || copy.opcode == Opcode::VaArg) {
    CallSite site = callee_.siteOf(original);
    site.cleanup = translateCleanup(site.cleanup);
    site.roots = translateRoots(site.roots);
    caller_.setSite(copy, site);
  } else if (copy.opcode == Opcode::InlineAsm) {
    copy.detail = caller_.inlineAsms.size();
    caller_.inlineAsms.push_back(callee_.inlineAsmOf(original));
  } else if (MemoryAccess access = copy.access(); access.base != 0 && copy.address()) {
    access.baseKind = BaseKind::Unknown;  // bases are numbered for each function
    access.base = 0;
    copy.setAccess(access);
  }
  if (copy.opcode == Opcode::Call && isSpecialized) specializedCalls_.push_back(&copy);
  if (copy.opcode == Opcode::Return) returns_.push_back(&copy);
  caller_.append(copy, into);
}

void BodyCopy::copyBlock(BlockId original) {
  for (const Instruction& instruction : callee_.block(original).instructions()) {
    if (taken_[original] && !instruction.next) {
      Builder(caller_, blocks_[original], translate(instruction.location))
          .add(Opcode::Jump, Type::None, {}, {});
    } else if (instruction.opcode != Opcode::Parameters) {
      copyInstruction(instruction, blocks_[original]);
    }
  }
}

void BodyCopy::copyEdges(BlockId original) {
  for (Edge edge : edgesToCopy(original)) {
    uint32_t index = addEdge(caller_, blocks_[original], blocks_[edge.block]);
    const Instruction* model = callee_.block(edge.block).first;
    for (Instruction& phi : caller_.block(blocks_[edge.block]).phis()) {
      phi.use(index) = model->use(edge.index);
      translate(phi.use(index));
      model = model->next;
    }
  }
}

/// Leaves out the variables of code that has folded away, which could double at each level of
/// calls.
IdVector<PieceId, PieceId> BodyCopy::copyPieces(std::span<const BlockId> blocks) {
  if (!callee_.variableStates) return {};
  const VariableStates& originals = *callee_.variableStates;
  IdVector<PieceId, PieceId> copies(originals.pieces.size());
  StateId latest;
  for (BlockId block : blocks) {
    for (const Instruction& instruction : callee_.block(block).instructions()) {
      StateId state = originals.stateAt(instruction.location);
      if (std::exchange(latest, state) == state) continue;
      for (const Binding& binding : originals.bindingsOf(state))
        copies[binding.piece] = binding.piece;
    }
  }
  // A variable goes with all its pieces or with none.
  for (uint32_t first = 0, end = 0; first < copies.size(); first = end) {
    VariableInstance variable = originals.pieces[PieceId(first)].variable;
    bool isNamed = false;
    for (; end < copies.size() && originals.pieces[PieceId(end)].variable == variable; ++end)
      isNamed |= bool(std::exchange(copies[PieceId(end)], {}));
    if (!isNamed) continue;
    translate(variable);
    for (uint32_t i = first; variable.id && i < end; ++i) {
      VariablePiece piece = originals.pieces[PieceId(i)];
      copies[PieceId(i)] = caller_.variableStates->pieces.add({variable, piece.offset, piece.size});
    }
  }
  return copies;
}

/// In the copy, the caller's variables are as they were at the call. A value or slot that the code
/// did not need is not made for a debugger's sake.
void BodyCopy::joinVariableStates(std::span<const BlockId> blocks) {
  VariableStates& states = VariableStates::of(caller_);
  const VariableStates none;
  const VariableStates& originals = callee_.variableStates ? *callee_.variableStates : none;
  IdVector<PieceId, PieceId> pieces = copyPieces(blocks);
  auto isCopied = [&](const Operand& value) {
    return values_.contains(value.value()) && values_[value.value()];
  };
  auto join = [&](StateId state) {
    if (state == VariableStates::kDisplaced) return state;
    std::vector<Binding> bindings;
    for (auto [piece, original] : originals.bindingsOf(state)) {
      if (!pieces[piece]) continue;
      Operand value = originals.resolved(original, isCopied);
      if (value.isValue() ? !isCopied(value) : value.isSlot() && !slots_[value.slot()]) continue;
      translate(value);
      bindings.push_back({pieces[piece], value});
    }
    return states.addState(states.bindingsOf(states.stateAt(call_.location)), bindings);
  };

  std::pair<StateId, StateId> latest{{}, states.stateAt(call_.location)};
  for (BlockId block : blocks) {
    // Backwards, since the entries of the two begin differently.
    Instruction* copy = caller_.block(blocks_[block]).last;
    for (const Instruction& original : callee_.block(block).reversed()) {
      if (original.opcode == Opcode::Parameters) break;
      StateId state = originals.stateAt(original.location);
      if (state != latest.first) latest = {state, join(state)};
      copy->location = states.withState(copy->location, latest.second);
      copy = copy->previous;
    }
  }
}

void BodyCopy::replaceCall() {
  BlockId before = call_.block;
  if (isTail_) {
    for (Instruction* exit : returns_) {
      std::span<const Operand> results = call_.next->uses();
      caller_.resize(*exit, results.size());
      for (uint32_t i = 0; i < results.size(); ++i) {
        if (results[i].isUndef()) exit->use(i) = results[i];
      }
    }
    caller_.erase(*call_.next);
    caller_.erase(call_);
    return Builder(caller_, before, call_.location).jump(entry_);
  }
  BlockId after = splitBlock(caller_, call_);
  caller_.moveBlock(after, last_);
  Builder(caller_, before, call_.location).jump(entry_);

  Builder results(caller_, call_);
  for (const Operand& def : call_.defs()) results.add(Opcode::Phi, def.type, {def}, {});
  caller_.erase(call_);
  for (Instruction* exit : returns_) {
    Builder(caller_, *exit).jump(after);
    uint32_t index = caller_.block(after).predecessors.size() - 1;
    uint32_t position = 0;
    for (Instruction& phi : caller_.block(after).phis()) {
      if (position < exit->useCount()) phi.use(index) = exit->use(position++);
    }
    caller_.erase(*exit);
  }
}

}  // namespace minicc
