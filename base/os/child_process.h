#pragma once

#include <chrono>
#include <functional>

namespace bow {

/// Runs `work` in a copy of this process, and returns whether that killed the copy. An exception is no crash,
/// and neither is work that outlasts `patience`.
bool crashes(const std::function<void()>& work, std::chrono::milliseconds patience);

}  // namespace bow
