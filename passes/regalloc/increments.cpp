// A variable needs two registers, and a move between them, if its old value is read after its new
// one has been computed. `*p++` and `while (n--)` are like that. This pass moves the increment down
// past the readers of the old value, and makes those that it cannot pass read the new one.
//
//     %q = add %p, 4                  %x = load [%p]
//     %x = load [%p]                  %q = add %p, 4
//     store %q, [%s]         =>       store %q, [%s]
//     store %x, [%p + 8]              store %x, [%q + 4]
//
// Only increments that feed a phi matter, and each looks a bounded distance into its own block.

#include "passes/regalloc/increments.h"

#include <algorithm>

namespace minicc {

namespace {

constexpr unsigned kReach = 40;
/// Offsets and constants below this can be added up and still fit in an instruction.
constexpr int64_t kSmall = 1 << 20;

bool isSmall(int64_t number) { return number > -kSmall && number < kSmall; }

bool names(const Operand& use, ValueId value) { return use.isValue() && use.value() == value; }

bool reads(const Instruction& instruction, ValueId value) {
  return std::ranges::any_of(instruction.uses(),
                             [&](const Operand& use) { return names(use, value); });
}

/// Whether the operands are a value and a small constant.
bool hasConstantOperand(const Instruction& instruction) {
  return instruction.useCount() == 2 && instruction.use(0).isValue() &&
         !instruction.use(0).is({OperandFlag::Address, OperandFlag::Undef}) &&
         instruction.use(1).isImmediate() && isSmall(instruction.use(1).number);
}

/// The constant that must change by `-step * factor` if `use` is to read the new value; or null.
Operand* findAdjustable(const Function& function, Instruction& user, Operand& use,
                        int64_t& factor) {
  factor = use.is(OperandFlag::Index) ? use.number : 1;
  if (use.is({OperandFlag::Address, OperandFlag::Index})) {
    Operand* address = use.isAddress() ? &use : &use - 1;
    return isSmall(address->number) ? address : nullptr;
  }
  if (!hasConstantOperand(user)) return nullptr;
  Opcode meaning = function.info(user).meaning;
  if (meaning == Opcode::Add) return &user.use(1);
  factor = -1;
  return meaning == Opcode::Branch && isEquality(user.condition) ? &user.use(1) : nullptr;
}

/// Returns whether it moved.
bool sink(Function& function, Instruction& increment) {
  Instruction* lastReader = nullptr;
  Instruction* at = increment.next;
  for (unsigned distance = 0; at->next && distance < kReach; at = at->next, ++distance) {
    if (reads(*at, increment.def().value())) break;
    if (reads(*at, increment.use(0).value())) lastReader = at;
  }
  if (lastReader) function.moveBefore(increment, *lastReader->next);
  return lastReader;
}

/// Returns how many uses it changed: all that are in reach, or none.
unsigned rebaseReaders(Function& function, const Instruction& increment) {
  auto forEachReader = [&](auto visit) {
    Instruction* at = increment.next;
    for (unsigned distance = 0; at && distance < kReach; at = at->next, ++distance) {
      for (Operand& use : at->uses()) {
        if (!names(use, increment.use(0).value())) continue;
        int64_t factor = 0;
        Operand* constant =
            use.type == increment.type ? findAdjustable(function, *at, use, factor) : nullptr;
        if (!constant) return false;
        visit(use, *constant, factor);
      }
    }
    return true;
  };
  if (!forEachReader([](Operand&, Operand&, int64_t) {})) return 0;

  unsigned count = 0;
  forEachReader([&](Operand& use, Operand& constant, int64_t factor) {
    use.id = increment.def().id;
    constant.number = signExtend(constant.number - increment.use(1).number * factor, constant.type);
    ++count;
  });
  return count;
}

}  // namespace

void placeIncrements(Function& function, PassContext& context) {
  for (BlockId block : function.blocks()) {
    // The first instruction after the phis may move, so it cannot mark their end.
    for (const Instruction* phi = function.block(block).first; phi->isPhi(); phi = phi->next) {
      for (const Operand& source : phi->uses()) {
        Instruction* increment = function.definition(source);
        if (!increment || function.info(*increment).meaning != Opcode::Add ||
            !hasConstantOperand(*increment) ||
            function.blockOf(*increment).initiationInterval != 0) {
          continue;
        }
        bool hasSunk = sink(function, *increment);
        unsigned rebased = rebaseReaders(function, *increment);
        if (!hasSunk && rebased == 0) continue;
        context.remarks.done(increment->location, "the new value of ", increment->use(0).value(),
                             " can now take the old one's register");
        context.count("increments placed");
      }
    }
  }
}

}  // namespace minicc
