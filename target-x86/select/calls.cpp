// Selection of calls, returns and parameters. lower_abi.cpp has already split the aggregates that
// travel in registers, so a scalar gets the next register if there is one, and the rest go on the
// stack. Registers become Fixed operands, and the allocator moves values into them.

#include <algorithm>

#include "mir/analysis/tail_position.h"
#include "target-x86/abi/convention.h"
#include "target-x86/select/selector.h"
#include "target-x86/target.h"

namespace minicc::x86 {

namespace {

constexpr unsigned kF80Size = sizeOf(Type::F80);

Register place(ArgumentPlacer& placer, const Parameter& parameter) {
  return parameter.aggregate ? Register::None : placer.takeRegister(parameter.type);
}

/// The state after all the parameters of `signature`.
ArgumentPlacer placeAll(const Signature& signature) {
  ArgumentPlacer placer;
  for (const Parameter& parameter : signature.parameters) {
    if (place(placer, parameter) == Register::None) placer.takeStack(parameter);
  }
  return placer;
}

}  // namespace

std::string_view findTailCallObstacle(const Function& function, const Instruction& call) {
  CallSite site = function.siteOf(call);
  if (site.cleanup) return "a cleanup needs the frame";
  if (site.isUntracked) return "it is untracked";
  if (function.is({FunctionFlag::ZeroesUsed, FunctionFlag::ZeroesAll}))
    return "the function clears registers when it returns";
  if (function.is(FunctionFlag::PreservesWindowsRegisters))
    return "the function restores the registers of Windows when it returns";
  ArgumentPlacer needed = placeAll(*site.signature);
  ArgumentPlacer given = placeAll(*function.signature);
  if (needed.stackSize() > given.stackSize())
    return "its arguments need more stack than the function's own parameters have";
  if (needed.stackAlignment() > std::max(given.stackAlignment(), function.target().stackAlignment))
    return "its arguments need more alignment than the function's own parameters have";
  return {};
}

/// The start of `slot`, which is made or enlarged as need be.
Operand Selector::specialSlot(SlotId& slot, SlotKind kind, uint64_t size, uint32_t alignment) {
  if (!slot) slot = function_.slots.add({.kind = kind});
  Slot& room = function_.slots[slot];
  room.size = std::max(room.size, size);
  room.alignment = std::max(room.alignment, alignment);
  return Operand::ofSlot(slot);
}

// The psABI does not ask for narrow arguments to be extended to 32 bits, but clang's code relies on
// it and gcc's does it.
Operand Selector::extended(Operand operand, const Parameter& parameter) {
  if (operand.type >= Type::I32) return operand;
  return builder_.resizeInteger(Type::I32, operand, parameter.isSigned);
}

/// The arguments of a tail call overwrite the function's own, and may be made of them. So all are
/// read first: scalars are in values by now, and aggregates are copied aside.
void Selector::readArguments(std::span<Operand> arguments, const Signature& signature) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    arguments[i] = extended(arguments[i], signature.parameters[i]);
    const Aggregate* aggregate = signature.parameters[i].aggregate;
    if (!aggregate) continue;
    Operand copy = Operand::ofSlot(function_.slots.add({aggregate->size, kEightbyte}));
    builder_.copyMemory(copy, std::exchange(arguments[i], copy), aggregate->size);
  }
}

void Selector::selectCall(Instruction& call) {
  const Signature& signature = function_.signatureOf(call);
  bool isTail = call.isTailCall() && call.next->opcode == Return;  // see selectReturn
  std::span<Operand> arguments = call.uses().subspan(1);
  Operand x87Destination = signature.returnsAggregate() ? arguments.front() : Operand();
  if (x87Destination) arguments = arguments.subspan(1);
  if (isTail) readArguments(arguments, signature);

  // Arguments on the stack come first, since copying one may itself take a call.
  ArgumentPlacer placer;
  operands_.assign(1, call.use(0));
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Parameter& parameter = signature.parameters[i];
    Operand argument = extended(arguments[i], parameter);
    if (Register reg = place(placer, parameter); reg != Register::None) {
      operands_.push_back(argument.fixedTo(reg));
      continue;
    }
    auto offset = int64_t(placer.takeStack(parameter));
    Operand area = isTail
                       ? specialSlot(incoming_, SlotKind::Incoming, placer.stackSize(), kEightbyte)
                       : specialSlot(outgoing_, SlotKind::Outgoing, placer.stackSize(),
                                     placer.stackAlignment());
    if (parameter.aggregate) {
      builder_.copyMemory(area.at(offset), argument, parameter.aggregate->size);
    } else {
      builder_.store(argument, area.at(offset));
    }
  }
  if (signature.isVariadic) {
    operands_.push_back(Operand::ofInteger(Type::I32, placer.floatsTaken()).fixedTo(kRax));
  }
  for (Operand& argument : std::span(operands_).subspan(1)) {
    argument = inRegister(argument.plain()).fixedTo(argument.reg);
  }
  Operand& callee = operands_[0];
  if (!callee.isSymbol() || callee.number != 0) {
    // The epilogue comes before a tail call, and restores the callee-saved registers.
    callee = isTail ? inRegister(callee).fixedTo(kR11) : inRegister(callee);
  }

  if (isTail) {
    countUses(*call.next, -1);
    function_.erase(*call.next);
    builder_.add(opcode(TailCall), Type::None, std::span<const Operand>(), operands_);
    return drop();
  }

  function_.resize(call, call.defCount + operands_.size());
  std::copy(operands_.begin(), operands_.end(), call.uses().begin());
  for (uint32_t i = 0; i < call.defCount; ++i) {
    call.def(i) = call.def(i).fixedTo(resultRegister(signature.results, i));
  }
  call.opcode = opcode(Call);
  call.flags = {};
  builder_.moveBefore(*call.next);
  for (unsigned i = 0; i < x87ResultCount(signature); ++i) {
    popX87(Type::F80, x87Destination.at(int64_t{i} * kF80Size));
  }
}

