#include "bow/search/lookalike/fusion.h"

#include <algorithm>
#include <cmath>

namespace bow {
namespace {

/// How many results each round of expansion takes. The first are the surest.
constexpr std::array<size_t, 3> kSeeds = {10, 20, 30};

void add_standardised(const std::vector<double>& scores, double weight, std::vector<double>& fused) {
  double count = 0;
  double sum = 0;
  double least = INFINITY;
  for (const double score : scores) {
    if (!std::isfinite(score)) continue;
    ++count;
    sum += score;
    least = std::min(least, score);
  }
  if (count == 0) return;
  const double mean = sum / count;
  double squares = 0;
  for (const double score : scores) squares += std::isfinite(score) ? (score - mean) * (score - mean) : 0;
  const double deviation = std::sqrt(squares / count);
  // Scores that differ by rounding alone say nothing.
  if (deviation <= 1e-9 * std::abs(mean)) return;
  for (size_t i = 0; i < scores.size(); ++i)
    fused[i] += weight / deviation * (std::max(scores[i], least) - mean);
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
      if (channel.embedding == nullptr) continue;
      const Rows<float> points = channel.embedding->points();
      std::vector<double> mean(points.length);
      for (const size_t seed : seeds) {
        for (size_t k = 0; k < mean.size(); ++k) mean[k] += fused[seed] * points[seed][k];
      }
      channel.scores = channel.embedding->similarities(std::move(mean));
    }
    fused = fuse(channels);
  }
  std::ranges::transform(fused, first, fused.begin(), std::ranges::max);
  return fused;
}

}  // namespace bow
