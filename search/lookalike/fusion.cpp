#include "bow/search/lookalike/fusion.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bow {
namespace {

/// How many results each round of expansion takes. The first are the surest.
constexpr std::array<size_t, 3> kSeeds = {10, 20, 30};

/// How far a photo rises towards its expanded score. All the way would bury the few photos of a rare subject.
constexpr double kGain = 0.6;

/// Past this many deviations, a score grows only with its logarithm, so that one feature cannot silence the
/// rest.
constexpr double kKnee = 4;

void add_standardised(const std::vector<double>& scores, double weight, std::vector<double>& fused) {
  std::vector<double> usual;
  std::ranges::copy_if(scores, std::back_inserter(usual), [](double score) { return std::isfinite(score); });
  if (usual.empty()) return;
  // The query itself and its copies would otherwise make up most of the spread.
  const auto outliers = static_cast<ptrdiff_t>(usual.size() < 5 ? 0 : 1 + usual.size() / 200);
  std::ranges::partial_sort(usual, usual.begin() + outliers, std::greater());
  usual.erase(usual.begin(), usual.begin() + outliers);
  const auto count = static_cast<double>(usual.size());
  const double mean = std::reduce(usual.begin(), usual.end()) / count;
  double squares = 0;
  for (const double score : usual) squares += (score - mean) * (score - mean);
  // Scores that differ by rounding alone say nothing.
  const double deviation = std::max(std::sqrt(squares / count), 1e-6 * std::abs(mean) + 1e-12);
  const double least = std::ranges::min(usual);
  for (size_t i = 0; i < scores.size(); ++i) {
    const double z = (std::max(scores[i], least) - mean) / deviation;
    fused[i] += weight * (z > kKnee ? kKnee + std::log1p(z - kKnee) : z);
  }
}

/// Those that tie with the last are all taken, so that the order of the photos does not matter.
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
    const std::vector<size_t> seeds = best_photos(fused, count);
    for (Channel& channel : channels) {
      if (channel.whitened == nullptr) continue;
      const Rows<float> points = channel.whitened->points();
      std::vector<double> mean(points.length);
      for (const size_t seed : seeds) {
        for (size_t k = 0; k < mean.size(); ++k) mean[k] += fused[seed] * points[seed][k];
      }
      channel.scores = channel.whitened->similarities(std::move(mean));
    }
    fused = fuse(channels);
  }
  for (size_t i = 0; i < fused.size(); ++i) fused[i] = first[i] + kGain * std::max(0.0, fused[i] - first[i]);
  return fused;
}

}  // namespace bow
