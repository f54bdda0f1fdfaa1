#pragma once

// Each stage of the default search adds points to a photo. One point is one standard deviation of the word
// scores of unrelated photos.

#include "bow/search/score/ranking.h"

namespace bow {

/// Converts word scores to points, and returns those of the typical photo, which are about four. Photos that
/// were not scored, and so have NaN, get no points.
float standardise(Scores& scores, const Snapshot& snapshot);

/// For each ItemId, by how many standard deviations its embedding is nearer to `query` than that of the
/// typical photo. It is never negative, and there are no values if `query` is empty.
Scores embedding_deviations(const Snapshot& snapshot, const Embedding& query);

/// How far to trust a cue such as colour, from 0 to 1, given by how many standard deviations each confirmed
/// match stands out in it.
float trust_from(std::span<const float> deviations);

/// Points for having the colours of a query.
class ColourPoints {
 public:
  ColourPoints(const Snapshot& snapshot, const Appearance& query)
      : snapshot_(snapshot), appearances_{&query} {}

  /// Adds its points to each of `pool`, and notes how they vary among those photos, most of which are
  /// unrelated.
  void add_to(std::span<Ranked> pool);

  /// Confirmed matches show how far colour can be trusted: fully if theirs stand out from the pool's, and
  /// hardly at all if they do not, as for a building in changing light.
  void calibrate(std::span<const Ranked> matches);

  /// From now on, the colours of this photo count as the query's do.
  void accept(ItemId photo) { appearances_.push_back(&snapshot_.appearance(photo)); }

  float operator()(ItemId photo) const;

 private:
  const Snapshot& snapshot_;
  std::vector<const Appearance*> appearances_;
  float trust_ = 1;
  float mean_ = 0;
  float deviation_ = 1;
};

}  // namespace bow
