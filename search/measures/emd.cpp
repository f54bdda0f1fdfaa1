#include "bow/search/measures/emd.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "bow/base/error.h"
#include "bow/search/measures/comparison.h"
#include "bow/search/measures/transport.h"

namespace bow {
namespace {

/// cv::EMD silently returns an unfinished result after 500 iterations. Cluster signatures of up to this size
/// need far fewer.
constexpr size_t kMaxOpenCvClusters = 32;
/// cv::EMD is accurate only to 1e-5 of the longest ground distance. That is too coarse for a result below
/// this share of that distance.
constexpr double kLeastOpenCvResult = 0.02;

struct ClusterSignature {
  explicit ClusterSignature(const Matrix& signature) : dimensions(signature.columns - 1) {
    for (size_t i = 0; i < signature.rows; ++i) {
      if (signature[i][0] == 0) continue;
      weights.push_back(signature[i][0]);
      coordinates.insert(coordinates.end(), signature[i].begin() + 1, signature[i].end());
    }
  }

  double total() const { return std::accumulate(weights.begin(), weights.end(), 0.0); }

  size_t dimensions;
  std::vector<double> weights;
  std::vector<double> coordinates;
};

Matrix ground_distances(const ClusterSignature& from, const ClusterSignature& to) {
  Matrix costs(from.weights.size(), to.weights.size());
  for (size_t i = 0; i < costs.rows; ++i) {
    const std::span position = Rows<double>{from.coordinates, from.dimensions}[i];
    const Comparison euclidean({.metric = Metric::kL2}, {position.begin(), position.end()});
    std::ranges::copy(euclidean.distances(Rows<double>{to.coordinates, to.dimensions}), costs[i].begin());
  }
  return costs;
}

/// As least_transport_cost, for short cluster signatures.
double opencv_cost(const ClusterSignature& light, const ClusterSignature& heavy, const Matrix& costs) {
  const auto floats = [](const std::vector<double>& values) { return cv::Mat_<float>(cv::Mat(values)); };
  const float cost = cv::EMD(floats(light.weights), floats(heavy.weights), cv::DIST_USER,
                             floats(costs.values).reshape(1, static_cast<int>(costs.rows)));
  // OpenCV divides by the larger total, not by the flow.
  return cost * std::max(1.0, heavy.total());
}

}  // namespace

double earth_movers_distance(const Matrix& a, const Matrix& b) {
  ClusterSignature light(a);
  ClusterSignature heavy(b);
  if (light.weights.size() * heavy.weights.size() > kMaxClusterPairs) {
    throw Error(fmt::format("signatures of {} and {} clusters make more than {} pairs", light.weights.size(),
                            heavy.weights.size(), kMaxClusterPairs),
                "merge nearby clusters");
  }
  if (light.total() > heavy.total()) std::swap(light, heavy);
  // Normalise the total flow and the largest cost to one. No cluster can receive more than the whole flow.
  const double flow = light.total();
  for (double& weight : light.weights) weight /= flow;
  for (double& weight : heavy.weights) weight = std::min(1.0, weight / flow);
  Matrix costs = ground_distances(light, heavy);
  const double longest = std::ranges::max(costs.values);
  if (longest == 0 || !std::isfinite(longest)) return longest;
  for (double& cost : costs.values) cost /= longest;

  if (std::max(costs.rows, costs.columns) <= kMaxOpenCvClusters) {
    const double cost = opencv_cost(light, heavy, costs);
    if (cost >= kLeastOpenCvResult) return cost * longest;
  }
  return least_transport_cost(light.weights, heavy.weights, costs) * longest;
}

}  // namespace bow
