#include "bow/search/score/vote_weights.h"

#include <array>

namespace bow {
namespace {

// The threshold of a vote is set so that an unrelated photo gets one for every kTermsPerChanceVote terms, or
// fewer if all photos together would get more than kVoteBudget.
constexpr float kTermsPerChanceVote = 500;
constexpr float kVoteBudget = 100'000;
/// Unrelated features of one word have a cosine above kCosineOfOnePercent once in a hundred, and half as
/// often for each further kCosinePerHalving.
constexpr float kCosineOfOnePercent = 0.437F;
constexpr float kCosinePerHalving = 0.045F;
constexpr float kLeastCosine = 0.35F;
constexpr float kMostCosine = 0.6F;

/// A score is divided by this power of the photo's number of features, since more of them get more votes by
/// chance.
constexpr float kSizeExponent = 0.35F;

}  // namespace

float cosine_of_chance(float probability) {
  return std::clamp(kCosineOfOnePercent - kCosinePerHalving * std::log2(100 * probability), kLeastCosine,
                    kMostCosine);
}

float least_vote_cosine(const Vocabulary& vocabulary, size_t photos, size_t terms) {
  const float votes_per_term =
      std::min(1 / kTermsPerChanceVote,
               kVoteBudget / static_cast<float>(std::max<size_t>(photos, 1)) / static_cast<float>(terms + 1));
  return cosine_of_chance(votes_per_term / postings_per_photo_and_word(vocabulary));
}

float size_factor(size_t features) {
  constexpr size_t kStep = 16;
  constexpr float kUsualFeatures = kRetrievalSettings.max_features;
  constexpr float kUsualIdf = 2.5F;
  static const auto factors = [] {
    std::array<float, kMostFeatures / kStep + 1> table{};
    for (size_t i = 0; i < table.size(); ++i)
      table[i] = kScoreOfAVote / kUsualIdf *
                 std::pow(kUsualFeatures / static_cast<float>(i * kStep + 100), kSizeExponent);
    return table;
  }();
  return factors[std::min<size_t>(features, kMostFeatures) / kStep];
}

}  // namespace bow
