#pragma once

#include "bow/invindex/format/layout.h"
#include "bow/search/verify/homography.h"

namespace bow {

/// A photo's rectangle in units of its longest side, in which geometry is done.
struct Frame {
  explicit Frame(Size size);

  Point operator()(Place place) const { return {place.x() * width, place.y() * height}; }

  float pixels;  ///< of the longest side
  float width;
  float height;
};

/// Two features that look alike.
struct Tentative {
  Point from;
  Point to;
  int scale_steps;  ///< from the query's feature to the photo's, as in Place
  int angle_steps;
  WordId word;
  int distance;  ///< between their signatures
  int rivals;    ///< the query's features that look about as much like the photo's, itself included
};

/// Pairs the features of photos with those of one query.
class Matcher {
 public:
  Matcher(const Layout& query, Frame frame, size_t words);

  /// For each feature of the photo, the most alike of the query's with the same word, if that is close
  /// enough. The most trustworthy pairs come first.
  std::vector<Tentative> match(const Layout& photo, Frame frame) const;

 private:
  Layout query_;  ///< with its signatures padded for whole vectors
  Frame frame_;
  std::vector<uint32_t> starts_;  ///< of each word's features in the query
};

}  // namespace bow
