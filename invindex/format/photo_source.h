#pragma once

#include <span>

#include "bow/invindex/format/record.h"

namespace bow {

/// A photo's number within its segment.
using LocalId = uint16_t;
constexpr size_t kMaxSegmentPhotos = 65535;

/// Photos with their inverted file: a segment on disk, or a batch on its way there.
class PhotoSource {
 public:
  virtual ~PhotoSource() = default;

  virtual size_t size() const = 0;
  /// As it was when the photo was written.
  virtual std::string_view stored_path(size_t photo) const = 0;
  virtual const Identity& identity(size_t photo) const = 0;
  virtual const Appearance& appearance(size_t photo) const = 0;
  virtual std::string_view layout(size_t photo) const = 0;
  /// How many different words each photo has.
  virtual std::span<const uint32_t> word_counts() const = 0;

  // The posting list of a word is three arrays, by photo. Each is read and checked only if it is asked for.
  virtual std::span<const LocalId> photos_with(WordId word) const = 0;
  virtual std::span<const uint16_t> counts_of(WordId word) const = 0;
  virtual std::span<const Signature> signatures_of(WordId word) const = 0;
};

}  // namespace bow
