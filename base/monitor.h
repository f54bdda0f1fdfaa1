#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "bow/base/error.h"

namespace bow {

/// Receives reports from long work, and can cancel it. Calls may come from any thread, but never two at once.
struct Monitor {
  std::function<void(std::string_view stage, size_t done, size_t total)> progress = [](auto...) {};
  std::function<void(const std::string& path, const std::string& reason)> skipped = [](const auto&...) {};
  std::function<void(const std::string& message)> notice = [](const auto&) {};
  /// Polled from several threads at once.
  std::function<bool()> cancelled = [] { return false; };

  /// Called on the thread that is about to decode a file, so from several at once. To skip the file, it
  /// throws PhotoError.
  std::function<void(const std::string& path)> reading = [](const auto&) {};
  /// Whose wording the reasons and notices have.
  Interface interface = Interface::kLibrary;

  void advise(const Message& message) const { notice(message.in(interface)); }
  void skip(const std::string& path, const Error& error) const {
    skipped(path, error.message().in(interface));
  }
  void throw_if_cancelled() const {
    if (cancelled()) throw Interrupted("interrupted");
  }
};

}  // namespace bow
