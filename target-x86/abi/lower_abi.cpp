// Applies the calling convention to aggregates while the code is still generic, so that the
// optimizer sees their loads and stores and can remove them.
//
//     call @f(struct { double x; int n; } at %p)   =>   %x = load.f64 [%p]
//                                                       %n = load.i64 [%p + 8]
//                                                       call @f(%x, %n)
//
// A result that travels in memory becomes a pointer, passed first and returned. What is left for
// selection is scalars, aggregate arguments that go on the stack, and results on the x87 stack.
// Running the pass again changes nothing.

#include <algorithm>
#include <vector>

#include "mir/analysis/tail_position.h"
#include "mir/ir/edges.h"
#include "mir/ir/forwarding.h"
#include "mir/ir/module.h"
#include "target-x86/abi/pieces.h"
#include "target-x86/abi/va_arg.h"
#include "target-x86/target.h"

namespace minicc::x86 {

namespace {

bool hasAggregates(const Signature& signature) {
  for (const Parameter& parameter : signature.parameters) {
    if (parameter.aggregate) return true;
  }
  return signature.returnsAggregate();
}

/// A signature after lowering, and what became of each part of the original.
struct Lowering {
  const Signature* signature;
  bool splitsResult = false;
  bool returnsPointer = false;
  Classification result = {};
  /// `where` is Registers for exactly the aggregates that are split.
  std::vector<Classification> parameters = {};
};

Lowering lowerSignature(Module& module, const Signature& original) {
  Lowering lowering{};
  std::vector<Parameter> parameters;
  std::vector<Parameter> results(original.results.begin(), original.results.end());
  ArgumentPlacer placer;

  if (original.returnsAggregate()) {
    lowering.result = classify(original.results[0]);
    lowering.splitsResult = lowering.result.where == Classification::Registers;
    lowering.returnsPointer = lowering.result.where == Classification::Memory;
    if (lowering.splitsResult) results.clear();
    for (const Piece& piece : lowering.result.pieces()) results.push_back({piece.type});
    if (lowering.returnsPointer) {
      results = {{Type::I64}};
      parameters.push_back({.type = Type::I64, .isRestrict = true});
      placer.takeRegister(Type::I64);
    }
  }

  for (const Parameter& parameter : original.parameters) {
    Classification classification = classify(parameter);
    if (parameter.aggregate && placer.fitsInRegisters(classification)) {
      for (const Piece& piece : classification.pieces()) {
        parameters.push_back({piece.type, parameter.isSigned});
        placer.takeRegister(piece.type);
      }
    } else if (parameter.aggregate && parameter.aggregate->isEmpty) {
      classification = {};
    } else {
      parameters.push_back(parameter);
      if (!parameter.aggregate) placer.takeRegister(parameter.type);
      classification = {Classification::Memory};
    }
    lowering.parameters.push_back(classification);
  }
  Signature lowered = original;
  lowered.parameters = parameters;
  lowered.results = results;
  lowering.signature = &module.keep(lowered);
  return lowering;
}

/// If it `handsOnResult`, a return follows, and is given the pieces as they come.
void lowerCall(Function& function, Instruction& call, bool handsOnResult = false) {
  const Signature& original = function.signatureOf(call);
  Lowering lowering = lowerSignature(function.module(), original);
  Builder builder(function, call);

  std::vector<Operand> arguments;
  const Operand* argument = call.uses().data() + 1;
  Operand destination = original.returnsAggregate() ? *argument++ : Operand();
  if (destination && !lowering.splitsResult) arguments.push_back(destination);
  for (const Classification& parameter : lowering.parameters) {
    if (parameter.where != Classification::Registers) arguments.push_back(*argument);
    for (const Piece& piece : parameter.pieces()) {
      arguments.push_back(loadPiece(builder, *argument, piece));
    }
    ++argument;
  }

  Instruction& lowered = builder.call(*lowering.signature, call.use(0), arguments);
  CallSite site = function.siteOf(call);
  site.signature = lowering.signature;
  function.callSites[lowered.detail] = site;
  lowered.flags = call.flags;
  if (destination) lowered.flags.clear({InstructionFlag::ReadOnly, InstructionFlag::Pure});
  function.erase(call);
  std::copy(call.defs().begin(), call.defs().end(), lowered.defs().begin());
  function.noteDefinitions(lowered);

  builder.moveBefore(*lowered.next);
  if (handsOnResult) {
    builder.returnValues(lowered.defs());
    return function.erase(*builder.last().next);
  }
  if (!lowering.splitsResult) return;
  for (unsigned i = 0; i < lowering.result.pieceCount; ++i) {
    storePiece(builder, lowered.def(i), destination, lowering.result.pieces()[i]);
  }
}

/// An aggregate that a tail call hands on stays in its registers.
void lowerTailCalls(Function& function) {
  TailPositions positions(function);
  for (BlockId block : function.blocks()) {
    for (Instruction& call : function.block(block).instructions()) {
      if (call.opcode != Opcode::Call || !call.isTailCall() ||
          !positions.findWorkAfter(call).empty()) {
        continue;
      }
      returnAtOnce(function, call);
      lowerCall(function, call, true);
      break;
    }
  }
  removeUnreachableBlocks(function);
}

/// A slot with room for whole pieces, so that each moves in one instruction.
Operand newSlotFor(Function& function, const Aggregate& aggregate) {
  Slot slot{alignUp(aggregate.size, kEightbyte), std::max(aggregate.alignment, kEightbyte)};
  return Operand::ofSlot(function.slots.add(slot));
}

void lowerReturns(Function& function, const Lowering& lowering, Operand result) {
  for (BlockId block : function.blocks()) {
    Instruction& exit = function.block(block).terminator();
    if (exit.opcode != Opcode::Return || exit.useCount() != 0) continue;
    Builder builder(function, exit);
    std::vector<Operand> values;
    if (lowering.returnsPointer) values.push_back(result);
    for (const Piece& piece : lowering.result.pieces()) {
      values.push_back(builder.load(piece.type, result.at(piece.offset)));
    }
    builder.returnValues(values);
    function.erase(exit);
  }
}

void lowerParameters(Function& function) {
  const Signature& original = *function.signature;
  Lowering lowering = lowerSignature(function.module(), original);
  Instruction& old = function.parameters();
  Builder builder(function, *old.next);
  builder.location = old.location;
  Forwarding forwarding(function);

  std::vector<Operand> defs;
  const Operand* def = old.defs().data();
  Operand result = original.returnsAggregate() ? *def++ : Operand();
  if (lowering.splitsResult) {
    forwarding.replace(result.value(), newSlotFor(function, *original.results[0].aggregate));
  } else if (result) {
    defs.push_back(result);
  }
  for (size_t i = 0; i < original.parameters.size(); ++i, ++def) {
    if (lowering.parameters[i].where != Classification::Registers) {
      defs.push_back(*def);
      continue;
    }
    Operand copy = newSlotFor(function, *original.parameters[i].aggregate);
    forwarding.replace(def->value(), copy);
    for (const Piece& piece : lowering.parameters[i].pieces()) {
      defs.push_back(function.newValue(piece.type));
      builder.store(defs.back(), copy.at(piece.offset));
    }
  }

  builder.moveBefore(old);
  builder.add(Opcode::Parameters, Type::None, defs, std::span<const Operand>());
  function.erase(old);
  function.signature = lowering.signature;
  if (lowering.splitsResult || lowering.returnsPointer) lowerReturns(function, lowering, result);
  forwarding.apply();
}

}  // namespace

void lowerAbi(Function& function) {
  if (function.hasTailCalls && function.signature->returnsAggregate()) lowerTailCalls(function);
  if (hasAggregates(*function.signature)) lowerParameters(function);

  std::vector<Instruction*> vaArgs;
  for (BlockId block : function.blocks()) {
    for (Instruction& instruction : function.block(block).instructions()) {
      if (instruction.opcode == Opcode::VaArg) {
        vaArgs.push_back(&instruction);
      } else if (instruction.opcode == Opcode::Call &&
                 hasAggregates(function.signatureOf(instruction))) {
        lowerCall(function, instruction);
      }
    }
  }
  // Last first, so that splitting a block moves each instruction once.
  for (; !vaArgs.empty(); vaArgs.pop_back()) expandVaArg(function, *vaArgs.back());
}

}  // namespace minicc::x86
