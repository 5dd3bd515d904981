#include "passes/remarks.h"

#include "mir/support/source_manager.h"
#include "mir/support/split.h"
#include "mir/text/printer.h"

namespace minicc {

namespace {

/// A placeholder is a kind and an id between two of these, which no symbol's name can hold.
constexpr char kFence = '\0';
enum Kind : char { kBlock = 'b', kValue = '%', kSlot = '$' };

std::string placeholder(Kind kind, uint32_t id) { return concat(kFence, char(kind), id, kFence); }

class Namer {
 public:
  Namer(const Function& function, const FunctionPrinter& before)
      : function_(function),
        before_(before),
        after_(function),
        hasValue_(function.valueCount()),
        hasSlot_(function.slots.size()) {
    for (BlockId block : function.blocks()) {
      for (const Instruction& instruction : function.block(block).instructions()) {
        for (const Operand& operand : instruction.operands()) {
          if (operand.isValue()) hasValue_[operand.value()] = true;
          if (operand.isSlot()) hasSlot_[operand.slot()] = true;
        }
      }
    }
  }

  std::string nameOf(std::string_view placeholder) const {
    auto id = uint32_t(std::stoul(std::string(placeholder.substr(1))));
    auto printer = [&](bool isLeft) -> const FunctionPrinter& { return isLeft ? after_ : before_; };
    switch (placeholder[0]) {
      case kBlock: return printer(!function_.block(BlockId(id)).isRemoved).block(BlockId(id));
      case kValue: return printer(hasValue_[ValueId(id)]).value(ValueId(id));
      default: return printer(hasSlot_[SlotId(id)]).slot(SlotId(id));
    }
  }

 private:
  const Function& function_;
  const FunctionPrinter& before_;
  FunctionPrinter after_;
  IdVector<ValueId, uint8_t> hasValue_;
  IdVector<SlotId, uint8_t> hasSlot_;
};

}  // namespace

std::string Remarks::spell(BlockId block) { return placeholder(kBlock, block.index()); }
std::string Remarks::spell(ValueId value) { return placeholder(kValue, value.index()); }
std::string Remarks::spell(SlotId slot) { return placeholder(kSlot, slot.index()); }

void Remarks::fillInNames(const FunctionPrinter& before) {
  if (sink_->empty()) return;
  Namer namer(*function_, before);
  for (Remark& remark : *sink_) {
    std::string text;
    bool isPlaceholder = false;
    for (std::string_view part : split(remark.text, kFence)) {
      text += isPlaceholder ? namer.nameOf(part) : std::string(part);
      isPlaceholder = !isPlaceholder;
    }
    remark.text = std::move(text);
  }
}

std::string Remarks::spell(LineOf line) const {
  uint32_t number = sources_ ? sources_->position(function_->sourceOf(line.location)).line : 0;
  return number ? concat("line ", number) : "an unknown line";
}

void Remarks::add(bool wasDone, RemarkSubject subject, std::string text) {
  Location source = function_->sourceOf(subject.location ? subject.location : function_->location);
  sink_->push_back({pass_, wasDone, source, std::move(text), subject.instruction});
}

}  // namespace minicc
