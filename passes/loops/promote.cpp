// A place that a loop reaches only through one invariant address can live in a value meanwhile.
//
//     for (...) *sum += a[i];      =>      s = *sum;  for (...) s += a[i];  *sum = s;
//
// If something else in the loop may read the place, its stores stay and only its loads go. So they
// do if the loop might not have stored at all: a store that the program does not make could race
// with another thread.

#include "passes/loops/promote.h"

#include <algorithm>

#include "mir/ir/edges.h"
#include "passes/analysis/module_facts.h"
#include "passes/edit/loop_code.h"

namespace minicc {

namespace {

constexpr size_t kMostAccesses = 256;
constexpr size_t kMostWriters = 64;
/// Each exit gets a copy of each store.
constexpr size_t kMostExits = 4;
/// More values than this would not stay in registers.
constexpr unsigned kMostPromoted = 6;

/// The loads and stores of exactly `place`, if nothing else in the loop may write it.
std::vector<Instruction*> soleAccessesTo(const Place& place, Type type,
                                         const LoopAccesses& accesses, const AliasAnalysis& aliases,
                                         const Instruction*& obstacle, bool& isRead) {
  std::vector<Instruction*> own;
  for (Instruction* access : accesses.all()) {
    if (access->isErased() || access->opcode == Opcode::Copy) continue;  // promoted already
    bool isScalar = access->opcode == Opcode::Load || access->opcode == Opcode::Store;
    if (isScalar && *access->address() == place.address && access->type == type &&
        !access->access().isOrdered()) {
      own.push_back(access);
    } else if (aliases.mayWrite(*access, place)) {
      obstacle = access;
      return {};
    } else {
      isRead = isRead || aliases.mayRead(*access, place);
    }
  }
  return own;
}

/// A store may give memory a new type, so types say nothing about the order of two stores. Whether
/// one of the loop's other stores could be the last to write `place`, if it did so with its own
/// type.
bool mayBeOverwritten(Place place, std::span<Instruction* const> own, const LoopAccesses& accesses,
                      const AliasAnalysis& aliases) {
  place.aliasType = 0;
  bool isOtherLast = false;
  for (const Instruction* writer : accesses.writers()) {
    if (std::ranges::count(own, writer) == 0) {
      isOtherLast |= aliases.mayWrite(*writer, place);
    } else if (accesses.isSureToRun(*writer)) {
      isOtherLast = false;
    }
  }
  return isOtherLast;
}

/// Blocks that start each way out of the loop and nothing else; none if there are too many.
std::vector<BlockId> makeExits(Function& function, const LoopView& loop) {
  std::vector<Edge> edges;
  for (BlockId id : loop.blocks()) {
    const Block& block = function.block(id);
    if (block.terminator().opcode == Opcode::IndirectJump) return {};
    for (uint32_t i = 0; i < block.successors.size(); ++i) {
      if (!loop.contains(block.successor(i))) edges.push_back({id, i});
    }
  }
  if (edges.size() > kMostExits) return {};
  std::vector<BlockId> exits;
  for (Edge edge : edges) {
    BlockId target = function.block(edge.block).successor(edge.index);
    exits.push_back(function.block(target).predecessors.size() == 1
                        ? target
                        : splitEdge(function, edge.block, edge.index));
  }
  return exits;
}

void rewrite(Function& function, const LoopView& loop, std::span<Instruction* const> own,
             std::span<const BlockId> exits, const Instruction& model, SsaUpdater& ssa) {
  Operand address = *model.address();
  VariableId variable = ssa.addVariable(model.type);
  ssa.define(variable, loop.preheader(),
             builderBefore(loop).load(model.type, address, model.access()));
  for (Instruction* access : own) {
    if (access->opcode == Opcode::Store) {
      ssa.define(variable, access->block, access->use(0));
      if (!exits.empty()) function.erase(*access);
      continue;
    }
    Operand local = ssa.localValue(variable, access->block);
    function.rewrite(*access, Opcode::Copy, {local ? local : Operand::undef(access->type)});
    access->detail = 0;
    if (!local) ssa.requestOnEntry(variable, access->block, access->use(0));
  }
  for (BlockId exit : exits) {
    Builder builder(function, *function.block(exit).firstNonPhi());
    builder.location = model.location;
    builder.store(Operand::undef(model.type), address, model.access());
    ssa.requestOnEntry(variable, exit, builder.last().use(0));
  }
}

}  // namespace

bool isMathCall(const Instruction& instruction, const ModuleFacts* facts) {
  return instruction.opcode == Opcode::Call && facts &&
         facts->libraryFunctionOf(instruction) == LibraryFunction::Math;
}

// Up to the first inner cycle, which may never end, blocks come in an order that every path
// follows. So one that dominates the back edges is sure to run unless an earlier one can leave the
// loop, or calls something that may not return.
LoopAccesses::LoopAccesses(const LoopView& loop, const Dominators& dominators,
                           const ModuleFacts* facts) {
  Function& function = loop.function();
  BlockId lastCommon;
  for (Edge edge : loop.header().predecessors) {
    if (edge.block == loop.preheader()) continue;
    lastCommon = lastCommon ? dominators.commonDominator(lastCommon, edge.block) : edge.block;
  }
  bool mayHaveLeft = false;
  for (BlockId id : loop.blocks()) {
    const Block& block = function.block(id);
    mayHaveLeft = mayHaveLeft || loop.startsInnerCycle(id);
    bool isOnEveryPath = dominators.dominates(id, lastCommon);
    for (Instruction& instruction : block.instructions()) {
      bool isAccess = function.has(instruction, {Trait::Loads, Trait::Stores, Trait::Opaque});
      if (!isAccess && !function.has(instruction, Trait::MayTrap) &&
          !function.mayRaise(instruction))
        continue;
      if (isOnEveryPath && !mayHaveLeft) sureToRun_.push_back(instruction.id);
      if (!isAccess) continue;
      all_.push_back(&instruction);
      if (!function.hasSideEffects(instruction)) continue;
      writers_.push_back(&instruction);
      if (isMathCall(instruction, facts)) continue;
      mayHaveLeft |= function.has(instruction, Trait::Opaque) || instruction.access().isOrdered();
    }
    for (Edge edge : block.successors) mayHaveLeft |= !loop.contains(edge.block);
  }
  std::sort(sureToRun_.begin(), sureToRun_.end());
}

bool LoopAccesses::isManageable() const { return writers_.size() <= kMostWriters; }

bool LoopAccesses::isSureToRun(const Instruction& instruction) const {
  return std::binary_search(sureToRun_.begin(), sureToRun_.end(), instruction.id);
}

void promoteMemory(Function& function, PassContext& context, const LoopView& loop,
                   const LoopAccesses& accesses, const AliasAnalysis& aliases, SsaUpdater& ssa) {
  if (!accesses.isManageable() || accesses.all().size() > kMostAccesses) return;
  unsigned promoted = 0;
  for (const Instruction* store : accesses.writers()) {
    if (store->isErased() || store->opcode != Opcode::Store || store->access().isOrdered() ||
        !loop.isInvariant(store->use(1)) || promoted == kMostPromoted) {
      continue;
    }
    Place place = aliases.placeOf(*store);
    const Instruction* obstacle = nullptr;
    bool isRead = false;
    std::vector<Instruction*> own =
        soleAccessesTo(place, store->type, accesses, aliases, obstacle, isRead);
    if (obstacle) {
      context.remarks.missed(*store, "not kept in a register: the code at ",
                             LineOf{obstacle->location}, " may write the same memory");
      continue;
    }
    auto isSure = [&](const Instruction* access) { return accesses.isSureToRun(*access); };
    auto isLoad = [](const Instruction* access) { return access->opcode == Opcode::Load; };
    if (!aliases.isAlwaysReadable(place) && std::ranges::none_of(own, isSure)) continue;
    // The type of the first access says nothing about another's.
    if (std::ranges::any_of(own, [&](const Instruction* access) {
          return access->access().aliasType != place.aliasType;
        }))
      continue;
    bool mayStore =
        std::ranges::any_of(
            own, [&](const Instruction* access) { return !isLoad(access) && isSure(access); }) ||
        (place.origin.kind == Origin::Slot && !aliases.escapes(place.origin));
    mayStore &= !isRead && !mayBeOverwritten(place, own, accesses, aliases);
    std::vector<BlockId> exits = mayStore ? makeExits(function, loop) : std::vector<BlockId>();
    if (exits.empty() && std::ranges::none_of(own, isLoad)) continue;

    context.remarks.done(*store, "kept in a register during the loop");
    context.count("places promoted");
    if (!exits.empty()) hideFromDebuggers(function, place.origin);
    rewrite(function, loop, own, exits, *store, ssa);
    ++promoted;
  }
}

}  // namespace minicc
