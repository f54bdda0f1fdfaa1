#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bow/base/api.h"
#include "bow/base/geometry.h"
#include "bow/base/option.h"
#include "bow/extract/media.h"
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
  /// For a match, the four corners of the matched part in the query.
  std::vector<Point> in_query = {};
};

struct Ranked {
  ItemId photo = 0;
  float score = 0;                 ///< a similarity, higher first
  std::optional<double> distance;  ///< if the measure is one
  Verdict verdict;
  bool verified = false;  ///< geometry has examined it
};

/// A part of a video, in seconds.
struct Stretch {
  double start = 0;
  double end = 0;
};

/// A photo, a page, or a stretch of a video.
struct Result : Ranked {
  std::string path = {};
  Size size = {};          ///< of the full-size photo, page or frame
  bool displaced = false;  ///< as in IndexedPhoto
  std::string via = {};    ///< the path of `verdict.via`
  Position position = {};  ///< its page, or the time of its best frame
  std::optional<Stretch> stretch = {};
  /// Where the query occurs more than once, the outline of each place. The first is that of the verdict.
  std::vector<std::vector<Point>> outlines = {};
  Position query_position = {};  ///< in an answer for many pages or frames, the one that found it
  std::string id = {};           ///< what the user gave its file, if anything
  Labels labels = {};
};

/// For example "page 3" or "at 2:03 (1:58 to 2:10)". It is empty for a photo.
BOW_API std::string place_of(const Result& result);

/// A name, followed by a place in that file unless it is empty.
BOW_API std::string with_place(const std::string& name, const std::string& place);

struct Answer {
  std::string query;
  std::vector<Result> results;  ///< best first
  bool verified = false;   ///< the best results were verified, so a lack of matches means that there are none
  bool stored = false;     ///< the query's file was out of reach, and its words came from the index
  Position position = {};  ///< the page or frame of the query, if the answer is for one
  std::string defect = {};  ///< why a part of the query could not be read, if one could not
};

/// A point of the query, and the same point in a photo.
struct Correspondence {
  Point query;
  Point photo;
};

}  // namespace bow
