// C counts in `int` but indexes in 64 bits, so most loops extend their counter in each iteration.
// If the counter cannot wrap, a 64-bit one has the same values.
//
//     %i = phi i32 0, %next                   %i = phi i64 0, %next
//     %k = add i32 %i, %row nsw       =>      %k = add i64 %i, %wideRow
//     %w = sext %k
//
// Extensions move inwards through arithmetic that does not wrap, until they reach counters and
// invariants. The remaining uses of the old counter read the low half of the new one. Linear, for
// each level of nesting.
//
// A counter of 8 or 16 bits is extended, stepped and truncated, which no analysis follows. So an
// earlier pass makes its phi carry the extended value. Folding then drops the truncation, if the
// loop's test shows that it changes nothing. A narrow total, such as a checksum, is simply gathered
// in 32 bits, of which nothing reads the high ones. That is the form that the vectorizer knows.

#include "passes/loops/widen.h"

#include <algorithm>

#include "passes/edit/loop_code.h"
#include "passes/edit/preheader.h"

namespace minicc {

namespace {

/// How many operations may lie between a counter and its extension.
constexpr unsigned kDeepestExpression = 4;
/// Loops with more counters than this keep the others as they are.
constexpr size_t kMostCounters = 8;

class Widener {
 public:
  Widener(Function& function, const LoopView& loop) : function_(function), loop_(loop) {}

  /// Returns how many counters it widened.
  uint32_t run() {
    findCounters();
    if (counters_.empty()) return 0;
    for (BlockId block : loop_.blocks()) {
      for (Instruction& instruction : function_.block(block).body()) {
        bool isExtension = instruction.opcode == Opcode::SExt || instruction.opcode == Opcode::ZExt;
        if (!isExtension || instruction.type != Type::I32 || loop_.isInvariant(instruction.use(0)))
          continue;
        // Both extensions do the same to a number that is not negative.
        Opcode extension = instruction.opcode;
        if (extension == Opcode::ZExt && rangeOf(loop_, instruction.use(0)).isNonNegative())
          extension = Opcode::SExt;
        if (!canWiden(instruction.use(0), extension, kDeepestExpression)) continue;
        Operand wide = widen(instruction.use(0), extension, instruction);
        function_.rewrite(instruction, Opcode::Copy, {wide});
        instruction.type = Type::I64;
      }
    }
    std::erase_if(counters_, [](const Candidate& each) { return !each.wide; });
    if (counters_.empty()) return 0;
    for (BlockId block : loop_.blocks()) widenComparison(function_.block(block).terminator());
    for (const Candidate& each : counters_) retire(each);
    return counters_.size();
  }

 private:
  struct Candidate {
    InductionVariable narrow;
    Opcode extension;  ///< The kind under which it does not wrap.
    std::optional<InductionVariable> wide = {};
  };

  void findCounters() {
    for (Instruction& phi : loop_.header().phis()) {
      if (phi.type != Type::I32 || counters_.size() == kMostCounters) continue;
      std::optional<InductionVariable> counter = inductionVariableAt(loop_, phi);
      if (counter && neverWraps(loop_, *counter, true)) {
        counters_.push_back({*counter, Opcode::SExt});
      } else if (counter && neverWraps(loop_, *counter, false)) {
        counters_.push_back({*counter, Opcode::ZExt});
      }
    }
  }

  Candidate* counterOf(const Operand& x) {
    auto found = std::ranges::find_if(counters_, [&](const Candidate& each) {
      return x == each.narrow.phi->result() || x == each.narrow.increment->result();
    });
    return found == counters_.end() ? nullptr : &*found;
  }

  bool canWiden(const Operand& x, Opcode extension, unsigned depth) {
    if (loop_.isInvariant(x)) return true;
    if (const Candidate* counter = counterOf(x)) return counter->extension == extension;
    const Instruction& source = *function_.definition(x);
    if (depth == 0) return false;
    if (extension == Opcode::ZExt) {
      bool isOffset = source.opcode == Opcode::Add && source.use(1).isImmediate();
      const Candidate* counter = isOffset ? counterOf(source.use(0)) : nullptr;
      return counter && counter->extension == extension &&
             source.use(0) == counter->narrow.phi->result() &&
             staysUnsigned(loop_, counter->narrow, source.use(1).number);
    }
    if (!neverWraps(loop_, source)) return false;
    if (source.opcode == Opcode::Shl && !source.use(1).isImmediate()) return false;
    return std::ranges::all_of(
        source.uses(), [&](const Operand& use) { return canWiden(use, extension, depth - 1); });
  }

