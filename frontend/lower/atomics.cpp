// Atomic accesses. They move a value's bytes, here called its word: an integer if the size is one
// that the processor handles, and otherwise the address of a copy, which goes to libatomic.
#include <algorithm>
#include <bit>

#include "frontend/lower/function_lowering.h"

namespace minicc::c {
namespace {

MemoryAccess atomicAccess(const Place& place, Ordering ordering) {
  MemoryAccess access;
  access.alignmentLog2 = std::countr_zero(place.type->size);
  access.isVolatile = place.type->has(kVolatile);
  access.ordering = ordering;
  return access;
}

bool isLockFree(const Place& place) { return isWordSize(place.type->size); }

}  // namespace

/// An order that is not a constant gets the strongest.
Ordering FunctionLowering::orderingOf(const Expr* order) {
  discard(order);
  if (!order->is(ExprKind::Integer)) return Ordering::Sequential;
  switch (static_cast<MemoryOrder>(integerOf(order))) {
    case MemoryOrder::Relaxed: return Ordering::Relaxed;
    case MemoryOrder::Consume:
    case MemoryOrder::Acquire: return Ordering::Acquire;
    case MemoryOrder::Release: return Ordering::Release;
    case MemoryOrder::AcquireRelease: return Ordering::AcquireRelease;
    default: return Ordering::Sequential;
  }
}

Operand FunctionLowering::toWord(Value value, const Type* type) {
  if (isWordSize(type->size))
    return reinterpret(value, type, types_.integer(type->size, false)).first;
  Place copy = temporary(type);
  store(copy, value);
  return copy.address;
}

Value FunctionLowering::fromWord(Operand word, const Type* type) {
  if (isWordSize(type->size)) return reinterpret({word}, types_.integer(type->size, false), type);
  return load({word, type->plain, nullptr, 1, true});
}

Value FunctionLowering::callAtomicLibrary(std::string_view name, const Place& place,
                                          std::initializer_list<Operand> words) {
  bool compares = name.ends_with("compare_exchange");
  std::vector<Argument> arguments = {
      {types_.sizeType(), constant(place.type->size, types_.sizeType())},
      {types_.voidPointer(), {emit().pointerTo(place.address)}}};
  for (Operand word : words) arguments.push_back({types_.voidPointer(), {word.plain()}});
  Value order = constant(static_cast<int>(MemoryOrder::Sequential), types_.intType());
  arguments.insert(arguments.end(), compares ? 2 : 1, {types_.intType(), order});
  return callRuntime(name, compares ? types_.boolType() : types_.voidType(), arguments);
}

/// libatomic uses the same instruction, so the two can share an object.
bool FunctionLowering::canSwapPair(const Place& place) const {
  return function_.features().has(Feature::Cx16) && place.type->isInt128();
}

Test FunctionLowering::compareExchangePair(const Place& place, Operand expected, Operand desired) {
  constexpr int64_t kHalf = sizeof(uint64_t);
  auto half = [&](Operand pair, int64_t index) {
    return emit().load(MirType::I64, pair.at(index * kHalf));
  };
  Operand found[] = {function_.newValue(MirType::I64), function_.newValue(MirType::I64)};
  Operand succeeded = function_.newValue(MirType::I8);
  Instruction& swap = emit().add(
      Opcode::InlineAsm, MirType::None, {found[0], found[1], succeeded},
      {place.address, half(expected, 0), half(expected, 1), half(desired, 0), half(desired, 1)});
  swap.detail = function_.inlineAsms.size();
  function_.inlineAsms.push_back(
      {"lock cmpxchg16b %3\n\tsete %2", {"a", "d", "r", "m", "0", "1", "b", "c"}, {}});
  builder_.store(found[0], expected);
  builder_.store(found[1], expected.at(kHalf));
  return holds(succeeded);
}

Operand FunctionLowering::loadWord(const Place& place, Ordering ordering) {
  if (isLockFree(place)) {
    return emit().load(integerOfSize(place.type->size), place.address,
                       atomicAccess(place, ordering));
  }
  Operand word = temporary(place.type).address;
  callAtomicLibrary("__atomic_load", place, {word});
  return word;
}

void FunctionLowering::storeWord(const Place& place, Operand word, Ordering ordering) {
  if (isLockFree(place)) return emit().store(word, place.address, atomicAccess(place, ordering));
  if (canSwapPair(place)) return void(exchangeWord(place, word));
  callAtomicLibrary("__atomic_store", place, {word});
}

Operand FunctionLowering::modifyWord(Opcode opcode, const Place& place,
                                     std::initializer_list<Operand> uses) {
  MirType type = integerOfSize(place.type->size);
  Operand old = emit().compute(opcode, type, type, uses);
  builder_.last().setAccess(atomicAccess(place, Ordering::Sequential));
  return old;
}

Operand FunctionLowering::exchangeWord(const Place& place, Operand word) {
  if (isLockFree(place)) return modifyWord(Opcode::AtomicExchange, place, {word, place.address});
  Operand old = temporary(place.type).address;
  if (!canSwapPair(place)) return callAtomicLibrary("__atomic_exchange", place, {word, old}), old;
  BlockId retry = newBlock();
  BlockId done = newBlock();
  emit().copyMemory(old, place.address, place.type->size);
  continueAt(retry);
  branchOn(compareExchangePair(place, old, word), done, retry);
  continueAt(done);
  return old;
}

Test FunctionLowering::compareExchangeWord(const Place& place, Operand& expected, Operand desired) {
  if (canSwapPair(place)) return compareExchangePair(place, expected, desired);
  if (!isLockFree(place)) {
    return holds(callAtomicLibrary("__atomic_compare_exchange", place, {expected, desired}).first);
  }
  Operand found = modifyWord(Opcode::CompareExchange, place, {expected, desired, place.address});
  return {Condition::Eq, found, std::exchange(expected, found)};
}

Value FunctionLowering::updateAtomically(const UpdateExpr& update, const Place& place,
                                         Value operand) {
  const Type* type = update.type;
  ExprKind operation = update.operation;
  bool adds = operation == ExprKind::Add || operation == ExprKind::Subtract ||
              operation == ExprKind::PointerAdd;
  if (adds && isInteger(registerTypeOf(update.computationType)) && !type->isBool()) {
    Operand amount = emit().resizeInteger(registerTypeOf(type), operand.first, false);
    if (operation == ExprKind::Subtract)
      amount = fold(Opcode::Sub, Operand::ofInteger(amount.type, 0), amount);
    Operand old = modifyWord(Opcode::AtomicAdd, place, {amount, place.address});
    return {update.yieldsOldValue ? old : fold(Opcode::Add, old, amount)};
  }

  BlockId retry = newBlock();
  BlockId done = newBlock();
  continueAt(retry);
  // A torn guess only makes the swap fail.
  Operand word = canSwapPair(place) ? toWord(load({place.address, type, nullptr, 1, true}), type)
                                    : loadWord(place, Ordering::Relaxed);
  Value old = fromWord(word, type);
  Value result = updated(update, old, operand);
  branchOn(compareExchangeWord(place, word, toWord(result, type)), done, retry, Hint::True);
  continueAt(done);
  return update.yieldsOldValue ? old : result;
}

Value FunctionLowering::lowerCompareExchange(const BuiltinExpr& call, const Place& place) {
  Place expected = placeOf(call.arguments[1]);
  Operand desired = toWord(evaluate(call.arguments[2]), place.type);
  Operand word = toWord(load(expected), place.type);
  Operand succeeded = truthOf(compareExchangeWord(place, word, desired));
  // On success nothing may be written: the expected value can be in memory that is now shared.
  BlockId failed = newBlock();
  BlockId done = newBlock();
  branchOn(holds(succeeded), done, failed);
  continueAt(failed);
  store(expected, fromWord(word, place.type));
  continueAt(done);
  return {emit().resizeInteger(MirType::I8, succeeded, false)};
}

Value FunctionLowering::lowerAtomicBuiltin(const BuiltinExpr& call) {
  std::span<Expr* const> arguments = call.arguments;
  if (call.builtin == Builtin::ThreadFence || call.builtin == Builtin::SignalFence) {
    MemoryAccess access;
    access.ordering = orderingOf(arguments[0]);
    // A signal handler runs on the same processor, so only the compiler must keep the order.
    if (call.builtin == Builtin::SignalFence) access.ordering = Ordering::AcquireRelease;
    if (access.ordering != Ordering::Relaxed)
      emit().add(Opcode::Fence, MirType::None, {}, {}).setAccess(access);
    return {};
  }
  Place place = pointeeOf(arguments[0]);
  if (call.builtin == Builtin::AtomicLoad)
    return fromWord(loadWord(place, orderingOf(arguments[1])), call.type);
  if (call.builtin == Builtin::AtomicCompareExchange) return lowerCompareExchange(call, place);
  Operand word = toWord(evaluate(arguments[1]), place.type);
  if (call.builtin == Builtin::AtomicExchange)
    return fromWord(exchangeWord(place, word), call.type);
  storeWord(place, word, orderingOf(arguments[2]));
  return {};
}

}  // namespace minicc::c
