#pragma once

#include <opencv2/core.hpp>

#include "bow/base/support/recent_values.h"
#include "bow/extract/media/provenance.h"
#include "bow/search/index.h"

namespace bow {

/// A grey picture, which may be reduced from its full size.
struct GreyPicture {
  cv::Mat pixels;
  Size full;
};

/// A photo as it is compared with others.
struct Specimen {
  ItemId photo = 0;
  GreyPicture grey;
  cv::Mat colour;  ///< small, in sRGB
  Provenance provenance;
  bool is_print = false;  ///< most of it is one colour, as a page is
  size_t bytes = 0;
};

/// Reads the photos of an index, and keeps the latest in memory. Its calls may come from any thread, and
/// throw as Index::read does.
class Specimens {
 public:
  /// How many photos stay decoded. Each takes about a megabyte.
  static constexpr size_t kMostRecent = 256;

  explicit Specimens(const Index& index) : index_(index) {}

  std::shared_ptr<const Specimen> get(ItemId photo);
  /// With all its pixels, unless it has very many.
  GreyPicture in_detail(const Specimen& specimen) const;

 private:
  Specimen read(ItemId photo) const;

  const Index& index_;
  RecentValues<ItemId, Specimen> recent_{kMostRecent};
};

}  // namespace bow