void Selector::selectReturn(Instruction& exit) {
  if (Instruction* call = exit.previous; call && call->opcode == Opcode::Call) {
    if (isTailCallAndReturn(function_, *call) && findTailCallObstacle(function_, *call).empty()) {
      exit.opcode = opcode(Return);  // The call is selected next, and takes this with it.
      return;
    }
    call->flags.clear({InstructionFlag::Tail, InstructionFlag::MustTail});
  }
  const Signature& signature = *function_.signature;
  for (unsigned i = x87ResultCount(signature); i-- > 0;) {
    pushX87(Type::F80, function_.parameters().result().at(int64_t{i} * kF80Size));
  }
  // Unlike arguments, narrow results are the receiver's to extend.
  for (uint32_t i = 0; i < exit.useCount(); ++i) {
    exit.use(i) = inRegister(exit.use(i)).fixedTo(resultRegister(signature.results, i));
  }
  exit.opcode = opcode(Return);
}

void Selector::selectParameters() {
  const Signature& signature = *function_.signature;
  Instruction& old = function_.parameters();
  builder_.moveBefore(*old.next);
  builder_.location = old.location;
  auto defineAs = [&](Operand def, Operand address) {
    builder_.add(Opcode::Copy, Type::I64, {def}, {address});
  };

  const Operand* def = old.defs().data();
  if (signature.returnsAggregate()) {
    defineAs(*def++,
             Operand::ofSlot(function_.slots.add({signature.results[0].aggregate->size, 16})));
  }
  ArgumentPlacer placer;
  operands_.clear();
  for (const Parameter& parameter : signature.parameters) {
    Operand value = *def++;
    if (Register reg = place(placer, parameter); reg != Register::None) {
      operands_.push_back(value.fixedTo(reg));
      continue;
    }
    auto offset = int64_t(placer.takeStack(parameter));
    if (useCounts_[value.value()].all == 0) continue;
    Operand area = specialSlot(incoming_, SlotKind::Incoming, placer.stackSize(), kEightbyte);
    if (parameter.aggregate) {
      defineAs(value, area.at(offset).plain());
    } else {
      insert(Load, value.type, {value}, {legalize(area.at(offset), {})});
    }
  }

  auto saveRest = [&](Type type, unsigned offset, unsigned stride) {
    for (Register reg; (reg = placer.takeRegister(type)) != Register::None; offset += stride) {
      Operand value = function_.newValue(type);
      operands_.push_back(value.fixedTo(reg));
      insert(Store, type, {}, {value, Operand::ofSlot(saveArea_).at(offset)});
    }
  };
  if (saveArea_) saveRest(Type::I64, placer.integersTaken() * kEightbyte, kEightbyte);
  if (saveArea_ && !function_.is(FunctionFlag::GeneralRegistersOnly)) {
    // Whole registers, since the list may go to a function that reads vectors from it.
    saveRest(Type::V128, kSavedFloatsStart + placer.floatsTaken() * kSavedFloatSize,
             kSavedFloatSize);
  }

  builder_.moveBefore(old);
  builder_.add(Opcode::Parameters, Type::None, operands_, std::span<const Operand>());
  function_.erase(old);
}

void Selector::selectVaStart(Instruction& start) {
  ArgumentPlacer named = placeAll(*function_.signature);
  Operand list = start.use(0);
  Operand stackArea = specialSlot(incoming_, SlotKind::Incoming, named.stackSize(), kEightbyte);
  builder_.store(Operand::ofInteger(Type::I32, int64_t{kEightbyte} * named.integersTaken()),
                 list.at(kIntegerOffsetField));
  builder_.store(
      Operand::ofInteger(Type::I32, kSavedFloatsStart + named.floatsTaken() * kSavedFloatSize),
      list.at(kFloatOffsetField));
  builder_.store(stackArea.at(int64_t(named.stackSize())).plain(), list.at(kStackAreaField));
  builder_.store(specialSlot(saveArea_, SlotKind::Local, kSaveAreaSize, kSavedFloatSize),
                 list.at(kSaveAreaField));
  drop();
}

}  // namespace minicc::x86
