#pragma once

// From the votes of one photo to its score.

#include <span>
#include <vector>

#include "bow/extract/packed_keypoint.h"

namespace bow {

/// A feature of the query and one of a photo that have one word and close signatures.
struct Vote {
  PackedKeypoint query;
  PackedKeypoint photo;
  float weight;
};

/// A vote as a similarity transform: where it lies in each photo, and how it turns and scales.
struct PlacedVote {
  Point from;
  Point to;
  float cos;  ///< times the change of scale, as `sin` is
  float sin;
  float weight;
  float sigma;  ///< of the photo's feature
};

/// The votes that are tried as the transform between two photos.
constexpr size_t kSeedVotes = 16;

/// For each of the first kSeedVotes votes, the weight of all votes as far as they agree with its transform.
/// Those next to it count little, since their patches overlap.
std::array<float, kSeedVotes> support_of_seeds(std::span<const PlacedVote> votes);

/// Scores photos for one query. It has room of its own to work in, so each thread needs one.
class VoteCounter {
 public:
  explicit VoteCounter(Extent query) : query_(query) {}

  /// Mostly the weight of the votes that agree on one transform (after Li, Larson and Hanjalic, 2015). A
  /// transform that keeps the photo upright counts more than one that turns it.
  float score(std::span<Vote> votes, Extent photo);

 private:
  static constexpr size_t kBurstSlots = 4096;

  void damp_bursts(std::span<Vote> votes);

  Extent query_;
  std::vector<float> query_bursts_ = std::vector<float>(kBurstSlots);
  std::vector<float> photo_bursts_ = std::vector<float>(kBurstSlots);

  std::vector<PlacedVote> placed_;
};

}  // namespace bow
