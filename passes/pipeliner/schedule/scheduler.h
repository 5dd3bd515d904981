#pragma once

#include <optional>

#include "passes/pipeliner/schedule/schedule.h"

namespace minicc {

/// Looks for a schedule with this interval, which must be no less than the lower bounds.
std::optional<ModuloSchedule> scheduleAt(const DependenceGraph& graph, int32_t initiationInterval);

}  // namespace minicc
