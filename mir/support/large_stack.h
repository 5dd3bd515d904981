#pragma once

#include <cstddef>
#include <functional>

namespace minicc {

/// What `ulimit -v` allows. Space that is only reserved, for a stack or a heap, counts against it.
size_t addressSpaceLimit();

/// Enough for frontend/ast/limits.h. Only the part that is used takes memory.
inline constexpr size_t kFullStackSize = size_t{384} << 20;
/// That, or less where address space is short.
size_t largeStackSize();

/// Runs `work` on a thread whose stack holds all the recursion that the limits on input allow, and
/// waits for it. What `work` throws is thrown here.
void runWithLargeStack(const std::function<void()>& work);

}  // namespace minicc
