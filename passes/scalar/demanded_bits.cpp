// C computes in `int`, so code on bytes and shorts extends and masks its values at every step.
// Often nothing reads the bits that this changes.
//
//     %s = phi i16 %start, %next              %s = phi i32 %wideStart, %2
//     %1 = zext %s                    =>      %2 = mul %s, 31
//     %2 = mul %1, 31
//     %next = trunc %2
//
// A backward analysis finds the *demanded bits* of each integer: those that may reach a store, a
// comparison or anything else that reads all of its operands. A mask that keeps them all is
// dropped. So is an extension whose new bits are not among them, for which narrow phis and selects
// become wide.
//
// A value is visited again only when more of its bits are demanded, so the pass is linear.

#include "passes/scalar/demanded_bits.h"

#include <algorithm>
#include <bit>

#include "mir/ir/builder.h"
#include "mir/ir/forwarding.h"
#include "mir/ir/variable_states.h"

namespace minicc {

namespace {

using enum Opcode;

uint64_t allBitsOf(Type type) { return zeroExtend(-1, type); }

bool isExtension(const Instruction& instruction) {
  return instruction.opcode == ZExt || instruction.opcode == SExt;
}

/// The bits of use `index` on which the bits `demanded` of an integer result depend.
uint64_t demandedOfUse(const Instruction& user, uint32_t index, uint64_t demanded) {
  uint64_t all = allBitsOf(user.use(index).type);
  uint64_t sign = all ^ all >> 1;
  const Operand& last = user.uses().back();
  switch (user.opcode) {
    case And: return last.isImmediate() ? demanded & last.number : demanded;
    case Or:
    case Xor:
    case Not:
    case Phi:
    case Trunc: return demanded;
    case Select: return index < 2 ? all : demanded;
    case ZExt: return demanded & all;
    case SExt: return (demanded & all) | (demanded & ~all ? sign : 0);
    case Add:
    case Sub:
    case Mul:
    case Neg: return demanded ? UINT64_MAX >> std::countl_zero(demanded) : 0;
    case Shl:
    case LShr:
    case AShr:
      if (!last.isImmediate() || last.unsignedNumber() >= bitsOf(user.type)) return all;
      if (user.opcode == Shl) return demanded >> last.number;
      return (demanded << last.number & all) |
             (user.opcode == AShr && demanded & ~(all >> last.number) ? sign : 0);
    default: return all;
  }
}

bool definesInteger(const Instruction& instruction) {
  return instruction.defCount == 1 && isInteger(instruction.def().type);
}

IdVector<ValueId, uint64_t> findDemandedBits(const Function& function,
                                             std::span<const BlockId> order) {
  IdVector<ValueId, uint64_t> demanded(function.valueCount());
  IdVector<ValueId, uint8_t> isVisited(function.valueCount());
  std::vector<const Instruction*> again;
  auto visit = [&](const Instruction& user) {
    bool isInteger = definesInteger(user);
    if (isInteger) isVisited[user.def().value()] = true;
    for (uint32_t i = 0; i < user.useCount(); ++i) {
      const Operand& use = user.use(i);
      if (!use.isValue() || !minicc::isInteger(use.type)) continue;
      uint64_t bits =
          isInteger ? demandedOfUse(user, i, demanded[user.def().value()]) : allBitsOf(use.type);
      if ((bits & ~demanded[use.value()]) == 0) continue;
      demanded[use.value()] |= bits;
      if (std::exchange(isVisited[use.value()], false)) again.push_back(function.definition(use));
    }
  };
  for (size_t i = order.size(); i-- > 0;) {
    for (const Instruction& instruction : function.block(order[i]).reversed()) visit(instruction);
  }
  while (!again.empty()) {
    const Instruction& instruction = *again.back();
    again.pop_back();
    visit(instruction);
  }
  return demanded;
}

class Simplifier {
 public:
  Simplifier(Function& function, PassContext& context)
      : function_(function),
        context_(context),
        order_(context.analyses.reversePostOrder()),
        demanded_(findDemandedBits(function, order_)),
        forwarding_(function) {}

  void run() {
    std::vector<Instruction*> needless;
    for (BlockId block : order_) {
      for (Instruction& instruction : function_.block(block).body()) {
        if (!definesInteger(instruction)) continue;
        uint64_t demanded = demanded_[instruction.def().value()];
        if (isNeedless(instruction, demanded)) {
          needless.push_back(&instruction);
        } else if (Instruction* own = splitExtension(instruction, demanded)) {
          needless.push_back(own);
        }
      }
    }
    if (needless.empty()) return;
    for (Instruction* instruction : needless) drop(*instruction);
    widenOperands();
    for (BlockId block : order_) {
      for (Instruction& instruction : function_.block(block).instructions())
        noteIfAltered(instruction);
    }
    forwarding_.apply();
  }

