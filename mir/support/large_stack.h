#pragma once

#include <functional>

namespace minicc {

/// Runs `work` on a thread whose stack holds all the recursion that the limits on input allow, and
/// waits for it. What `work` throws is thrown here.
void runWithLargeStack(const std::function<void()>& work);

}  // namespace minicc
