#include "passes/remarks.h"

#include "mir/support/source_manager.h"

namespace minicc {

std::string Remarks::spell(LineOf line) const {
  uint32_t number = sources_ ? sources_->position(function_->sourceOf(line.location)).line : 0;
  return number ? concat("line ", number) : "an unknown line";
}

std::string Remarks::spell(BlockId block) const {
  std::string_view name = function_->block(block).name;
  return name.empty() ? concat('b', block.index()) : std::string(name);
}

std::string Remarks::spell(ValueId value) const {
  const auto& names = function_->valueNames;
  if (names.contains(value) && !names[value].empty()) return concat('%', names[value]);
  return concat('%', value.index());
}

void Remarks::add(bool wasDone, Location location, std::string text) {
  Location source = function_->sourceOf(location ? location : function_->location);
  sink_->push_back({pass_, wasDone, source, std::move(text)});
}

}  // namespace minicc
