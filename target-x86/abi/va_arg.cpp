// Fetching a variadic argument (psABI section 3.5.7). The list says how far it has come through the
// saved integer registers, the saved float registers and the arguments on the stack.
//
//     enough registers left? ── yes ──► load the pieces from the save area ──┐
//              └── no ──► load from the stack area ──────────────────────────┴──► go on

#include "target-x86/abi/va_arg.h"

#include <algorithm>

#include "mir/ir/edges.h"
#include "target-x86/abi/pieces.h"

namespace minicc::x86 {

namespace {

/// The saved registers of one class.
struct SavedRegisters {
  RegisterClass registerClass;
  int64_t offsetField;
  unsigned stride;
  unsigned end;
};

constexpr SavedRegisters kSaved[] = {
    {RegisterClass::Integer, kIntegerOffsetField, kEightbyte, kSavedFloatsStart},
    {RegisterClass::Float, kFloatOffsetField, kSavedFloatSize, kSaveAreaSize}};

/// Returns the address of the next argument on the stack, and steps past it.
Operand takeFromStack(Builder& builder, Operand list, const Parameter& parameter) {
  ArgumentPlacer placer;
  placer.takeStack(parameter);
  Operand address = builder.load(Type::I64, list.at(kStackAreaField));
  if (int64_t alignment = placer.stackAlignment(); alignment > kEightbyte) {
    Operand padding =
        builder.binary(Opcode::And, builder.unary(Opcode::Neg, address), alignment - 1);
    address = builder.binary(Opcode::PointerAdd, address, padding);
  }
  builder.store(builder.binary(Opcode::PointerAdd, address, int64_t(placer.stackSize())),
                list.at(kStackAreaField));
  return address;
}

/// Returns the address of the next saved register for `type`, and steps past it.
Operand takeFromSaveArea(Builder& builder, Operand list, Type type) {
  const SavedRegisters& saved = kSaved[unsigned(classOf(type))];
  Operand offset = builder.load(Type::I32, list.at(saved.offsetField));
  builder.store(builder.binary(Opcode::Add, offset, saved.stride), list.at(saved.offsetField));
  Operand area = builder.load(Type::I64, list.at(kSaveAreaField));
  return builder.binary(Opcode::PointerAdd, area, builder.resizeInteger(Type::I64, offset, false));
}

void branchUnlessRegistersRemain(Builder& builder, Operand list,
                                 const Classification& classification, BlockId onStack) {
  for (const SavedRegisters& saved : kSaved) {
    unsigned needed = classification.count(saved.registerClass);
    if (needed == 0) continue;
    BlockId enough = builder.function().newBlock(builder.block());
    builder.branch(Condition::UGt, builder.load(Type::I32, list.at(saved.offsetField)),
                   Operand::ofInteger(Type::I32, saved.end - needed * saved.stride), onStack,
                   enough);
    builder.moveToEnd(enough);
  }
}

}  // namespace

void expandVaArg(Function& function, Instruction& vaArg) {
  const Parameter& parameter = function.signatureOf(vaArg).results[0];
  Classification classification = classify(parameter);
  Operand list = vaArg.use(0);
  Builder builder(function, vaArg);
  auto copyFromStack = [&] {
    if (parameter.aggregate->isEmpty) return;
    builder.copyMemory(vaArg.use(1), takeFromStack(builder, list, parameter),
                       parameter.aggregate->size);
  };
  if (classification.pieceCount == 0) {
    if (classification.where != Classification::Registers) copyFromStack();
    return function.erase(vaArg);
  }

  BlockId rest = splitBlock(function, vaArg);
  BlockId onStack = function.newBlock(builder.block());
  builder.moveToEnd(builder.block());
  branchUnlessRegistersRemain(builder, list, classification, onStack);

  if (parameter.aggregate) {
    for (const Piece& piece : classification.pieces()) {
      Operand value = builder.load(piece.type, takeFromSaveArea(builder, list, piece.type));
      storePiece(builder, value, vaArg.use(1), piece);
    }
    builder.jump(rest);
    builder.moveToEnd(onStack);
    copyFromStack();
    builder.jump(rest);
    return function.erase(vaArg);
  }

  Operand inSaveArea = takeFromSaveArea(builder, list, parameter.type);
  builder.jump(rest);
  builder.moveToEnd(onStack);
  Operand inStackArea = takeFromStack(builder, list, parameter);
  builder.jump(rest);
  Instruction& address = builder.phi(rest, Type::I64);
  address.use(0) = inSaveArea;
  address.use(1) = inStackArea;
  function.rewrite(vaArg, Opcode::Load, {address.result().at()});
  vaArg.type = parameter.type;
  vaArg.setAccess({});
}

}  // namespace minicc::x86
