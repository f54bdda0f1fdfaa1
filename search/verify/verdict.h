#pragma once

#include "bow/search/result.h"
#include "bow/search/score/prepared_query.h"
#include "bow/search/verify/ransac.h"

namespace bow {

/// The least evidence that counts as a match. Unrelated photos reach about 5.
constexpr float kLeastEvidence = 7;

/// Whether a match is probably due to something incidental, such as a logo or a backdrop: it has little
/// evidence, a low inlier ratio, and another result has far more evidence.
bool is_overshadowed(const Verdict& verdict, float best_evidence);

/// Checks photos against one query. All results are in pixels of the full-size photos.
class Verifier {
 public:
  Verifier(const Snapshot& snapshot, const PreparedQuery& query);

  Verdict verify(ItemId photo) const;
  std::vector<Correspondence> correspondences(ItemId photo) const;
  /// Whether the photo's file has the same contents as the query's.
  bool is_query(ItemId photo) const { return snapshot_.content(photo) == query_.content; }

 private:
  struct Fit {
    PlanarFit plane;
    Verdict verdict;
  };
  Fit best_fit(ItemId photo) const;

  const Snapshot& snapshot_;
  const PreparedQuery& query_;
  Extent extent_;
  std::vector<FeatureMatcher> matchers_;  ///< one for each query variant
};

}  // namespace bow
