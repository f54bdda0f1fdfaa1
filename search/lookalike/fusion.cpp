#include "bow/search/lookalike/fusion.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bow {
namespace {

/// How many top results each round of query expansion averages. The first rounds use only the most reliable.
constexpr std::array<size_t, 3> kSeeds = {10, 20, 30};

/// The share of its gain from expansion that a photo keeps. The full gain would bury the few photos of a rare
/// subject.
constexpr double kGain = 0.6;

/// Beyond this many standard deviations a score grows logarithmically, so that one channel cannot dominate.
constexpr double kKnee = 4;

void add_standardised(const std::vector<double>& scores, double weight, std::vector<double>& fused) {
  std::vector<double> typical;
  std::ranges::copy_if(scores, std::back_inserter(typical),
                       [](double score) { return std::isfinite(score); });
  if (typical.empty()) return;
  // Drop the top scores: the query itself and its copies would otherwise make up most of the variance.
  const auto outliers = static_cast<ptrdiff_t>(typical.size() < 5 ? 0 : 1 + typical.size() / 200);
  std::ranges::partial_sort(typical, typical.begin() + outliers, std::greater());
  typical.erase(typical.begin(), typical.begin() + outliers);
  const auto count = static_cast<double>(typical.size());
  const double mean = std::reduce(typical.begin(), typical.end()) / count;
  double squares = 0;
  for (const double score : typical) squares += (score - mean) * (score - mean);
  // The lower bound keeps rounding errors from being amplified when all scores are equal.
  const double deviation = std::max(std::sqrt(squares / count), 1e-6 * std::abs(mean) + 1e-12);
  const double least = std::ranges::min(typical);
  for (size_t i = 0; i < scores.size(); ++i) {
    const double z = (std::max(scores[i], least) - mean) / deviation;
    fused[i] += weight * (z > kKnee ? kKnee + std::log1p(z - kKnee) : z);
  }
}

/// The `count` best photos with positive scores. Ties with the last are included, so that the order of the
/// photos does not matter.
std::vector<size_t> best_photos(const std::vector<double>& scores, size_t count) {
  std::vector<double> highest(count);
  std::partial_sort_copy(scores.begin(), scores.end(), highest.begin(), highest.end(), std::greater());
  std::vector<size_t> best;
  for (size_t i = 0; i < scores.size(); ++i) {
    if (scores[i] >= highest.back() && scores[i] > 0) best.push_back(i);
  }
  return best;
}

}  // namespace

std::vector<double> fuse(std::span<const Channel> channels) {
  double total = 0;
  for (const Channel& channel : channels) total += channel.weight;
  std::vector<double> fused(channels[0].scores.size());
  for (const Channel& channel : channels) add_standardised(channel.scores, channel.weight / total, fused);
  return fused;
}

std::vector<double> fuse_expanded(std::vector<Channel> channels) {
  const std::vector<double> first = fuse(channels);
  std::vector<double> fused = first;
  for (const size_t count : kSeeds) {
    std::vector<std::pair<size_t, double>> seeds;
    for (const size_t seed : best_photos(fused, count)) seeds.emplace_back(seed, fused[seed]);
    for (Channel& channel : channels) {
      if (channel.around) channel.scores = channel.around(seeds);
    }
    fused = fuse(channels);
  }
  for (size_t i = 0; i < fused.size(); ++i) fused[i] = first[i] + kGain * std::max(0.0, fused[i] - first[i]);
  return fused;
}

}  // namespace bow
