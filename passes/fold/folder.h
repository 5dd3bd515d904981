// The rules that simplify one instruction by looking at those that define its operands. Those on
// integers are in integer.rules; the others are grouped by subject, a file for each. fold.cpp has
// the walk that applies them.
#pragma once

#include "mir/ir/builder.h"
#include "mir/ir/module.h"
#include "passes/analysis/code_size.h"
#include "passes/analysis/knowledge.h"
#include "passes/pass.h"

namespace minicc {

enum class FoldGoal : uint8_t {
  Canonical,  ///< One form for each meaning, which other passes can recognize.
  Settled,    ///< The same, and a question that has no answer by now gets "unknown".
  Machine,    ///< The form that runs fastest, however obscure.
};

class Folder {
 public:
  Folder(Function& function, PassContext& context, FoldGoal goal);

  /// Applies one rule, if any fits. It may erase the instruction, change it, and put new ones
  /// before it, all of which are then worth folding in turn.
  bool fold(Instruction& instruction);
  /// Erases an instruction whose one result is now `replacement`.
  void replace(Instruction& instruction, Operand replacement);

  Forwarding& forwarding() { return forwarding_; }
  Knowledge& knowledge() { return knowledge_; }

 private:
  using enum Opcode;
  static constexpr Flags<InstructionFlag> kNoWrap = InstructionFlag::NoSignedWrap;

  // folder.cpp: dispatch, and the vocabulary of rules. Those that change the code return true.
  bool mustRun(const Instruction& instruction) const;
  bool applyRule(Instruction& instruction);
  bool foldOperands(Instruction& instruction);
  bool foldInvolution(Instruction& instruction);
  bool foldPhi(Instruction& phi);
  bool foldEqualSteps(Instruction& phi);
  bool foldSwitch(Instruction& terminator);
  bool replaceWith(Operand replacement);
  bool replaceWith(int64_t number) {
    return replaceWith(Operand::ofInteger(current_->def().type, number));
  }
  /// Rewrites the current instruction. Its type becomes that of its first use.
  bool become(Opcode opcode, Builder::Operands uses, Flags<InstructionFlag> flags = {});
  bool become(Opcode opcode, Operand x, int64_t y, Flags<InstructionFlag> flags = {}) {
    return become(opcode, {x, constantFor(opcode, x, y)}, flags);
  }
  bool setUse(uint32_t index, Operand operand);
  Operand make(Opcode opcode, Operand x, Operand y, Flags<InstructionFlag> flags = {});
  Operand make(Opcode opcode, Operand x, int64_t y, Flags<InstructionFlag> flags = {}) {
    return make(opcode, x, constantFor(opcode, x, y), flags);
  }
  Operand make(Opcode opcode, Operand x, Flags<InstructionFlag> flags = {});
  Operand makeComparison(Condition condition, Operand a, Operand b);
  Operand resize(Type to, Operand x, bool isSigned);
  static Operand constantFor(Opcode opcode, const Operand& x, int64_t number);
  void countUse(const Operand& operand, int change);

  Known known(const Operand& operand) const { return knowledge_.of(operand); }
  /// The instruction that defines `operand`, if it has this opcode.
  const Instruction* match(const Operand& operand, Opcode opcode) const {
    const Instruction* definition = function_.definition(operand);
    return definition && definition->opcode == opcode ? definition : nullptr;
  }
  /// The same, if its second use is an immediate.
  const Instruction* matchConstant(const Operand& operand, Opcode opcode) const {
    const Instruction* definition = match(operand, opcode);
    return definition && definition->use(1).isImmediate() ? definition : nullptr;
  }
  /// The same for a shift, if the count is less than the width.
  const Instruction* matchShift(const Operand& operand, Opcode opcode) const {
    const Instruction* shift = matchConstant(operand, opcode);
    return shift && shift->use(1).unsignedNumber() < bitsOf(shift->type) ? shift : nullptr;
  }
  /// The instruction that defines `operand`, or one that no rule matches.
  const Instruction& sourceOf(const Operand& operand) const {
    static constexpr Instruction kNone;
    // In a cycle that has just become unreachable, an operand may name what has been erased.
    const Instruction* definition = function_.definition(operand);
    return definition ? *definition : kNone;
  }
  /// An estimate, good for judging profit but not legality.
  bool hasOneUse(const Operand& operand) const {
    return operand.isValue() &&
           (!useCounts_.contains(operand.value()) || useCounts_[operand.value()] <= 1);
  }

  bool forMachine() const { return goal_ == FoldGoal::Machine; }
  bool prefersSign(const Operand& x) const;
  bool comparesNarrow(const Operand& extension) const;
  bool isStable(const Operand& x);
  void noteRule(const char* rule) {
    if (context_.statistics || context_.remarks.areOn()) [[unlikely]]
      reportRule(rule);
  }
  void reportRule(const char* rule);

  // integer_rules.cpp, which is made from integer.rules
  bool rewriteOperation(Instruction& root);
  bool rewriteComparison(Instruction& root);
  template <Opcode>
  bool rewrite(Instruction& root);

  // arithmetic.cpp
  bool foldAdd(Instruction& add);
  bool foldSub(Instruction& sub);
  bool foldPointerAdd(Instruction& sum);
  Operand withoutConstantTerm(const Operand& x, int64_t& term, unsigned depth);
  bool inferNoWrap(Instruction& instruction);
  bool foldFloat(Instruction& instruction);

  // division.cpp
  bool foldDivision(Instruction& division);
  bool foldDivisibility(Condition condition, const Instruction& remainder);
  Operand divideUnsigned(Operand x, uint64_t largest, uint64_t divisor);
  Operand divideSigned(Operand x, int64_t divisor);

  // byte_order.cpp
  bool foldByteOrder(Instruction& instruction);

  // compares.cpp
  bool foldComparison(Instruction& instruction);
  std::optional<bool> outcome(Condition condition, const Operand& a, const Operand& b) const;
  bool compareInstead(Condition condition, Operand a, Operand b);

  // vectors.cpp
  bool foldVector(Instruction& instruction);
  bool evaluateLanes(Instruction& instruction);
  bool foldBuild(Instruction& build);
  bool foldPermutation(Instruction& permutation);
  bool foldExtract(Instruction& extract);
  bool foldInsert(Instruction& insert);
  bool replaceWithNew(Operand replacement);

  // questions.cpp
  bool foldQuestion(Instruction& question);

  // memory.cpp
  bool foldAddresses(Instruction& instruction);
  bool foldLoad(Instruction& load);
  bool foldLoadedBits(Instruction& cast);
  bool foldFloatPair(Instruction& cast);
  bool foldStore(Instruction& store);
  bool splitStore(Instruction& store);
  bool narrowStoredValue(Instruction& store);
  bool foldBlockOperation(Instruction& instruction);
  bool foldCall(Instruction& call);
  bool foldLibraryCall(Instruction& call);
  bool foldEqualityOfBytes(Condition condition, Instruction& call);
  const Symbol* readOnlyData(const Operand& address) const;

  Function& function_;
  PassContext& context_;
  FoldGoal goal_;
  Forwarding forwarding_;
  Knowledge knowledge_;
  Builder builder_;
  IdVector<ValueId, int32_t> useCounts_;
  std::optional<bool> hasUndef_;  ///< Whether any operand is undef, once a rule has asked.
  Instruction* current_ = nullptr;
};

}  // namespace minicc
