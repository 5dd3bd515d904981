// A call that is the last thing a function does needs no frame of the caller's, unless a pointer
// into that frame has got out. Such a call can be a jump; and a jump to the function's own start is
// a loop, which the other passes can work on.
//
// Additions, or multiplications, may come between a recursive call and the return. They are done
// beforehand instead, into an accumulator:
//
//     f(n) = n < 2 ? 1 : n * f(n - 1)      =>      for (a = 1; n >= 2; n--) a *= n;  return a * 1
//
// A front end may mark such a call itself, and so promise that the frame is not needed. That is
// honoured at every level, or else reported.
//
// Linear in the size of the function.

#include "passes/scalar/tail_calls.h"

#include <algorithm>
#include <vector>

#include "mir/analysis/tail_position.h"
#include "mir/ir/builder.h"
#include "mir/ir/edges.h"
#include "mir/ir/forwarding.h"
#include "mir/ir/module.h"
#include "mir/support/text.h"
#include "passes/analysis/alias_analysis.h"
#include "passes/edit/body_copy.h"

namespace minicc {

namespace {

/// How many blocks that only jump, and how many operations, may lie between a call and the return.
constexpr unsigned kLongestDetour = 4;

struct TailCall {
  Instruction* call;
  Instruction* accumulation;  ///< The last of those that follow the call, or null.
  bool returnsResults;        ///< Or else nothing, or what does not matter.
};

/// What a step of an accumulation adds to the result of the instruction before it.
const Operand& termOf(const Instruction& step) {
  return step.use(step.use(0) == step.previous->result());
}

/// The call that ends `block`, if the function then returns its results.
std::optional<TailCall> findTailCall(const Function& function, BlockId id) {
  const Block* block = &function.block(id);
  Instruction* call = block->terminator().previous;
  Instruction* accumulation = nullptr;
  if (call && (call->opcode == Opcode::Add || call->opcode == Opcode::Mul)) accumulation = call;
  for (unsigned steps = 0; accumulation && call && call->opcode == accumulation->opcode; ++steps) {
    if (steps == kLongestDetour) return {};
    call = call->previous;
  }
  if (!call || call->opcode != Opcode::Call || function.signatureOf(*call).returnsAggregate())
    return {};
  for (const Instruction& step : Forwards(call->next, &block->terminator())) {
    if (call->defCount != 1 || std::ranges::count(step.uses(), step.previous->result()) == 0)
      return {};
    for (const Instruction* earlier = &step; earlier != call;) {
      earlier = earlier->previous;
      if (termOf(step) == earlier->result()) return {};
    }
  }

  Edge detour[kLongestDetour];
  unsigned length = 0;
  for (; block->terminator().opcode == Opcode::Jump;
       block = &function.block(detour[length++].block)) {
    if (length == kLongestDetour || !function.block(block->successor()).body().empty()) return {};
    detour[length] = block->successors[0];
  }
  const Instruction& exit = block->terminator();
  if (exit.opcode != Opcode::Return) return {};
  std::span<const Operand> results = accumulation ? accumulation->defs() : call->defs();
  if (exit.useCount() > results.size()) return {};
  for (uint32_t i = 0; i < exit.useCount(); ++i) {
    Operand returned = exit.use(i);
    for (unsigned step = length; step-- > 0;) {
      const Instruction* phi = function.definition(returned);
      if (phi && phi->block == detour[step].block) returned = phi->use(detour[step].index);
    }
    if (returned != results[i]) return {};
  }
  return TailCall{call, accumulation, exit.useCount() != 0};
}

/// Drops the calls during which something may still point into the frame.
void keepThoseThatNeedNoFrame(const Function& function, PassContext& context,
                              std::vector<TailCall>& calls) {
  if (calls.empty()) return;
  // The callee's arguments may take the place of one that is on the stack.
  bool isNeeded = function.signature->returnsAggregate() ||
                  std::ranges::any_of(function.signature->parameters, &Parameter::aggregate);
  bool usesSlots = false;
  for (BlockId block : function.blocks()) {
    for (const Instruction& instruction : function.block(block).instructions()) {
      isNeeded |= instruction.opcode == Opcode::Alloca ||
                  instruction.opcode == Opcode::FrameAddress ||
                  instruction.opcode == Opcode::VaStart;
      usesSlots |= std::ranges::any_of(instruction.uses(), &Operand::isSlot);
    }
  }
  std::optional<AliasAnalysis> aliases;
  if (usesSlots) {
    aliases.emplace(function, context);
    for (uint32_t slot = 0; slot < function.slots.size(); ++slot)
      isNeeded |= aliases->escapes({Origin::Slot, slot});
  }
  std::erase_if(calls, [&](const TailCall& tail) {
    auto isInFrame = [&](const Operand& use) {
      return aliases && aliases->originOf(use).kind == Origin::Slot;
    };
    if (tail.call->isTailCall()) return false;
    if (!isNeeded && std::ranges::none_of(tail.call->uses(), isInFrame)) return false;
    context.remarks.missed(*tail.call, "not a tail call: the callee may use the caller's frame");
    return true;
  });
}

bool isRecursive(const Function& function, const Instruction& call) {
  auto isAggregate = [](const Parameter& parameter) { return parameter.aggregate != nullptr; };
  return call.use(0) == Operand::ofSymbol(function.symbol) &&
         matchesCallee(function, call, function) &&
         std::ranges::none_of(function.signature->parameters, isAggregate);
}

void turnIntoLoop(Function& function, std::span<const TailCall> calls,
                  const Instruction* accumulation) {
  Instruction& parameters = function.parameters();
  BlockId header = splitBlock(function, *parameters.next);
  Builder builder(function, function.entry(), function.location);
  builder.jump(header);

  // The phis take over the parameters' values, so that no use needs to change.
  builder.moveBefore(*function.block(header).first);
  for (Operand& parameter : parameters.defs()) {
    Operand incoming = function.newValue(parameter.type);
    builder.add(Opcode::Phi, parameter.type, {parameter}, {incoming});
    parameter = incoming;
  }
  function.noteDefinitions(parameters);
  Opcode operation = accumulation ? accumulation->opcode : Opcode::Add;
  Operand total;
  if (accumulation) {
    total = function.newValue(accumulation->type);
    builder.add(Opcode::Phi, total.type, {total},
                {Operand::ofInteger(total.type, operation == Opcode::Mul)});
  }

  for (auto [call, last, returnsResults] : calls) {
    BlockId block = call->block;
    builder.moveBefore(*call);
    builder.location = call->location;
    Operand next = total;
    for (const Instruction& step : Forwards(call->next, (last ? last : call)->next))
      next = builder.binary(operation, next, termOf(step));
    removeSuccessors(function, block);
    for (Instruction& dead : Forwards(call, nullptr)) function.erase(dead);
    builder.moveToEnd(block);
    builder.jump(header);
    uint32_t position = 0;
    for (Instruction& phi : function.block(header).phis()) {
      phi.uses().back() = position++ < parameters.defCount ? call->use(position) : next;
    }
  }
  removeUnreachableBlocks(function);

  for (BlockId block : function.blocks()) {
    Instruction& exit = function.block(block).terminator();
    if (total && exit.opcode == Opcode::Return && exit.useCount() != 0)
      exit.use(0) = Builder(function, exit).binary(operation, total, exit.use(0));
  }
}

std::string_view findObstacle(const Function& function, const Instruction& call) {
  auto ask = function.target().findTailCallObstacle;
  return ask ? ask(function, call) : "";
}

void giveUp(const Function& function, Instruction& call, std::string_view why,
            PassContext& context) {
  Location location = function.sourceOf(call.location);
  if (call.is(InstructionFlag::MustTail))
    throw CompileError{location, concat("the 'musttail' call cannot be a jump: ", why)};
  context.warnings.push_back(
      {"tail-call", location, concat("the 'tail' call cannot be a jump: ", why)});
  call.flags.clear(InstructionFlag::Tail);
}

}  // namespace

void keepTailCalls(Function& function, PassContext& context) {
  if (!std::exchange(function.hasTailCalls, false)) return;
  TailPositions positions(function);
  for (BlockId block : function.blocks()) {
    for (Instruction* call = function.block(block).first; call; call = call->next) {
      if (call->opcode != Opcode::Call || !call->isTailCall()) continue;
      std::string_view obstacle = positions.findWorkAfter(*call);
      if (obstacle.empty()) obstacle = findObstacle(function, *call);
      if (!obstacle.empty()) {
        giveUp(function, *call, obstacle, context);
        continue;
      }
      returnAtOnce(function, *call);
      function.hasTailCalls = true;
    }
  }
  removeUnreachableBlocks(function);
}

void removeTailRecursion(Function& function, PassContext& context) {
  if (function.is({FunctionFlag::KeepsCalls, FunctionFlag::Opaque})) return;
  const Module& module = function.module();
  if (!context.moduleFacts || !module.isFinal(module.symbol(function.symbol))) return;
  std::vector<TailCall> calls;
  const Instruction* accumulation = nullptr;
  for (BlockId block : function.blocks()) {
    std::optional<TailCall> tail = findTailCall(function, block);
    if (!tail || !isRecursive(function, *tail->call)) continue;
    if (tail->accumulation) {
      // No other call could be a jump, with a total to apply to its result.
      bool fits = tail->returnsResults && !function.hasTailCalls &&
                  (!accumulation || accumulation->opcode == tail->accumulation->opcode);
      if (!fits) continue;
      accumulation = tail->accumulation;
    }
    calls.push_back(*tail);
  }
  keepThoseThatNeedNoFrame(function, context, calls);
  if (calls.empty()) return;
  for (const TailCall& tail : calls)
    context.remarks.done(*tail.call, "recursion turned into a loop");
  context.count("recursive calls turned into loops", calls.size());
  turnIntoLoop(function, calls, accumulation);
}

void markTailCalls(Function& function, PassContext& context) {
  if (function.is(FunctionFlag::KeepsCalls)) return;
  std::vector<TailCall> calls;
  for (BlockId block : function.blocks()) {
    std::optional<TailCall> tail = findTailCall(function, block);
    if (!tail || tail->accumulation || tail->call->isTailCall()) continue;
    std::string_view obstacle = findObstacle(function, *tail->call);
    if (obstacle.empty()) {
      calls.push_back(*tail);
    } else {
      context.remarks.missed(*tail->call, "not a tail call: ", obstacle);
    }
  }
  keepThoseThatNeedNoFrame(function, context, calls);
  for (auto [call, accumulation, returnsResults] : calls) {
    call->flags.set(InstructionFlag::Tail);
    context.remarks.done(*call, "tail call");
    returnAtOnce(function, *call);
  }
  context.count("tail calls", calls.size());
  if (!calls.empty()) removeUnreachableBlocks(function);
}

}  // namespace minicc
