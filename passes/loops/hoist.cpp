// Loop-invariant code motion: an instruction whose operands all come from outside a loop moves to
// the loop's preheader.
//
//     loop:                                 %n = load [%table + 8]
//       %n = load [%table + 8]      =>    loop:
//       %x = mul %i, %n                     %x = mul %i, %n
//
// A load moves only if nothing in the loop may write its place. What may fault moves only if it was
// sure to run. Inner loops go first, so an instruction can climb a whole nest. Nothing moves to
// where it would run more often. Linear, for each level of nesting.

#include "passes/loops/hoist.h"

#include <algorithm>
#include <tuple>

#include "mir/ir/forwarding.h"
#include "mir/ir/variable_states.h"
#include "passes/analysis/speculation.h"
#include "passes/edit/preheader.h"
#include "passes/loops/promote.h"

namespace minicc {

namespace {

/// Each hoisted constant takes a register for the whole loop.
constexpr size_t kMostConstants = 8;

class Hoister {
 public:
  Hoister(Function& function, PassContext& context)
      : function_(function),
        context_(context),
        frequencies_(context.analyses.frequencies()),
        dominators_(context.analyses.dominators()),
        aliases_(function, context) {}

  void hoistFrom(const LoopView& loop) {
    LoopAccesses accesses(loop, dominators_, context_.moduleFacts);
    Instruction& end = function_.block(loop.preheader()).terminator();
    auto isInvariant = [&](const Operand& use) { return loop.isInvariant(use); };
    for (BlockId block : loop.blocks()) {
      if (!loop.owns(block) || frequencies_.of(block) <= frequencies_.of(loop.preheader()))
        continue;
      for (Instruction& instruction : function_.block(block).body()) {
        if (!std::ranges::all_of(instruction.uses(), isInvariant) ||
            !canHoist(instruction, accesses))
          continue;
        displace(function_, instruction, end);
        context_.remarks.done(instruction, "'", function_.info(instruction).name,
                              "' moved out of the loop");
        context_.count("instructions hoisted");
      }
    }
    if (hoistMath(loop, accesses)) hoistFrom(loop);
  }

  void promoteIn(std::span<const LoopView> loops) {
    // The lists are made first, since promotion adds blocks that the analyses do not know.
    std::vector<LoopAccesses> accesses;
    for (const LoopView& loop : loops)
      accesses.emplace_back(loop, dominators_, context_.moduleFacts);
    SsaUpdater ssa(function_);
    for (size_t i = loops.size(); i-- > 0;)
      promoteMemory(function_, context_, loops[i], accesses[i], aliases_, ssa);
    ssa.finish();
  }

 private:
  /// Calls such as `sin(k)` may set errno. They move together or not at all, and only if nothing
  /// else in the loop may touch it.
  bool hoistMath(const LoopView& loop, const LoopAccesses& accesses) {
    auto isMath = [&](const Instruction* each) { return isMathCall(*each, context_.moduleFacts); };
    auto first = std::ranges::find_if(accesses.writers(), isMath);
    if (first == accesses.writers().end()) return false;
    for (const Instruction* each : accesses.all()) {
      if (!loop.contains(each->block)) continue;
      auto isInvariant = [&](const Operand& use) { return loop.isInvariant(use); };
      bool allows = isMath(each) ? accesses.isSureToRun(*each) &&
                                       std::ranges::all_of(each->uses(), isInvariant)
                    : isLoadOrStore(*each) ? !aliases_.mayWrite(**first, aliases_.placeOf(*each))
                                           : each->is(InstructionFlag::Pure);
      if (!allows) return false;
    }
    for (Instruction* call : accesses.writers()) {
      if (!isMath(call)) continue;
      displace(function_, *call, function_.block(loop.preheader()).terminator());
      context_.remarks.done(*call, "call moved out of the loop");
    }
    return true;
  }

