#include "bow/search/measures/palettes.h"

#include <algorithm>
#include <cmath>
#include <queue>

#include "bow/search/measures/emd.h"

namespace bow {
namespace {

/// Subtracted from each lower bound. It exceeds the rounding errors of the bound and the solver together.
constexpr double kBoundMargin = 0.01;

std::array<int, 3> weighted_sum(const Palette& palette) {
  std::array<int, 3> sum{};
  for (const auto& colour : palette) {
    for (size_t axis = 0; axis < sum.size(); ++axis) sum[axis] += colour[0] * colour[axis + 1];
  }
  return sum;
}

/// For equal total weights, the distance between the centroids is a lower bound on the EMD.
double centroid_bound(const std::array<int, 3>& a, const std::array<int, 3>& b) {
  double square = 0;
  for (size_t axis = 0; axis < a.size(); ++axis) square += std::pow(a[axis] - b[axis], 2);
  return std::sqrt(square) / 255;
}

struct Candidate {
  enum Stage : uint8_t { kCentroid, kDual, kSolved };

  double least;
  uint32_t index;
  Stage stage;

  bool operator<(const Candidate& other) const { return least > other.least; }
};

}  // namespace

Matrix signature_of(const Palette& palette) {
  Matrix signature(palette.size(), palette[0].size());
  for (size_t i = 0; i < palette.size(); ++i) std::ranges::copy(palette[i], signature[i].begin());
  return signature;
}

std::vector<NearPalette> nearest_palettes(const Palette& query, std::span<const Palette> palettes,
                                          size_t top) {
  const std::array centre = weighted_sum(query);
  std::vector<Candidate> all(palettes.size());
  for (uint32_t i = 0; i < all.size(); ++i)
    all[i] = {centroid_bound(centre, weighted_sum(palettes[i])) - kBoundMargin, i, Candidate::kCentroid};

  // Always refine the candidate with the lowest bound, so that no EMD is solved needlessly (Seidl and
  // Kriegel, 1998).
  std::priority_queue<Candidate> queue({}, std::move(all));
  const Matrix signature = signature_of(query);
  std::vector<NearPalette> nearest;
  while (top > 0 && !queue.empty()) {
    const Candidate next = queue.top();
    if (nearest.size() >= top && next.least > nearest.back().distance) break;
    queue.pop();
    const Palette& palette = palettes[next.index];
    if (next.stage == Candidate::kCentroid) {
      queue.push(
          {std::max(next.least, dual_bound(query, palette) - kBoundMargin), next.index, Candidate::kDual});
    } else if (next.stage == Candidate::kDual) {
      const double distance = palette == query ? 0 : earth_movers_distance(signature, signature_of(palette));
      queue.push({distance, next.index, Candidate::kSolved});
    } else {
      nearest.push_back({next.index, next.least});
    }
  }
  return nearest;
}

}  // namespace bow
