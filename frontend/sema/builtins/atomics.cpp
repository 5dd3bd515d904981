// The `__atomic` and `__sync` builtins. All reduce to a load, a store, an exchange, a
// compare-and-exchange, a fence, or an update of an _Atomic lvalue. On x86-64 every
// read-modify-write is sequentially consistent, so only loads, stores and fences keep their memory
// order.
#include "frontend/sema/builtins/builtins.h"
#include "frontend/sema/conversions.h"
#include "frontend/sema/operators.h"

namespace minicc::c {
namespace {

class AtomicRewriter {
 public:
  explicit AtomicRewriter(const BuiltinCall& call)
      : call_(call), context_(call.context), build_(context_.build), location_(call.location) {}

  Expr* rewrite() {
    using enum Builtin;
    switch (call_.function.builtin) {
      case AtomicLoad: return takeScalar(2), load(order(1));
      case AtomicLoadInto: return takeObject(3), assignThrough(1, load(order(2)));
      case AtomicStore: return takeScalar(3), store(operand(1), order(2));
      case AtomicStoreFrom: return takeObject(3), store(pointee(1), order(2));
      case AtomicExchange: return takeScalar(3), call_.afterArguments(2, exchange(operand(1)));
      case AtomicExchangeInto:
        return takeObject(4), call_.afterArguments(3, assignThrough(2, exchange(pointee(1))));
      case AtomicCompareExchange:
        return takeScalar(6), call_.afterArguments(3, compareExchange(pointee(1), operand(2)));
      case AtomicCompareExchangeFrom:
        return takeObject(6), call_.afterArguments(3, compareExchange(pointee(1), pointee(2)));
      case AtomicTestAndSet:
        takeByte();
        return call_.afterArguments(
            1, build_.convert(exchange(constant(1)), context_.types.boolType()));
      case AtomicClear: return takeByte(), store(constant(0), order(1));
      case AtomicIsLockFree: return isLockFree();
      case SyncBoolCompareAndSwap:
      case SyncValueCompareAndSwap: return takeScalar(3), compareAndSwap();
      case SyncLock: return takeScalar(2), exchange(operand(1));
      case SyncRelease: return takeScalar(1), store(constant(0), fixedOrder(MemoryOrder::Release));
      case SyncFence: return fence(ThreadFence, fixedOrder(MemoryOrder::Sequential));
      case ThreadFence:
      case SignalFence: return fence(call_.function.builtin, order(0));
      default: return takeScalar(isSync() ? 2 : 3), call_.afterArguments(2, update());
    }
  }

 private:
  bool isSync() const { return call_.function.name->name().starts_with("__sync"); }

  /// Checks the number of arguments, and notes the object that the first one points to.
  void takeObject(size_t count) {
    // A `__sync` call may go on to list variables that it protects.
    if (!isSync() || call_.arguments.size() < count) call_.requireArguments(count);
    pointer_ = call_.arguments[0];
    std::string_view name = call_.function.name->name();
    if (unsigned size = takeAtomicSize(name); size != 0 && pointer_->type->isPointer()) {
      pointer_ =
          build_.convert(pointer_, context_.types.pointerTo(context_.types.integer(size, false)));
    }
    if (!pointer_->type->isPointer() || !pointer_->type->base->isComplete ||
        pointer_->type->base->isArray() || pointer_->type->base->size == 0) {
      call_.rejectArgument(0, "a pointer to a complete object");
    }
    type_ = pointer_->type->base->plain;
  }
  void takeScalar(size_t count) {
    takeObject(count);
    if (!type_->isInteger() && !type_->isPointer()) {
      call_.rejectArgument(0, "a pointer to an integer or to a pointer");
    }
  }
  void takeByte() {
    call_.requireArguments(2);
    if (!call_.arguments[0]->type->isPointer()) call_.rejectArgument(0, "a pointer");
    type_ = context_.types.basic(TypeKind::UnsignedChar);
    pointer_ = build_.convert(call_.arguments[0], context_.types.pointerTo(type_));
  }

  Expr* constant(int value) { return build_.integer(value, type_, location_); }
  Expr* operand(size_t index) {
    return checkCast(context_, type_, call_.arguments[index], location_);
  }
  Expr* pointee(size_t index) {
    Expr* pointer = call_.arguments[index];
    if (!pointer->type->isPointer() ||
        (!pointer->type->base->isVoid() && pointer->type->base->size != type_->size)) {
      call_.rejectArgument(index, "a pointer to something of the size of ", type_);
    }
    return build_.dereference(build_.convert(pointer, context_.types.pointerTo(type_)), location_);
  }
  Expr* order(size_t index) {
    if (!call_.arguments[index]->type->isInteger()) call_.rejectArgument(index, "a memory order");
    return call_.arguments[index];
  }
  Expr* fixedOrder(MemoryOrder order) {
    return build_.integer(static_cast<int>(order), context_.types.intType(), location_);
  }

