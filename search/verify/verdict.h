#pragma once

#include "bow/search/result.h"
#include "bow/search/score/prepared_query.h"
#include "bow/search/verify/ransac.h"

namespace bow {

/// The evidence of a bare match. Unrelated photos reach about 5.
constexpr float kLeastEvidence = 7;

/// Whether a match owes itself to something that the photos merely share, such as a logo or a backdrop: it is
/// slight, explains little of either, and another view has far more evidence.
bool is_overshadowed(const Verdict& verdict, float best_evidence);

/// Checks photos against one query. All results are in pixels of the full-size photos.
class Verifier {
 public:
  Verifier(const Snapshot& snapshot, const PreparedQuery& query);

  Verdict verify(ItemId photo) const;
  std::vector<Correspondence> correspondences(ItemId photo) const;
  /// Whether the photo is the very file of the query.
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
  std::vector<FeatureMatcher> matchers_;  ///< one for each view
};

}  // namespace bow
