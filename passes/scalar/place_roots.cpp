// A moving collector must find each reference that is live across a call, and may change it. This
// pass says so in ordinary code, before any other pass has run:
//
//     %p:ref = ...                       %p = ...
//     call @f()                  =>      store %p, [$root]
//     %x = load [%p + 8]                 call @f() roots($root)
//                                        %q = load [$root]
//                                        %x = load [%q + 8]
//
// The rest of the optimizer needs to know only that a call may read and write its roots. It cannot
// carry a pointer derived from %p across the call, since nothing says that %q equals %p. Between
// calls a reference is a value like any other, and a root that no call lists any more, as after
// inlining, is promoted like any other slot.
//
// Each such value first becomes a variable, so `build-ssa` makes the phis. The cost is the total
// length of the references' live ranges.

#include "passes/scalar/place_roots.h"

#include <map>
#include <vector>

#include "mir/analysis/references.h"
#include "mir/ir/builder.h"
#include "mir/ir/module.h"

namespace minicc {

namespace {

Operand newWord(Function& function, std::string_view name) {
  return Operand::ofSlot(function.slots.add(
      {.size = sizeOf(Type::I64), .alignment = sizeOf(Type::I64), .name = name}));
}

/// Gives a variable to each value that outlives a call.
IdVector<ValueId, Operand> makeVariables(Function& function) {
  References references(function);
  IdVector<ValueId, Operand> variables(function.valueCount());
  for (BlockId block : function.blocks()) {
    for (const Instruction& call : function.block(block).instructions()) {
      for (HolderId id : references.liveAcross(call)) {
        const Operand& place = references[id].place;
        if (!place.isValue() || variables[place.value()]) continue;
        bool isNamed = function.valueNames.contains(place.value());
        variables[place.value()] = function.references.emplace_back(
            newWord(function, isNamed ? function.valueNames[place.value()] : ""));
      }
    }
  }
  return variables;
}

/// Stores each such value where it is defined, and loads it wherever it is used.
void useVariables(Function& function, const IdVector<ValueId, Operand>& variables) {
  auto variableOf = [&](const Operand& operand) {
    bool isOld = operand.isValue() && variables.contains(operand.value());
    return isOld ? variables[operand.value()] : Operand();
  };
  for (BlockId id : function.blocks()) {
    const Block& block = function.block(id);
    for (Instruction& user : block.instructions()) {
      for (uint32_t i = 0; i < user.useCount(); ++i) {
        Operand variable = variableOf(user.use(i));
        if (!variable) continue;
        Builder builder(function,
                        user.isPhi() ? function.block(block.predecessor(i)).terminator() : user);
        user.use(i).id = builder.load(Type::I64, variable).id;
      }
    }
  }
  for (uint32_t i = 0; i < variables.size(); ++i) {
    if (!variables[ValueId(i)]) continue;
    Instruction& definition = *function.definition(ValueId(i));
    Builder builder(function, definition.isPhi() ? *function.blockOf(definition).firstNonPhi()
                                                 : *definition.next);
    builder.location = definition.location;
    builder.store(Operand::ofValue(ValueId(i), Type::I64), variables[ValueId(i)]);
  }
}

/// Copies variables to their roots before calls, and back when they are next needed. Without
/// optimization a variable stays in memory anyway, and is its own root.
class RootPlacer {
 public:
  RootPlacer(Function& function, bool isOptimized)
      : function_(function),
        references_(function),
        roots_(references_.holderCount()),
        isOptimized_(isOptimized) {}

  void run() {
    // The collector must not meet what an unset variable holds.
    for (HolderId id : references_.liveAtEntry()) {
      Builder builder(function_, *function_.parameters().next);
      builder.location = function_.location;
      builder.store(Operand::ofInteger(Type::I64, 0), references_[id].place);
    }
    for (BlockId block : function_.blocks()) placeIn(block);
  }

 private:
  enum class Copy : uint8_t { InVariable, InBoth, InRoot };

  void placeIn(BlockId block) {
    copies_.clear();
    for (Instruction& instruction : function_.block(block).instructions()) {
      const Operand* address = instruction.address();
      HolderId variable = address && address->isSlot() ? references_.find(*address) : HolderId();
      if (variable && instruction.opcode == Opcode::Load) restore(variable, instruction);
      if (variable && instruction.opcode == Opcode::Store) copies_.erase(variable);
      if (mayCollect(instruction)) listRoots(instruction);
    }
    for (HolderId id : references_.liveOut(block)) restore(id, function_.block(block).terminator());
  }

  void listRoots(Instruction& call) {
    CallSite site = function_.siteOf(call);
    std::vector<SlotId> roots(site.roots.begin(), site.roots.end());
    for (HolderId id : references_.liveAcross(call)) {
      roots.push_back(rootOf(id).slot());
      if (isOptimized_ && std::exchange(copies_[id], Copy::InRoot) == Copy::InVariable)
        copy(roots_[id], references_[id].place, call);
    }
    if (roots.empty()) return;
    site.roots = function_.module().keep(roots);
    function_.setSite(call, site);
  }

  Operand rootOf(HolderId id) {
    if (roots_[id]) return roots_[id];
    const Operand& variable = references_[id].place;
    function_.slots[variable.slot()].scope = {};
    return roots_[id] =
               isOptimized_ ? newWord(function_, function_.slots[variable.slot()].name) : variable;
  }

  void restore(HolderId id, Instruction& before) {
    auto found = copies_.find(id);
    if (found != copies_.end() && std::exchange(found->second, Copy::InBoth) == Copy::InRoot)
      copy(references_[id].place, roots_[id], before);
  }

  void copy(Operand to, Operand from, Instruction& before) {
    Builder builder(function_, before);
    builder.store(builder.load(Type::I64, from), to);
  }

  Function& function_;
  const References references_;
  IdVector<HolderId, Operand> roots_;
  const bool isOptimized_;
  std::map<HolderId, Copy> copies_;  ///< Where the good copies are, so far in this block.
};

}  // namespace

void placeRoots(Function& function, PassContext& context) {
  if (function.references.empty()) return;
  useVariables(function, makeVariables(function));
  RootPlacer(function, context.options.level > 0).run();
  function.references.clear();
}

}  // namespace minicc
