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

/// cv::EMD gives up after 500 steps, and returns what it has without a word. Signatures this short need
/// far fewer.
constexpr size_t kMaxOpenCvClusters = 32;
/// It also stops within 1e-5 of the longest ground distance, which is too coarse for a result below this
/// share of it.
constexpr double kLeastOpenCvResult = 0.02;

struct ClusterSignature {
  explicit ClusterSignature(const Matrix& signature) : dimensions(signature.columns - 1) {
    for (size_t i = 0; i < signature.rows; ++i) {
      if (signature[i][0] == 0) continue;
      weights.push_back(signature[i][0]);
      keypoints.insert(keypoints.end(), signature[i].begin() + 1, signature[i].end());
    }
  }

  double total() const { return std::accumulate(weights.begin(), weights.end(), 0.0); }

  size_t dimensions;
  std::vector<double> weights;
  std::vector<double> keypoints;
};

Matrix ground_distances(const ClusterSignature& from, const ClusterSignature& to) {
  Matrix costs(from.weights.size(), to.weights.size());
  for (size_t i = 0; i < costs.rows; ++i) {
    const std::span place = Rows<double>{from.keypoints, from.dimensions}[i];
    const Comparison euclidean({.metric = Metric::kL2}, {place.begin(), place.end()});
    std::ranges::copy(euclidean.distances(Rows<double>{to.keypoints, to.dimensions}), costs[i].begin());
  }
  return costs;
}

/// As least_transport_cost, for short signatures.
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
  // The solvers see a flow of one and costs up to one. No cluster can take more than the whole flow.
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
