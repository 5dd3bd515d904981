#include "passes/regalloc/rewrite/reasons.h"

#include <algorithm>

#include "passes/explanations.h"

namespace minicc::regalloc {

SpillReasons::SpillReasons(const Function& function, PassContext& context, GlobalAssignment* global)
    : function_(function),
      context_(context),
      global_(global),
      evictions_(function.valueCount()),
      callCrossed_(function.valueCount()),
      callCrossedByWeb_(global ? global->webs.size() : 0) {
  if (global) noteCallsCrossed(*global);
}

void SpillReasons::noteCallsCrossed(GlobalAssignment& global) {
  std::vector<std::pair<Point, const Instruction*>> calls;
  for (BlockId block : global.intervals.order()) {
    calls.clear();
    Point point = global.intervals.pointsOf(block).start + 1;
    for (const Instruction& instruction : Forwards(function_.block(block).firstNonPhi(), nullptr)) {
      if (function_.has(instruction, Trait::Call)) calls.emplace_back(point, &instruction);
      point += kPointsPerInstruction;
    }
    for (const Segment& segment : global.intervals.segmentsOf(block)) {
      auto call = std::ranges::lower_bound(calls, segment.live.start, {},
                                           [](auto entry) { return entry.first; });
      bool isCrossed = call != calls.end() && call->first < segment.live.end;
      if (!isCrossed || callCrossed_[segment.value]) continue;
      callCrossed_[segment.value] = callCrossedByWeb_[global.webs.of(segment.value)] = call->second;
    }
  }
}

std::string SpillReasons::noteEviction(ValueId value, Cause cause, const Instruction& at,
                                       Register reg) {
  const Remarks& remarks = context_.remarks;
  std::string_view opcode = function_.has(at, Trait::Call) ? "call" : function_.info(at).name;
  std::string culprit = concat("the ", opcode, " at ", remarks.spell(LineOf{at.location}));
  std::string text =
      cause == Cause::Pressure
          ? concat("no register is free for ", culprit)
          : concat(culprit, cause == Cause::Fixed ? " needs " : " destroys ", remarks.spell(reg));
  if (evictions_[value].text.empty()) evictions_[value] = {text, at.location};
  return text;
}

SpillReasons::Reason SpillReasons::reasonFor(ValueId value) const {
  const Instruction* definition = function_.definition(value);
  Location location = definition ? definition->location : Location();
  if (!evictions_.contains(value)) return {"it is a constant for a phi in a slot", location};
  if (!evictions_[value].text.empty()) return evictions_[value];
  auto outlives = [&](std::string_view subject, const Instruction& call) -> Reason {
    return {concat(subject, " outlives the call at ", context_.remarks.spell(LineOf{call.location}),
                   " without a callee-saved register"),
            call.location};
  };
  if (const Instruction* call = callCrossed_[value]) return outlives("it", *call);
  if (WebId web = global_ ? global_->webs.of(value) : WebId(); web && callCrossedByWeb_[web]) {
    return outlives("its variable", *callCrossedByWeb_[web]);
  }
  const PassOptions& options = context_.options;
  if (!global_ || (options.level == 0 && options.chosenAllocator() != Allocator::Global))
    return {"it is live from one block into another, and there is no global assignment", location};
  return {
      "it is live from one block into another, and global assignment had no register for it "
      "there",
      location};
}

void SpillReasons::remark() const {
  IdVector<ValueId, const Instruction*> firstInSlot(function_.valueCount());
  for (BlockId block : function_.blocks()) {
    for (const Instruction& instruction : function_.block(block).instructions()) {
      for (const Operand& operand : instruction.operands()) {
        if (operand.is(OperandFlag::InSlot) && !firstInSlot[operand.value()])
          firstInSlot[operand.value()] = &instruction;
      }
    }
  }
  bool isAnySpilled = false;
  for (ValueId value(0); value.index() < firstInSlot.size(); value = ValueId(value.index() + 1)) {
    if (!firstInSlot[value]) continue;
    isAnySpilled = true;
    auto [text, location] = reasonFor(value);
    RemarkSubject subject = *firstInSlot[value];
    if (location) subject.location = location;
    context_.remarks.missed(subject, "spilled ", value, ": ", text);
    if (context_.explanations)
      context_.explanations->spilledValues.push_back({value, subject.location, text});
  }
  if (!isAnySpilled) context_.remarks.done(function_.location, "nothing is spilled");
}

void SpillReasons::publish() const {
  if (!context_.explanations) return;
  for (auto [instruction, value] : spillCode_) {
    if (instruction->isErased()) continue;
    context_.explanations->spills.push_back({value, instruction->id, reasonFor(value).text});
  }
}

}  // namespace minicc::regalloc
