// A front end seldom puts `return` right after a call. The result of `if` as an expression goes
// through a phi, or through a variable:
//
//     %r = call @f()            join:
//     store %r, [$result]         %v = load [$result]
//     jump join                   return %v
//
// So this runs the code from the call to the return, and notes only where the results are. Linear
// in the length of that path.

#include "mir/analysis/tail_position.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "mir/ir/builder.h"
#include "mir/ir/edges.h"

namespace minicc {

namespace {

class ResultTracker {
 public:
  explicit ResultTracker(const Function& function) : function_(function) {}

  /// What `operand` is a copy of.
  Operand sourceOf(const Operand& operand) const {
    auto found = operand.isValue() ? sources_.find(operand.id) : sources_.end();
    return found == sources_.end() ? operand : found->second;
  }

  /// Returns false if the instruction does something that outlives the frame.
  bool run(const Instruction& instruction) {
    const Operand* address = instruction.address();
    bool isOfSlot = address && address->isSlot() && !instruction.access().isOrdered();
    if (instruction.opcode == Opcode::Store && isOfSlot) {
      auto overlaps = [&](const Stored& old) {
        return old.address.id == address->id &&
               old.address.number < address->number + sizeOf(instruction.type) &&
               address->number < old.address.number + sizeOf(old.value.type);
      };
      std::erase_if(stored_, overlaps);
      stored_.push_back({*address, sourceOf(instruction.use(0))});
      return true;
    }
    if (instruction.opcode == Opcode::Load && isOfSlot) {
      for (const Stored& each : stored_) {
        if (each.address == *address && each.value.type == instruction.type)
          sources_[instruction.def().id] = each.value;
      }
    } else if (instruction.opcode == Opcode::Copy || instruction.opcode == Opcode::ObjectWithin) {
      sources_[instruction.def().id] = sourceOf(instruction.use(0));
    }
    return !function_.hasSideEffects(instruction);
  }

  void follow(Edge edge) {
    for (const Instruction& phi : function_.block(edge.block).phis())
      sources_[phi.def().id] = sourceOf(phi.use(edge.index));
  }

 private:
  struct Stored {
    Operand address;
    Operand value;
  };

  const Function& function_;
  std::unordered_map<uint32_t, Operand> sources_;
  std::vector<Stored> stored_;
};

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

std::string_view findWorkAfter(const Function& function, const Instruction& call) {
  if (!handsOnAggregate(function, call)) return "its result is not the function's own aggregate";
  ResultTracker tracker(function);
  const Instruction* at = call.next;
  for (uint32_t jumps = 0; at->opcode != Opcode::Return;) {
    if (at->opcode == Opcode::Unreachable) return {};
    if (at->opcode == Opcode::Jump && ++jumps < function.blockCount()) {
      Edge edge = function.blockOf(*at).successors[0];
      tracker.follow(edge);
      at = function.block(edge.block).firstNonPhi();
    } else if (function.has(*at, Trait::Terminator)) {
      return "the function branches after it";
    } else if (!tracker.run(*std::exchange(at, at->next))) {
      return "the function has more to do after it";
    }
  }
  for (uint32_t i = 0; i < at->useCount(); ++i) {
    Operand returned = tracker.sourceOf(at->use(i));
    if (!returned.isUndef() && (i >= call.defCount || returned != call.def(i)))
      return "the function returns something else than its result";
  }
  return {};
}

bool isTailCallAndReturn(const Function& function, const Instruction& call) {
  return call.isTailCall() && call.next->opcode == Opcode::Return &&
         findWorkAfter(function, call).empty();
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
