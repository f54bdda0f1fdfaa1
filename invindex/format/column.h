#pragma once

#include <vector>

#include "bow/invindex/format/section_file.h"

namespace bow {

constexpr size_t kPrefetchDistance = 8;

/// An array that is either a section of a file, which must outlive it, or held in memory.
template <class T>
class Column {
 public:
  Column() = default;
  explicit Column(std::vector<T> values) : values_(std::move(values)) {}
  Column(const SectionFile& file, std::string_view tag) : file_(&file), section_(file.section(tag)) {}

  size_t size() const { return file_ != nullptr ? section_.size / sizeof(T) : values_.size(); }

  /// Throws DamageError if a file does not have those values whole.
  std::span<const T> read(size_t first, size_t count) const {
    return file_ != nullptr ? file_->read<T>(section_, first, count)
                            : std::span(values_).subspan(first, count);
  }
  /// Starts to fetch a value that will be read about kPrefetchDistance reads from now.
  void prefetch(size_t at) const {
    if (file_ != nullptr) file_->prefetch(section_.offset + at * sizeof(T));
  }
  std::span<const T> all() const { return read(0, size()); }

 private:
  const SectionFile* file_ = nullptr;
  Section section_{};
  std::vector<T> values_;
};

}  // namespace bow
