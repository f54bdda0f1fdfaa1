#pragma once

// Finding the photos that share features, for all photos of a collection, in time that grows only with their
// number.

#include "bow/search/score/hits.h"
#include "bow/search/score/word_scores.h"

namespace bow {

/// The place of a photo among those that take part.
using MemberId = uint32_t;

struct Scored {
  MemberId member = 0;
  float score = 0;
  QueryTransform transform = {};  ///< what turns the photo that was asked about into this one
};

/// Best first, and then in the order of the members.
void sort_scored(std::span<Scored> scored);

/// Runs `work` for each member in parallel, with progress. Throws Interrupted if the monitor cancels it.
void for_each_member(size_t members, std::string_view stage, const Monitor& monitor,
                     const std::function<void(MemberId)>& work);

/// The coarsest features of some photos, with each word's list sorted by signature. Close signatures tend to
/// share their first bits, so a feature is compared only with a window of its list.
class SignatureTable {
 public:
  struct Effort {
    size_t features;  ///< of each photo, at most; a very large collection gets fewer, to bound the memory
    size_t window;
    size_t flipped_features;  ///< that are looked for under a flip
  };

  /// `snapshot` and `members` must outlive it.
  SignatureTable(const Snapshot& snapshot, std::span<const ItemId> members, Effort effort,
                 const Monitor& monitor);

  const Snapshot& snapshot() const { return snapshot_; }
  std::span<const ItemId> members() const { return members_; }
  /// Whether it holds every feature and most windows hold their whole list, so its scores are about exact.
  bool is_exhaustive() const { return is_exhaustive_; }
  float rarity(WordId word) const { return rarities_[word]; }

  /// The other members that get votes from one, best first. Among very many copies it finds only some.
  std::vector<Scored> similar_to(MemberId member) const;
  /// The same for its best few features under a flip, which are estimated from their words.
  std::vector<Scored> similar_to(MemberId member, QueryTransform flip) const;

 private:
  void choose_scales(size_t features);
  void fill(const Monitor& monitor);
  void list_places();
  QueryTerms terms_of_member(MemberId member) const;
  std::vector<Hit> hits_of(std::span<const QueryTerm> terms, size_t window) const;
  std::vector<Scored> scan(const QueryTerms& query, MemberId own) const;

  const Snapshot& snapshot_;
  std::span<const ItemId> members_;
  size_t window_;
  size_t flipped_features_;
  bool is_exhaustive_ = true;
  float least_cosine_ = 0;

  /// What is known of each ItemId.
  struct Item {
    MemberId member = UINT32_MAX;
    int finest_scale = INT32_MAX;  ///< the step from which its features are in the table
  };
  std::vector<Item> items_;
  struct Photo {
    Extent extent;
    float size_factor;
  };
  std::vector<Photo> photos_;  ///< for each member

  std::vector<float> rarities_;
  std::vector<uint32_t> list_starts_;
  std::vector<Signature> signatures_;
  struct Owner {
    MemberId member;
    PackedKeypoint keypoint;
  };
  std::vector<Owner> owners_;
  std::vector<uint32_t> place_starts_;  ///< for each member
  std::vector<uint32_t> places_;        ///< of its features in the table, ascending
};

}  // namespace bow
