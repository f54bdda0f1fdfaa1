#include "bow/search/instance/points.h"

#include <algorithm>
#include <cmath>

#include "bow/search/score/colour_similarity.h"

namespace bow {
namespace {

/// The points for identical colours. A clear geometric match earns far more.
constexpr float kColourPoints = 12;
/// Colour is fully trusted if the points of the matches lie this many standard deviations above the pool's
/// mean.
constexpr float kTrustedDeviations = 3;

/// The word scores of unrelated photos are taken to vary by at least this many votes.
constexpr float kLeastDeviation = 0.6F;

}  // namespace

// Most photos are unrelated to the query, so the median and the median absolute deviation describe those.
float standardise(Scores& scores, const Snapshot& snapshot) {
  std::vector<float> values;
  values.reserve(snapshot.size());
  snapshot.for_each_item([&](ItemId photo) { values.push_back(scores[photo]); });
  const auto median = [&] {
    const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
  };
  const float typical = median();
  for (float& value : values) value = std::abs(value - typical);
  // The lower bounds apply when the median deviation is near zero: the index holds few photos or only copies,
  // or the vocabulary is so large that most photos have no word in common with the query.
  const float deviation = std::max({1.4826F * median(), typical / 4, kLeastDeviation * kScoreOfAVote});
  for (float& score : scores) score /= deviation;
  return typical / deviation;
}

void ColourPoints::add_to(std::span<Ranked> pool) {
  double sum = 0;
  double squares = 0;
  for (Ranked& ranked : pool) {
    const float points = (*this)(ranked.photo);
    ranked.score += points;
    sum += points;
    squares += double{points} * points;
  }
  const auto count = static_cast<double>(pool.size());
  mean_ = static_cast<float>(sum / count);
  deviation_ = std::max(
      0.01F, static_cast<float>(std::sqrt(std::max(0.0, squares / count - sum * sum / count / count))));
}

void ColourPoints::calibrate(std::span<const Ranked> matches) {
  // The prior is one imagined match that earns full trust. A copy has the query's colours in any case.
  float sum = 1;
  float count = 1;
  for (const Ranked& match : matches) {
    if (match.verdict.copy) continue;
    sum += ((*this)(match.photo) - mean_) / deviation_ / kTrustedDeviations;
    ++count;
  }
  const float mean = std::clamp(sum / count, 0.0F, 1.0F);
  trust_ = mean * mean;
}

float ColourPoints::operator()(ItemId photo) const {
  const Appearance& appearance = snapshot_.appearance(photo);
  float cosine = 0;
  for (const Appearance* wanted : appearances_)
    cosine = std::max(cosine, colour_similarity(*wanted, appearance));
  return trust_ * kColourPoints * cosine * cosine * cosine;
}

}  // namespace bow
