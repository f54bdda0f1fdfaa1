#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bow/base/geometry.h"
#include "bow/extract/transform.h"

namespace bow {

/// The number of an item, which is what a search ranks, within one Index. Another commit may number it
/// differently.
using ItemId = uint32_t;

/// What geometry says of one photo.
struct Verdict {
  bool match = false;             ///< it shows the same object or place
  QueryTransform transform = {};  ///< what turns the query into what the photo shows
  bool copy = false;              ///< where the two overlap, they are the same picture
  int inliers = 0;
  float evidence = 0;     ///< how surprising the inliers would be between unrelated photos, in nats
  float probability = 0;  ///< that it shows the same object or place
  /// For a match, the corners of the query in the photo: top left, top right, bottom right, bottom left.
  std::vector<Point> outline = {};
  /// For a match that the query does not confirm by itself, the match that does. The inliers and the evidence
  /// are then those of the weakest link in the chain, and the probability is that of the whole chain.
  std::optional<ItemId> via = {};
};

struct Ranked {
  ItemId photo = 0;
  float score = 0;                 ///< a similarity, higher first
  std::optional<double> distance;  ///< if the measure is one
  Verdict verdict;
  bool verified = false;  ///< geometry has examined it
};

struct Result : Ranked {
  std::string path;
  Size size;               ///< of the full-size photo
  bool displaced = false;  ///< as in IndexedPhoto
  std::string via = {};    ///< the path of `verdict.via`
};

struct Answer {
  std::string query;
  std::vector<Result> results;  ///< best first
  bool verified = false;  ///< the best results were verified, so a lack of matches means that there are none
  bool stored = false;    ///< the query's file was out of reach, and its words came from the index
};

/// A point of the query, and the same point in a photo.
struct Correspondence {
  Point query;
  Point photo;
};

}  // namespace bow
