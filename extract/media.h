#pragma once

// Files that hold pictures, and places within them.

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bow/base/api.h"

namespace bow {

/// A document is a PDF, or a TIFF of several pages.
enum class Kind : uint32_t { kPhoto, kRaw, kDocument, kVideo };
constexpr std::array<std::string_view, 4> kKindNames = {"photo", "raw", "document", "video"};

constexpr std::string_view name_of(Kind kind) { return kKindNames[static_cast<size_t>(kind)]; }

/// A set of kinds, by their numbers.
using Kinds = std::bitset<kKindNames.size()>;
constexpr Kinds kinds_of(std::initializer_list<Kind> kinds) {
  uint32_t bits = 0;
  for (const Kind kind : kinds) bits |= 1U << static_cast<uint32_t>(kind);
  return bits;
}
constexpr Kinds kAllKinds = kinds_of({Kind::kPhoto, Kind::kRaw, Kind::kDocument, Kind::kVideo});

inline bool includes(Kinds kinds, Kind kind) { return kinds[static_cast<size_t>(kind)]; }
BOW_API std::vector<std::string> names_of(Kinds kinds);

constexpr uint32_t kMostPages = 10'000;
constexpr int kMostVideoHours = 24;
constexpr size_t kMostFramePixels = 70'000'000;

/// One picture of a file. With neither field, it is the only one or the first.
struct Position {
  uint32_t page = 0;                ///< of a document, from 1
  std::optional<double> time = {};  ///< in a video, in seconds

  bool operator==(const Position&) const = default;
};

/// For example "1:02:03" or "2:03".
BOW_API std::string clock_time(double seconds);

/// For example "page 3" or "at 2:03". It is empty for a photo.
BOW_API std::string name_of(const Position& position);

}  // namespace bow
