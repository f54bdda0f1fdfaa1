#pragma once

#include <vector>

#include "bow/base/io/bytes.h"
#include "bow/invindex/read/snapshot.h"

namespace bow {

/// A cache on disk for what a search derives from all items of one commit, so that only the first process
/// waits for it. What is missing or damaged is derived again.
class Derived {
 public:
  /// Below this, deriving takes hardly longer than reading.
  static constexpr size_t kLeastPhotos = 5000;

  /// Keeps nothing.
  Derived() = default;
  /// `snapshot` must outlive it.
  Derived(const Models& models, std::string_view manifest_bytes, const Snapshot& snapshot);

  /// What the names of all such files start with, and those of one commit.
  static constexpr std::string_view kPrefix = "derived-";
  static std::string prefix_for(std::string_view manifest_bytes);

  /// `count` values: the kept ones, or else those that `fill(span)` writes over zeros.
  template <class T, class Fill>
  std::vector<T> get(const std::string& name, size_t count, const Fill& fill) const {
    std::vector<T> values(count);
    if (!read(name, std::as_writable_bytes(std::span(values)))) {
      fill(std::span(values));
      write(name, bytes_of(values));
    }
    return values;
  }

 private:
  bool read(const std::string& name, std::span<std::byte> values) const;
  void write(const std::string& name, std::string_view values) const;

  std::string stem_;  ///< a file's path up to its name
  const Snapshot* snapshot_ = nullptr;
};

}  // namespace bow