  Operand widen(const Operand& x, Opcode extension, Instruction& user) {
    bool isSigned = extension == Opcode::SExt;
    if (loop_.isInvariant(x)) return builderBefore(loop_).resizeInteger(Type::I64, x, isSigned);
    if (Candidate* counter = counterOf(x)) {
      const InductionVariable& narrow = counter->narrow;
      if (!counter->wide) {
        Operand start = widen(narrow.start, extension, user);
        Operand step = widen(narrow.step, Opcode::SExt, user);
        counter->wide = addInductionVariable(loop_, Opcode::Add, start, step, *narrow.increment);
        counter->wide->increment->flags.set(InstructionFlag::NoSignedWrap);
      }
      return (x == narrow.phi->result() ? counter->wide->phi : counter->wide->increment)->result();
    }
    const Instruction& source = *function_.definition(x);
    Operand a = widen(source.use(0), extension, user);
    if (source.useCount() == 1) return Builder(function_, user).unary(source.opcode, a);
    Operand b = widen(source.use(1), Opcode::SExt, user);
    return Builder(function_, user).binary(source.opcode, a, b, source.flags);
  }

  // Sign extension keeps both orders; zero extension only the unsigned one.
  void widenComparison(Instruction& branch) {
    if (branch.opcode != Opcode::Branch || branch.type != Type::I32) return;
    const Candidate* counter =
        counterOf(branch.use(0)) ? counterOf(branch.use(0)) : counterOf(branch.use(1));
    if (!counter || (counter->extension == Opcode::ZExt && isSignedOrder(branch.condition)) ||
        !canWiden(branch.use(0), counter->extension, 0) ||
        !canWiden(branch.use(1), counter->extension, 0)) {
      return;
    }
    for (Operand& use : branch.uses()) use = widen(use, counter->extension, branch);
    branch.type = Type::I64;
  }

  /// Makes the narrow counter's two values truncations of the wide one's.
  void retire(const Candidate& counter) {
    for (auto [narrow, wide] : {std::pair(counter.narrow.increment, counter.wide->increment),
                                std::pair(counter.narrow.phi, counter.wide->phi)}) {
      Builder builder(function_, narrow->isPhi() ? *loop_.header().firstNonPhi() : *narrow);
      builder.add(Opcode::Trunc, Type::I64, {narrow->def()}, {wide->result()});
      function_.erase(*narrow);
    }
  }

