#include "bow/invindex/read/derived.h"

#include <fmt/format.h>

#include <algorithm>

#include "bow/base/io/envelope.h"
#include "bow/base/io/files.h"

namespace bow {

constexpr std::string_view kDerivedMagic = "BOWDERIV";

Derived::Derived(const Models& models, std::string_view manifest_bytes)
    : stem_(models.index() / prefix_for(manifest_bytes)) {}

std::string Derived::prefix_for(std::string_view manifest_bytes) {
  // Another version may derive other numbers.
  return fmt::format("{}{:016x}-", kPrefix, checksum(manifest_bytes, checksum(BOW_VERSION)));
}

bool Derived::read(const std::string& name, std::span<std::byte> values) const {
  if (stem_.empty()) return false;
  try {
    const MappedFile file(stem_ + name + ".bow");
    const std::string_view kept = unseal(kDerivedMagic, file.bytes(), name);
    if (kept.size() != values.size()) return false;
    std::ranges::copy(std::as_bytes(std::span(kept)), values.begin());
    return true;
  } catch (const Error&) {
    return false;
  }
}

void Derived::write(const std::string& name, std::string_view values) const {
  if (stem_.empty()) return;
  try {
    write_atomically(stem_ + name + ".bow", seal(kDerivedMagic, values));
  } catch (const Error&) {
    // A search must work on a disk that is full, or that it may only read.
  }
}

}  // namespace bow