  bool canHoist(const Instruction& instruction, const LoopAccesses& accesses) const {
    if (canRunAnywhere(function_, instruction)) return true;
    if (function_.hasSideEffects(instruction)) return false;
    if (function_.has(instruction, {Trait::MayTrap, Trait::Speculatable}) ||
        instruction.is(InstructionFlag::Pure)) {
      return accesses.isSureToRun(instruction);
    }
    if (instruction.is(InstructionFlag::ReadOnly))
      return accesses.writers().empty() && accesses.isSureToRun(instruction);
    if (!isPlainLoad(instruction) || !accesses.isManageable()) return false;

    Place place = aliases_.placeOf(instruction);
    for (const Instruction* writer : accesses.writers()) {
      if (!aliases_.mayWrite(*writer, place)) continue;
      context_.remarks.missed(instruction, "load not moved out of the loop: the code at ",
                              LineOf{writer->location}, " may write its place");
      return false;
    }
    if (accesses.isSureToRun(instruction) || aliases_.isAlwaysReadable(place)) return true;
    context_.remarks.missed(instruction,
                            "load not moved out of the loop: it may not run, and may fault");
    return false;
  }

  Function& function_;
  PassContext& context_;
  const Frequencies& frequencies_;
  const Dominators& dominators_;
  AliasAnalysis aliases_;
};

/// A small integer costs no more to make than a register costs to copy.
bool isWorthARegister(const Function& function, const Instruction& instruction) {
  if (function.info(instruction).meaning == Opcode::VectorBuild) return true;
  if (instruction.opcode != Opcode::Copy || !instruction.use(0).isConstant()) return false;
  const Operand& constant = instruction.use(0);
  return constant.isSymbol() || isVector(constant.type) ||
         (constant.isImmediate() &&
          (isFloat(constant.type) ? constant.number != 0 : !fitsIn32Bits(constant.number)));
}

auto keyOfConstant(const Instruction* copy) {
  const Operand& constant = copy->use(0);
  return std::tuple(constant.kind, constant.type, constant.id, constant.number, copy->useCount(),
                    copy->uses().back().number);
}

bool makesCalls(const Function& function, const Block& block) {
  for (const Instruction& instruction : block.instructions()) {
    if (function.has(instruction, Trait::Call)) return true;
  }
  return false;
}

}  // namespace

void hoistInvariants(Function& function, PassContext& context) {
  std::vector<LoopView> loops = prepareLoops(function, context);
  if (loops.empty()) return;
  Hoister hoister(function, context);
  for (const LoopView& loop : loops) hoister.hoistFrom(loop);
  hoister.promoteIn(loops);
}

// Selection makes each constant right where it is used. Across a call, that is the best place.
void hoistConstants(Function& function, PassContext& context) {
  std::vector<LoopView> loops = prepareLoops(function, context);
  if (loops.empty()) return;
  const Frequencies& frequencies = context.analyses.frequencies();
  Forwarding forwarding(function);
  IdVector<InstructionId, uint8_t> isHoisted(function.instructionCount());
  std::vector<Instruction*> copies;
  for (const LoopView& loop : loops) {
    float often = frequencies.of(loop.loop().header) / 4;
    auto callsOften = [&](BlockId block) {
      return frequencies.of(block) >= often && makesCalls(function, function.block(block));
    };
    if (std::ranges::any_of(loop.blocks(), callsOften)) continue;
    copies.clear();
    for (BlockId block : loop.blocks()) {
      if (!loop.owns(block)) continue;
      for (Instruction& copy : function.block(block).body()) {
        if (isWorthARegister(function, copy) && !isHoisted[copy.id]) copies.push_back(&copy);
      }
    }
    // Together the copies may run often though each is rare, as in the handlers of an interpreter.
    std::ranges::stable_sort(copies, {}, keyOfConstant);
    size_t count = 0;
    for (auto first = copies.begin(), end = first; first != copies.end(); first = end) {
      float frequency = 0;
      for (; end != copies.end() && std::ranges::equal((*end)->uses(), (*first)->uses()); ++end) {
        frequency += frequencies.of((*end)->block);
      }
      if (frequency < often || count == kMostConstants) continue;
      displace(function, **first, function.block(loop.preheader()).terminator());
      isHoisted[(*first)->id] = true;
      for (Instruction* same : std::span(first + 1, end)) {
        forwarding.replaceAndErase(*same, (*first)->result());
      }
      ++count;
    }
    context.count("constants hoisted", count);
  }
  forwarding.apply();
}

}  // namespace minicc
