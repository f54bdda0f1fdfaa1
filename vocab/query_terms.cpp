#include "bow/vocab/query_terms.h"

#include <algorithm>
#include <cmath>

#include "bow/base/parallel.h"
#include "bow/base/support/buckets.h"

namespace bow {
namespace {

// How many words a feature is looked for under. A vocabulary that is large enough to have coarse cells has
// finer words, so it takes more of them.
constexpr size_t kFewAssignments = 3;
constexpr size_t kManyAssignments = 5;

/// A word keeps at most four times the average number of terms, plus this many. Any more come from a regular
/// pattern, and would take time for every pair of its features.
constexpr size_t kLongestBurst = 32;

/// A coarse feature is likelier to be seen again in another view.
float scale_weight(PackedKeypoint keypoint) {
  static const auto weights = [] {
    std::array<float, 64> table{};
    for (size_t step = 0; step < table.size(); ++step)
      table[step] = std::exp2(0.5F * static_cast<float>(step) / PackedKeypoint::kScaleStepsPerOctave);
    return table;
  }();
  return weights[keypoint.scale_step()];
}

/// Divides the weights by `typical`, and cuts bursts short. `terms` are sorted by word.
void finish(std::vector<QueryTerm>& terms, float typical, const Vocabulary& vocabulary) {
  const size_t most = kLongestBurst + 4 * terms.size() / vocabulary.posting_lists();
  size_t kept = 0;
  for (QueryTerm& term : terms) {
    term.weight /= typical;
    if (kept < most || terms[kept - most].word != term.word) terms[kept++] = term;
  }
  terms.resize(kept);
}

}  // namespace

QuantisedQuery quantise_query(const Vocabulary& vocabulary, const Features& features, size_t most_words) {
  const size_t count =
      std::min(most_words, vocabulary.parts().cells.ends.empty() ? kFewAssignments : kManyAssignments);
  const Assignments assignments = vocabulary.assign(features.descriptors, count);
  const Vectors points(assignments.points, kMappedSize);
  const Vectors centres = vocabulary.mapped_centres();
  std::vector<WordId> words;
  std::vector<PointAndCentre> pairs;
  for (const Neighbour& neighbour : assignments.nearest) {
    const size_t feature = words.size() / count;
    const WordId word = neighbour.id < centres.size() ? neighbour.id : 0;  // a missing one is dropped below
    pairs.push_back({points[feature], centres[word]});
    words.push_back(word + word_offset(vocabulary, features.keypoints[feature]));
  }
  std::vector<float> squares(pairs.size());
  std::vector<Residual> residuals(pairs.size());
  parallel_runs(pairs.size(), 2048, [&](size_t begin, size_t end) {
    find_residuals(std::span(pairs).subspan(begin, end - begin), &residuals[begin], &squares[begin]);
  });
  for (float& square : squares) square += 1;
  std::vector<PackedKeypoint> keypoints;
  for (const Keypoint& point : features.keypoints)
    keypoints.push_back(PackedKeypoint::of(point, features.size));

  // A feature far from every centre is a rare one. Its matches seldom lie under a word that is farther still.
  const auto weight_of = [&](size_t feature, size_t pair) {
    const float nearness = std::min(1.0F, squares[feature * count] / squares[pair]);
    return scale_weight(keypoints[feature]) * std::sqrt(squares[pair]) * nearness * nearness;
  };
  QueryTerms query{{}, features.size, keypoints};
  query.terms.reserve(words.size());
  for (const uint32_t i : order_of(words)) {
    const uint32_t feature = i / static_cast<uint32_t>(count);
    if (assignments.nearest[i].id < centres.size())
      query.terms.push_back({residuals[i], words[i], keypoints[feature], weight_of(feature, i)});
  }
  float typical = 0;
  for (size_t i = 0; i < points.size(); ++i)
    typical += weight_of(i, i * count) / static_cast<float>(points.size());
  finish(query.terms, typical, vocabulary);
  return {bag_of(vocabulary, features, assignments), std::move(query)};
}

QueryTerms terms_of(const LocalFeatures& features, Size size, const Vocabulary& vocabulary) {
  QueryTerms query{{}, size, features.keypoints};
  const size_t count = features.words.size();
  query.terms.reserve(count);
  float typical = 0;
  for (size_t i = 0; i < count; ++i) {
    const PackedKeypoint keypoint = features.keypoints[i];
    query.terms.push_back(
        {Residual::of_signs(features.signatures[i]), features.words[i], keypoint, scale_weight(keypoint)});
    typical += query.terms.back().weight / static_cast<float>(count);
  }
  finish(query.terms, typical, vocabulary);
  return query;
}

}  // namespace bow