  Function& function_;
  const LoopView& loop_;
  std::vector<Candidate> counters_;
};

/// An operand as another plus a constant.
std::pair<Operand, int64_t> splitOffset(const Function& function, const Operand& x) {
  const Instruction* sum = function.definition(x);
  if (sum && (sum->opcode == Opcode::Add || sum->opcode == Opcode::PointerAdd) &&
      sum->use(1).isImmediate()) {
    return {sum->use(0), sum->use(1).number};
  }
  return {x.isValue() ? x : x.at(-x.number), x.isValue() ? 0 : x.number};
}

/// Rotating `while (n--)` leaves a counter, and a phi that is always a step behind it. That one
/// becomes the counter, and the other its increment.
bool joinLaggingCounter(const LoopView& loop, Instruction& behind) {
  Function& function = loop.function();
  if (behind.useCount() != 2) return false;
  Instruction* ahead = function.definition(behind.use(1 - loop.entryIndex()));
  auto counter = ahead && ahead->isPhi() ? inductionVariableAt(loop, *ahead) : std::nullopt;
  if (!counter || !counter->step.isImmediate() || counter->start.isUndef()) return false;
  const Operand& start = behind.use(loop.entryIndex());
  auto [base, offset] = splitOffset(function, counter->start);
  auto [earlierBase, earlier] = splitOffset(function, start);
  if (base == start) earlier = 0;
  if ((base != start && base != earlierBase) ||
      uint64_t(offset) - uint64_t(earlier) != uint64_t(counter->step.number)) {
    return false;
  }
  const Instruction* first = function.definition(counter->start);
  bool isFirstStepSafe =
      first ? base == start && first->is(InstructionFlag::NoSignedWrap)
            : start.isImmediate() && neverWraps(Opcode::Add, start.type, Known::exactly(earlier),
                                                Known::exactly(counter->step.number));
  Builder(function, *loop.header().firstNonPhi())
      .add(counter->addition, ahead->type, {ahead->def()}, {behind.result(), counter->step})
      .flags.set(InstructionFlag::NoSignedWrap, counter->isMarkedNoWrap && isFirstStepSafe);
  function.erase(*ahead);
  return true;
}

/// How a narrow phi gets its next value: `trunc (operation (extension phi), other)`.
struct NarrowStep {
  Operand* input;  ///< The phi's.
  const Instruction* operation;
  const Instruction* extension;
  Operand other;
};

std::optional<NarrowStep> narrowStepOf(const Function& function, Instruction& phi) {
  for (Operand& input : phi.uses()) {
    const Instruction* next = function.definition(input);
    const Instruction* operation =
        next && next->opcode == Opcode::Trunc ? function.definition(next->use(0)) : nullptr;
    if (!operation || operation->type != Type::I32 || operation->useCount() != 2 ||
        !function.has(*operation, Trait::KeepsLowBits)) {
      continue;
    }
    for (uint32_t side = 0; side <= uint32_t{function.has(*operation, Trait::Commutative)};
         ++side) {
      const Instruction* extension = function.definition(operation->use(side));
      if (extension && (extension->opcode == Opcode::SExt || extension->opcode == Opcode::ZExt) &&
          extension->use(0) == phi.result()) {
        return NarrowStep{&input, operation, extension, operation->use(1 - side)};
      }
    }
  }
  return std::nullopt;
}

}  // namespace

void widenNarrowCounters(Function& function, PassContext& context) {
  for (BlockId id : function.blocks()) {
    const Block& block = function.block(id);
    for (Instruction* phi = block.first; phi->isPhi(); phi = phi->next) {
      if (sizeOf(phi->type) >= sizeOf(Type::I32)) continue;
      std::optional<NarrowStep> step = narrowStepOf(function, *phi);
      if (!step) continue;
      Opcode opcode = step->operation->opcode;
      bool isCounter = opcode == Opcode::Add && step->other.isImmediate();
      Operand wide = function.newValue(Type::I32);
      for (uint32_t i = 0; i < phi->useCount(); ++i) {
        Operand& input = phi->use(i);
        if (!isCounter && &input == step->input) {
          Instruction& next = *function.definition(input);
          input = next.use(0) = Builder(function, next).binary(opcode, wide, step->other);
        } else {
          input = Builder(function, function.block(block.predecessor(i)).terminator())
                      .resizeInteger(Type::I32, input, step->extension->opcode == Opcode::SExt);
        }
      }
      phi->type = Type::I32;
      Operand narrow = std::exchange(phi->def(), wide);
      function.noteDefinitions(*phi);
      Builder(function, *block.firstNonPhi()).add(Opcode::Trunc, Type::I32, {narrow}, {wide});
      context.remarks.done(*step->extension, isCounter ? "counter" : "total",
                           " widened to 32 bits");
      context.count("narrow counters widened");
    }
  }
}

void widenCounters(Function& function, PassContext& context) {
  for (const LoopView& loop : prepareLoops(function, context)) {
    for (Instruction* phi = loop.header().first; phi->isPhi(); phi = phi->next) {
      if (joinLaggingCounter(loop, *phi))
        context.remarks.done(loop.location(), "two counters a step apart joined");
    }
    uint32_t widened = Widener(function, loop).run();
    if (widened) context.remarks.done(loop.location(), "counters widened to 64 bits: ", widened);
    context.count("counters widened", widened);
  }
}

}  // namespace minicc