  Expr* assignThrough(size_t index, Expr* value) {
    Expr* assignment = build_.assign(pointee(index), value, location_);
    return build_.cast(assignment, context_.types.voidType(), location_);
  }
  Expr* load(Expr* order) {
    return build_.builtin(Builtin::AtomicLoad, type_, {pointer_, order}, location_);
  }
  Expr* store(Expr* value, Expr* order) {
    return build_.builtin(Builtin::AtomicStore, context_.types.voidType(), {pointer_, value, order},
                          location_);
  }
  Expr* exchange(Expr* value) {
    return build_.builtin(Builtin::AtomicExchange, type_, {pointer_, value}, location_);
  }
  Expr* compareExchange(Expr* expected, Expr* desired) {
    return build_.builtin(Builtin::AtomicCompareExchange, context_.types.boolType(),
                          {pointer_, expected, desired}, location_);
  }
  Expr* fence(Builtin builtin, Expr* order) {
    return build_.builtin(builtin, context_.types.voidType(), {order}, location_);
  }

  Expr* compareAndSwap() {
    Expr* seen = build_.local(build_.newLocal(nullptr, type_, location_), location_);
    Expr* swap = build_.sequence(build_.assign(seen, operand(1), location_),
                                 compareExchange(seen, operand(2)));
    bool yieldsValue = call_.function.builtin == Builtin::SyncValueCompareAndSwap;
    return yieldsValue ? build_.sequence(swap, seen) : swap;
  }

  Expr* isLockFree() {
    call_.requireArguments(2);
    Expr* size = call_.arguments[0];
    if (!size->type->isInteger()) call_.rejectArgument(0, "an integer");
    // As isWordSize, for a size that need not be a constant.
    Expr* setup = nullptr;
    size = build_.share(build_.convert(size, context_.types.sizeType()), setup);
    Expr* last = build_.binary(ExprKind::Subtract, size, 1);
    Expr* isPowerOfTwo =
        build_.binary(ExprKind::Equal, build_.binary(ExprKind::And, size, last, location_), 0);
    Expr* answer = build_.binary(ExprKind::And, build_.binary(ExprKind::Less, last, 8),
                                 isPowerOfTwo, location_);
    // A constant pointer stands for the object's alignment.
    if (Expr* address = call_.arguments[1]; address->is(ExprKind::Integer)) {
      Expr* offset = build_.binary(ExprKind::And, last, integerOf(address));
      answer = build_.binary(ExprKind::And, answer, build_.binary(ExprKind::Equal, offset, 0),
                             location_);
    }
    return build_.sequence(setup,
                           call_.afterArguments(1, build_.convert(answer, call_.type->base)));
  }

  Expr* update() {
    auto [operation, yieldsOldValue] = *findAtomicUpdate(call_.function.name->name());
    TypeTable& types = context_.types;
    if (type_->isBool()) call_.rejectArgument(0, "a pointer to an integer other than '_Bool'");
    // The builtins step a pointer by bytes, but C's atomic_fetch_add steps it by elements.
    if (type_->isPointer() && pointer_->type->base->has(kAtomic)) {
      Expr* target = build_.dereference(pointer_, location_);
      return checkUpdate(context_, operation, target, call_.arguments[1], yieldsOldValue,
                         location_);
    }
    const Type* bits = types.integer(type_->size, false);
    Expr* target = build_.dereference(
        build_.convert(pointer_, types.pointerTo(types.qualified(bits, kAtomic))), location_);
    Expr* amount = checkCast(context_, bits, call_.arguments[1], location_);
    return build_.convert(build_.update(operation, target, amount, bits, yieldsOldValue, location_),
                          type_);
  }

  const BuiltinCall& call_;
  Context& context_;
  TreeBuilder& build_;
  Location location_;
  Expr* pointer_ = nullptr;
  const Type* type_ = nullptr;
};

}  // namespace

unsigned takeAtomicSize(std::string_view& name) {
  for (unsigned size = 1; size <= sizeof(Int128); size *= 2) {
    if (!name.ends_with(concat('_', size))) continue;
    name = name.substr(0, name.rfind('_'));
    return size;
  }
  return 0;
}

std::optional<AtomicUpdate> findAtomicUpdate(std::string_view name) {
  takeAtomicSize(name);
  constexpr std::pair<std::string_view, ExprKind> kOperations[] = {
      {"add", ExprKind::Add}, {"sub", ExprKind::Subtract}, {"and", ExprKind::And},
      {"or", ExprKind::Or},   {"xor", ExprKind::Xor},      {"nand", ExprKind::NotAnd}};
  for (auto [word, operation] : kOperations) {
    if (name == concat("__atomic_fetch_", word) || name == concat("__sync_fetch_and_", word)) {
      return AtomicUpdate{operation, true};
    }
    if (name == concat("__atomic_", word, "_fetch") ||
        name == concat("__sync_", word, "_and_fetch")) {
      return AtomicUpdate{operation, false};
    }
  }
  return std::nullopt;
}

Expr* rewriteAtomicBuiltin(const BuiltinCall& call) { return AtomicRewriter(call).rewrite(); }

}  // namespace minicc::c
