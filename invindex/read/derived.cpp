#include "bow/invindex/read/derived.h"

#include <fmt/format.h>

#include <algorithm>

#include "bow/base/io/envelope.h"
#include "bow/base/io/files.h"

namespace bow {

constexpr FileKind kDerivedFile{"BOWDERIV", 1};

Derived::Derived(const Models& models, std::string_view manifest_bytes, const Snapshot& snapshot)
    : stem_(models.index() / prefix_for(manifest_bytes)), snapshot_(&snapshot) {}

std::string Derived::prefix_for(std::string_view manifest_bytes) {
  // Another version may derive other numbers.
  return fmt::format("{}{:016x}-", kPrefix, checksum(manifest_bytes, checksum(BOW_VERSION)));
}

bool Derived::read(const std::string& name, std::span<std::byte> values) const {
  if (stem_.empty()) return false;
  try {
    const MappedFile file(stem_ + name + ".bow");
    const std::string_view kept = unseal(kDerivedFile, file.bytes(), name).payload;
    if (kept.size() != values.size()) return false;
    std::ranges::copy(std::as_bytes(std::span(kept)), values.begin());
    if (file.is_intact()) return true;
    std::ranges::fill(values, std::byte{});
    return false;
  } catch (const Error&) {
    return false;
  }
}

void Derived::write(const std::string& name, std::string_view values) const {
  if (stem_.empty() || !snapshot_->is_intact()) return;
  try {
    write_atomically(stem_ + name + ".bow", seal(kDerivedFile, values));
  } catch (const Error&) {
    // A search must work on a disk that is full, or that it may only read.
  }
}

}  // namespace bow
