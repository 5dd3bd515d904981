// A front end seldom puts `return` right after a call. The result of `if` as an expression goes
// through a phi, or through a variable:
//
//     %r = call @f()            join:
//     store %r, [$result]         %v = load [$result]
//     jump join                   return %v
//
// So this goes back from the return to the call, and notes where the results come from. Many calls
// share the end of that path, and each block is walked once.

#include "mir/analysis/tail_position.h"

#include <algorithm>
#include <vector>

#include "mir/ir/builder.h"
#include "mir/ir/edges.h"

namespace minicc {

namespace {

constexpr std::string_view kOtherResult = "the function returns something else than its result";

bool haveOneLayout(const Aggregate& a, const Aggregate& b) {
  return a.size == b.size && a.isComplex == b.isComplex && a.isInMemory == b.isInMemory &&
         a.isEmpty == b.isEmpty && std::ranges::equal(a.fields, b.fields, [](Field x, Field y) {
           return x.offset == y.offset && x.type == y.type;
         });
}

bool handsOnAggregate(const Function& function, const Instruction& call) {
  const Signature& callee = function.signatureOf(call);
  const Signature& caller = *function.signature;
  if (!callee.returnsAggregate() || !caller.returnsAggregate())
    return callee.returnsAggregate() == caller.returnsAggregate();
  return call.use(1) == function.parameters().result() &&
         haveOneLayout(*callee.results[0].aggregate, *caller.results[0].aggregate);
}

}  // namespace

void TailPositions::stepBack(Future& future, const Instruction& instruction) const {
  const Operand* address = instruction.address();
  bool isOfSlot = address && address->isSlot() && !instruction.access().isOrdered();
  Operand word = isOfSlot ? address->withType(instruction.type) : Operand();
  bool storesWord = isOfSlot && instruction.opcode == Opcode::Store;
  if (!storesWord && function_.hasSideEffects(instruction)) {
    future.work = "the function has more to do after it";
    return;
  }
  for (Operand& result : future.results) {
    if (storesWord && result.isAddress() && result.id == word.id &&
        result.number < word.number + sizeOf(word.type) &&
        word.number < result.number + sizeOf(result.type)) {
      if (result != word) future.work = kOtherResult;
      result = instruction.use(0);
    } else if (function_.definition(result) == &instruction) {
      bool isCopy =
          instruction.opcode == Opcode::Copy || instruction.opcode == Opcode::ObjectWithin;
      if (!isCopy && !(isOfSlot && instruction.opcode == Opcode::Load)) future.work = kOtherResult;
      result = isCopy ? instruction.use(0) : word;
    }
  }
}

TailPositions::Future TailPositions::futureAt(const Instruction& first) {
  // What a block keeps if it turns out to be in a circle of jumps.
  const Future kBranches{"the function branches after it"};
  Future future = kBranches;
  std::vector<const Instruction*> starts{&first};
  for (;;) {
    const Block& block = function_.blockOf(*starts.back());
    const Instruction& last = block.terminator();
    if (last.opcode == Opcode::Return || last.opcode == Opcode::Unreachable) {
      future = Future();
      std::ranges::copy(last.uses(), future.results);
    }
    if (last.opcode != Opcode::Jump) break;
    auto [known, isNew] = futures_.try_emplace(block.successor().index(), kBranches);
    future = known->second;
    if (!isNew) break;
    starts.push_back(function_.block(block.successor()).firstNonPhi());
  }
  for (; !starts.empty(); starts.pop_back()) {
    const Block& block = function_.blockOf(*starts.back());
    for (Operand& result : future.results) {
      const Instruction* phi = function_.definition(result);
      if (phi && phi->isPhi() && !block.successors.empty() && phi->block == block.successor())
        result = phi->use(block.successors[0].index);
    }
    for (const Instruction& each : Backwards(block.last->previous, starts.back()->previous))
      stepBack(future, each);
    if (starts.size() > 1) futures_[starts.back()->block.index()] = future;
  }
  return future;
}

std::string_view TailPositions::findWorkAfter(const Instruction& call) {
  if (!handsOnAggregate(function_, call)) return "its result is not the function's own aggregate";
  Future future = futureAt(*call.next);
  for (uint32_t i = 0; i < std::size(future.results) && future.work.empty(); ++i) {
    const Operand& result = future.results[i];
    if (result && !result.isUndef() && (i >= call.defCount || result != call.def(i)))
      return kOtherResult;
  }
  return future.work;
}

bool isTailCallAndReturn(const Function& function, const Instruction& call) {
  return call.isTailCall() && call.next->opcode == Opcode::Return &&
         TailPositions(function).findWorkAfter(call).empty();
}

void returnAtOnce(Function& function, Instruction& call) {
  if (call.next->opcode == Opcode::Return) return;
  std::vector<Operand> results;
  for (const Parameter& result : function.signature->results) {
    if (result.aggregate) break;
    size_t i = results.size();
    bool isGiven = i < call.defCount && call.def(i).type == result.type;
    results.push_back(isGiven ? call.def(i) : Operand::undef(result.type));
  }
  removeSuccessors(function, call.block);
  for (Instruction& dead : Forwards(call.next, nullptr)) function.erase(dead);
  Builder(function, call.block, call.location).returnValues(results);
}

}  // namespace minicc
