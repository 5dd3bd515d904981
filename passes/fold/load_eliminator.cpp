// A load is redundant if, on every path that leads to it, the place was stored or loaded and
// nothing since may have written it. The search goes backwards from the load, for a bounded number
// of steps.
//
//     store %a, [p]   %b = load [p]            store %a, [p]   %b = load [p]
//               \      /                =>               \      /
//            %x = load [p]                           %x = phi %a, %b
//
// If just one predecessor lacks the value, the load moves there.

#include "passes/fold/load_eliminator.h"

#include <algorithm>

#include "mir/ir/vectors.h"
#include "passes/edit/ssa_updater.h"

namespace minicc {

namespace {

/// How many instructions and edges one search may pass, by optimization level.
constexpr int kSearchSteps[] = {0, 64, 256};
/// A load moves into a predecessor only of a block with at most this many.
constexpr uint32_t kMostPredecessors = 4;

/// A load that was moved out of a condition may have a type that the memory does not hold. Once it
/// replaces a load of the right type, it must see the stores that that one saw.
void standInForType(Instruction& load, uint32_t aliasType) {
  MemoryAccess access = load.access();
  if (access.aliasType != aliasType) access.aliasType = 0;
  load.setAccess(access);
}

}  // namespace

LoadEliminator::LoadEliminator(Function& function, PassContext& context, Forwarding& forwarding)
    : function_(function),
      context_(context),
      forwarding_(forwarding),
      dominators_(context.analyses.dominators()),
      aliases_(function, context),
      lastSearchOf_(function.blockCount()) {
  for (const Slot& slot : function.slots) hasScopes_ |= bool(slot.scope);
}

void LoadEliminator::beginSearch(const Instruction& load, const Operand& address) {
  place_ = aliases_.placeOf(load, address);
  pointerDefinition_ = function_.definition(address);
  stepsLeft_ = kSearchSteps[std::clamp(context_.options.level, 1U, 2U)];
  ++searchNumber_;
  sources_.clear();
}

LoadEliminator::Scan LoadEliminator::scan(Instruction* from, const Instruction* stop) {
  for (Instruction* at = from; at != stop; at = at->previous) {
    // Before its definition, the pointer meant something else or nothing.
    if (--stepsLeft_ < 0 || at == pointerDefinition_) return Scan::Lost;
    if (!function_.has(*at, {Trait::Loads, Trait::Stores, Trait::Opaque})) continue;
    if (at->opcode == Opcode::Parameters) return Scan::Lost;
    if (function_.has(*at, Trait::PlainAccess) && !at->access().isOrdered()) {
      Operand& address = *at->address();
      forwarding_.resolve(address);  // the walk may not have come here yet
      if (address.id == place_.address.id && aliases_.placeOf(*at).covers(place_)) {
        if (at->opcode == Opcode::Load) standInForType(*at, place_.aliasType);
        sources_.push_back({at->block, at});
        return Scan::Found;
      }
      if (at->opcode == Opcode::Load) continue;
    }
    if (aliases_.mayWrite(*at, place_)) return Scan::Lost;
  }
  return Scan::Unchanged;
}

/// Whether every path to the start of `block` has a source. A path may pass through `load`.
bool LoadEliminator::searchPredecessors(BlockId block, const Instruction* load) {
  pending_.assign(1, block);
  while (!pending_.empty()) {
    const Block& current = function_.block(pending_.back());
    pending_.pop_back();
    stepsLeft_ -= int(current.predecessors.size());
    if (stepsLeft_ < 0) return false;
    for (Edge edge : current.predecessors) {
      if (std::exchange(lastSearchOf_[edge.block], searchNumber_) == searchNumber_) continue;
      const Instruction* stop = load && load->block == edge.block ? load : nullptr;
      Scan result = scan(function_.block(edge.block).last, stop);
      if (result == Scan::Lost) return false;
      if (result == Scan::Unchanged && edge.block != block) pending_.push_back(edge.block);
    }
  }
  return !sources_.empty();
}

Operand LoadEliminator::valueOf(const Instruction& access) const {
  return forwarding_.resolved(access.opcode == Opcode::Load ? access.result() : access.use(0));
}

bool LoadEliminator::areMergeable(Type type) const {
  return std::ranges::all_of(sources_,
                             [&](const Source& source) { return source.access->type == type; });
}

/// The part that `load` reads of what `access` leaves in memory.
Operand LoadEliminator::extract(Instruction& access, Instruction& load) {
  Builder builder(function_, load);
  Type bitsType = integerOfSize(sizeOf(load.type));
  int64_t offset = load.use(0).number - access.address()->number;

  if (access.opcode == Opcode::SetMemory) {
    constexpr uint64_t kEachByte = 0x0101010101010101;
    Operand byte = forwarding_.resolved(access.use(1));
    return byte.isImmediate() ? Operand::ofBits(load.type, byte.unsignedNumber() * kEachByte)
                              : Operand();
  }
  if (access.opcode == Opcode::CopyMemory) {
    // Read the original instead, if it is still there. The copy may then be dead.
    Operand original = forwarding_.resolved(access.use(1)).at(offset);
    if (access.block != load.block || lastSearchOf_[load.block] == searchNumber_) return {};
    Place place = aliases_.placeOf(load, original);
    place.aliasType = 0;
    for (const Instruction& between : Forwards(&access, &load)) {
      if (aliases_.mayWrite(between, place)) return {};
    }
    // The original must then outlast its scope.
    if (place.origin.kind == Origin::Slot) {
      function_.slots[SlotId(place.origin.id)].scope = {};
    } else if (hasScopes_ && place.origin.kind < Origin::Parameter) {
      return {};
    }
    return builder.load(load.type, original);
  }
  Operand bits = valueOf(access);
  if (bits.type == load.type) return bits;
  if (isVector(bits.type)) {
    if (access.opcode == Opcode::Load || offset % sizeOf(load.type) != 0) return {};
    auto part = unsigned(offset / sizeOf(load.type));
    return isVector(load.type) ? halfOf(builder, bits, part)
                               : extractLane(builder, load.type, bits, part);
  }
  // Loading again is cheaper than taking a loaded word apart.
  if (access.opcode == Opcode::Load && (offset != 0 || isFloat(bits.type) || isFloat(load.type)))
    return {};
  if (isFloat(bits.type))
    bits = builder.convert(Opcode::Bitcast, integerOfSize(sizeOf(bits.type)), bits);
  if (offset != 0) bits = builder.binary(Opcode::LShr, bits, 8 * offset);
  bits = builder.resizeInteger(bitsType, bits, false);
  return isFloat(load.type) ? builder.convert(Opcode::Bitcast, load.type, bits) : bits;
}

void LoadEliminator::postpone(Instruction& load) {
  Merge& merge = merges_.emplace_back(Merge{&load, {}});
  for (const Source& source : sources_)
    merge.values.emplace_back(source.block, valueOf(*source.access));
}

Operand LoadEliminator::find(Instruction& load) {
  if (load.access().isOrdered()) return {};
  beginSearch(load, load.use(0));
  Scan local = scan(load.previous, nullptr);
  if (local == Scan::Lost) {
    bool isAtPhi = pointerDefinition_ && pointerDefinition_->isPhi() &&
                   pointerDefinition_->block == load.block;
    return isAtPhi ? completeOnEdges(load) : Operand();
  }
  if (local == Scan::Unchanged && !searchPredecessors(load.block, &load))
    return completeOnEdges(load);
  if (sources_.size() == 1) return extract(*sources_[0].access, load);
  if (areMergeable(load.type)) postpone(load);
  return {};
}

/// Looks along each edge into the load's block, where the pointer may be an operand of its phi.
Operand LoadEliminator::completeOnEdges(Instruction& load) {
  const Block& block = function_.blockOf(load);
  uint32_t count = block.predecessors.size();
  if (context_.options.level < 2 || count < 2 || count > kMostPredecessors) return {};
  const Instruction* pointer = function_.definition(load.use(0));
  if (pointer && pointer->block != load.block) pointer = nullptr;
  if (pointer && !pointer->isPhi()) return {};
  // The load must be sure to run once the block is entered, and to find memory as it was then.
  beginSearch(load, load.use(0));
  for (const Instruction& before : Forwards(block.firstNonPhi(), &load)) {
    if (--stepsLeft_ < 0 || function_.has(before, Trait::Opaque) ||
        aliases_.mayWrite(before, place_))
      return {};
  }

  auto addressOnEdge = [&](uint32_t i) {
    return pointer ? forwarding_.resolved(pointer->use(i)).at(load.use(0).number) : load.use(0);
  };
  std::vector<Source> found[kMostPredecessors];
  std::optional<uint32_t> lacking;
  for (uint32_t i = 0; i < count; ++i) {
    BlockId source = block.predecessor(i);
    beginSearch(load, addressOnEdge(i));
    lastSearchOf_[source] = searchNumber_;
    Scan result = scan(function_.block(source).last, nullptr);
    bool isFound =
        result == Scan::Found || (result == Scan::Unchanged && searchPredecessors(source, nullptr));
    // The load cannot stand in for itself: it is about to go.
    isFound &=
        std::ranges::none_of(sources_, [&](const Source& each) { return each.access == &load; });
    if (isFound && areMergeable(load.type)) {
      found[i] = sources_;
    } else if (lacking || function_.block(source).terminator().opcode != Opcode::Jump) {
      return {};
    } else {
      lacking = i;
    }
  }
  // Moving a load to the end of a loop gains nothing for the iterations after the first.
  if (lacking && dominators_.dominates(load.block, block.predecessor(*lacking))) return {};

  Instruction& phi = Builder(function_, load).phi(load.block, load.type);
  for (uint32_t i = 0; i < count; ++i) {
    BlockId source = block.predecessor(i);
    sources_ = std::move(found[i]);
    if (sources_.size() == 1) {
      phi.use(i) = valueOf(*sources_[0].access);
      continue;
    }
    Builder builder(function_, function_.block(source).terminator());
    builder.location = load.location;
    phi.use(i) = builder.load(load.type, addressOnEdge(i), load.access());
    if (i != lacking) postpone(builder.last());
  }
  context_.count("loads replaced by phis");
  return phi.result();
}

void LoadEliminator::finish() {
  if (merges_.empty()) return;
  SsaUpdater ssa(function_);
  for (const Merge& merge : merges_) {
    Instruction& load = *merge.load;
    if (load.isErased() || load.opcode != Opcode::Load) continue;
    VariableId variable = ssa.addVariable(load.type);
    function_.rewrite(load, Opcode::Copy, {Operand::undef(load.type)});
    load.detail = 0;

    ssa.requestOnEntry(variable, load.block, load.use(0));
    for (auto [block, value] : merge.values) {
      if (!function_.block(block).isRemoved)
        ssa.define(variable, block, forwarding_.resolved(value));
    }
    context_.count("loads replaced by phis");
  }
  ssa.finish();
  for (const Merge& merge : merges_) {
    if (!merge.load->isErased()) forwarding_.replaceAndErase(*merge.load, merge.load->use(0));
  }
}

}  // namespace minicc
