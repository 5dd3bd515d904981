#include "passes/edit/linear.h"

#include "mir/ir/evaluate.h"

namespace minicc {

namespace {

/// How many operations may lie between a counter and an address.
constexpr unsigned kDeepestExpression = 5;
constexpr Operand kZero = Operand::ofInteger(Type::I64, 0);

}  // namespace

std::optional<LinearAddress> LinearAddress::of(Function& function, const LoopView& loop,
                                               const Operand& pointer) {
  LinearAddress address(function, loop, pointer);
  if (!address.isLinear(address.pointer_, kDeepestExpression) || !address.counter_)
    return std::nullopt;
  // An address that is made from an integer must not come to look derived from its first value.
  for (Operand base = pointer; !loop.isInvariant(base);) {
    const Instruction& source = *function.definition(base);
    if (source.isPhi() && address.counter_->increment->opcode == Opcode::PointerAdd) break;
    if (source.opcode != Opcode::PointerAdd) return std::nullopt;
    base = source.use(0);
  }
  return address;
}

/// The first counter that this meets is the one.
bool LinearAddress::isLinear(const Operand& x, unsigned depth) {
  if (loop_->isInvariant(x)) return true;
  Instruction& source = *function_->definition(x);
  if (source.type != Type::I64 || depth == 0) return false;
  auto both = [&] {
    return isLinear(source.use(0), depth - 1) && isLinear(source.use(1), depth - 1);
  };
  switch (source.opcode) {
    case Opcode::Phi:
      if (!counter_ && source.block == loop_->loop().header) counter_ = loop_->counterAt(source);
      return counter_ && counter_->phi == &source;
    case Opcode::PointerAdd:
    case Opcode::Add:
    case Opcode::Sub: return both();
    case Opcode::Neg: return isLinear(source.use(0), depth - 1);
    case Opcode::Shl:
      return source.use(1).isImmediate() && source.use(1).unsignedNumber() < 64 && both();
    case Opcode::Mul:
      return (loop_->isInvariant(source.use(0)) || loop_->isInvariant(source.use(1))) && both();
    default: return false;
  }
}

Operand LinearAddress::emit(Opcode opcode, const Operand& a, const Operand& b) const {
  if (a.isImmediate() && b.isImmediate()) return *evaluate(opcode, Type::I64, a, b);
  return loop_->beforeLoop().binary(opcode, a, b);
}

Operand LinearAddress::valueAt(const Operand& x, const Operand& count) const {
  if (loop_->isInvariant(x)) return x;
  const Instruction& source = *function_->definition(x);
  if (source.isPhi()) return count;
  Operand a = valueAt(source.use(0), count);
  return source.opcode == Opcode::Neg ? emit(Opcode::Sub, kZero, a)
                                      : emit(source.opcode, a, valueAt(source.use(1), count));
}

Operand LinearAddress::slopeOf(const Operand& x) const {
  if (loop_->isInvariant(x)) return kZero;
  const Instruction& source = *function_->definition(x);
  if (source.isPhi()) return Operand::ofInteger(Type::I64, 1);
  if (source.opcode == Opcode::Neg) return emit(Opcode::Sub, kZero, slopeOf(source.use(0)));
  if (source.opcode == Opcode::Mul || source.opcode == Opcode::Shl) {
    uint32_t factor = loop_->isInvariant(source.use(1));
    return emit(source.opcode, slopeOf(source.use(1 - factor)), source.use(factor));
  }
  Operand a = slopeOf(source.use(0));
  return emit(source.opcode == Opcode::Sub ? Opcode::Sub : Opcode::Add, a, slopeOf(source.use(1)));
}

}  // namespace minicc