 private:
  /// Where only some users of an extension need it, one that does not gets a copy of its own.
  Instruction* splitExtension(Instruction& user, uint64_t demanded) {
    const Instruction* extension = user.useCount() ? function_.definition(user.use(0)) : nullptr;
    if (!extension || !isExtension(*extension)) return nullptr;
    demanded = demandedOfUse(user, 0, demanded);
    if (!isNeedless(*extension, demanded) || isNeedless(*extension, demanded_[user.use(0).value()]))
      return nullptr;
    Builder builder(function_, user);
    user.use(0) = builder.convert(extension->opcode, Type::I32, extension->use(0));
    demanded_.grow(function_.valueCount());
    demanded_[user.use(0).value()] = demanded;
    return &builder.last();
  }

  bool isNeedless(const Instruction& instruction, uint64_t demanded) const {
    if (instruction.opcode == And)
      return instruction.use(1).isImmediate() && (demanded & ~instruction.use(1).number) == 0;
    if (!isExtension(instruction) || instruction.def().type != Type::I32 ||
        demanded > allBitsOf(instruction.type)) {
      return false;
    }
    const Instruction* source = function_.definition(instruction.use(0));
    return source && (source->opcode == Trunc || source->isPhi() || source->opcode == Select);
  }

  void drop(Instruction& instruction) {
    context_.remarks.done(instruction, "'", function_.info(instruction).name,
                          "' dropped: nothing reads the bits that it changes");
    context_.count("masks and extensions dropped");
    Operand x = instruction.use(0);
    function_.rewrite(instruction, Copy, {isExtension(instruction) ? widened(x, instruction) : x});
    instruction.type = instruction.def().type;
  }

  /// An i32 whose low bits are `x`, for use at `user`. A phi or a select becomes the truncation of
  /// a wide one, which gets its operands later.
  Operand widened(const Operand& x, Instruction& user) {
    Instruction* source = function_.definition(x);
    if (x.isUndef()) return Operand::undef(Type::I32);
    if (!source || !(source->isPhi() || source->opcode == Select)) {
      Operand whole = source && source->opcode == Trunc ? source->use(0) : x;
      return Builder(function_, user).resizeInteger(Type::I32, whole, false);
    }
    Operand wide = function_.newValue(Type::I32);
    Instruction& after =
        source->isPhi() ? *function_.blockOf(*source).firstNonPhi() : *source->next;
    Builder(function_, after).add(Trunc, Type::I32, {std::exchange(source->def(), wide)}, {wide});
    if (source->isPhi()) source->type = Type::I32;
    function_.noteDefinitions(*source);
    pending_.push_back(source);
    return wide;
  }

  void widenOperands() {
    while (!pending_.empty()) {
      Instruction& choice = *pending_.back();
      pending_.pop_back();
      for (uint32_t i = choice.isPhi() ? 0 : 2; i < choice.useCount(); ++i) {
        Instruction& user =
            choice.isPhi() ? function_.block(function_.blockOf(choice).predecessor(i)).terminator()
                           : choice;
        choice.use(i) = widened(choice.use(i), user);
      }
    }
  }

  bool isPartlyDemanded(const Operand& x) const {
    return x.isValue() && isInteger(x.type) && demanded_.contains(x.value()) &&
           demanded_[x.value()] != allBitsOf(x.type);
  }

  /// The other bits of a partly demanded value may have changed. So what uses it may now wrap, and
  /// it is a new value, which a debugger must not show for the old.
  void noteIfAltered(Instruction& instruction) {
    auto isAltered = [&](const Operand& use) { return forwarding_.isReplaced(use); };
    bool readsAltered = std::ranges::any_of(instruction.uses(), isAltered);
    if (readsAltered) instruction.flags.clear(InstructionFlag::NoSignedWrap);
    if (instruction.defCount != 1 || !isPartlyDemanded(instruction.def()) ||
        !(readsAltered || instruction.isPhi() || instruction.opcode == Copy)) {
      return;
    }
    Operand old = std::exchange(instruction.def(), function_.newValue(instruction.def().type));
    function_.noteDefinitions(instruction);
    forwarding_.replace(old.value(), instruction.result());
    if (function_.variableStates)
      function_.variableStates->noteReplaced(old.value(), Operand::undef(old.type));
  }

  Function& function_;
  PassContext& context_;
  std::span<const BlockId> order_;
  IdVector<ValueId, uint64_t> demanded_;
  Forwarding forwarding_;
  std::vector<Instruction*> pending_;
};

}  // namespace

void dropUndemandedBits(Function& function, PassContext& context) {
  Simplifier(function, context).run();
}

}  // namespace minicc
