#include "bow/search/instance/points.h"

#include <algorithm>
#include <cmath>

#include "bow/search/score/colour_similarity.h"
#include "bow/search/score/embedding_scores.h"

namespace bow {
namespace {

/// The points for identical colours. A clear geometric match earns far more.
constexpr float kColourPoints = 12;
/// A cue is fully trusted if the matches stand out in it by this many standard deviations.
constexpr float kTrustedDeviations = 3;

/// The word scores of unrelated photos are taken to vary by at least this many votes.
constexpr float kLeastDeviation = 0.6F;

/// The cosines of unrelated embeddings are taken to vary by at least this much.
constexpr float kLeastCosineDeviation = 0.06F;

struct Spread {
  float typical = 0;
  float deviation = 0;
};

/// Most photos are unrelated to the query, so the median and the median absolute deviation describe those.
Spread spread_of(const Scores& scores, const Snapshot& snapshot) {
  std::vector<float> values;
  values.reserve(snapshot.size());
  snapshot.for_each_item([&](ItemId photo) {
    if (!std::isnan(scores[photo])) values.push_back(scores[photo]);
  });
  if (values.empty()) return {};
  const auto median = [&] {
    const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
  };
  const float typical = median();
  for (float& value : values) value = std::abs(value - typical);
  return {typical, 1.4826F * median()};
}

}  // namespace

float standardise(Scores& scores, const Snapshot& snapshot) {
  const Spread spread = spread_of(scores, snapshot);
  // The lower bounds apply when the median deviation is near zero: the index holds few photos or only copies,
  // or the vocabulary is so large that most photos have no word in common with the query.
  const float deviation = std::max({spread.deviation, spread.typical / 4, kLeastDeviation * kScoreOfAVote});
  for (float& score : scores) score = std::isnan(score) ? 0 : score / deviation;
  return spread.typical / deviation;
}

Scores embedding_deviations(const Snapshot& snapshot, const Embedding& query) {
  if (query.empty()) return {};
  Scores scores = embedding_cosines(snapshot, query);
  const Spread spread = spread_of(scores, snapshot);
  const float deviation = std::max(spread.deviation, kLeastCosineDeviation);
  for (float& score : scores) score = score > spread.typical ? (score - spread.typical) / deviation : 0;
  return scores;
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

float trust_from(std::span<const float> deviations) {
  // The prior is one imagined match that earns full trust.
  float sum = 1;
  for (const float deviation : deviations) sum += deviation / kTrustedDeviations;
  const float mean = std::clamp(sum / static_cast<float>(deviations.size() + 1), 0.0F, 1.0F);
  return mean * mean;
}

void ColourPoints::calibrate(std::span<const Ranked> matches) {
  std::vector<float> deviations;
  for (const Ranked& match : matches) {
    // A copy has the query's colours in any case.
    if (!match.verdict.copy) deviations.push_back(((*this)(match.photo) - mean_) / deviation_);
  }
  trust_ = trust_from(deviations);
}

float ColourPoints::operator()(ItemId photo) const {
  const Appearance& appearance = snapshot_.appearance(photo);
  float cosine = 0;
  for (const Appearance* wanted : appearances_)
    cosine = std::max(cosine, colour_similarity(*wanted, appearance));
  return trust_ * kColourPoints * cosine * cosine * cosine;
}

}  // namespace bow
