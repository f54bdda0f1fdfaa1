#include "bow/search/verify/feature_matches.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bow/search/verify/feature_matches.cpp"
#include <hwy/foreach_target.h>

#include "bow/base/support/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bow::HWY_NAMESPACE {

// The largest Hamming distance between the 64-bit signatures of a match. The limit is stricter for a burst, a
// word with kBurstSize or more query features, because a chance match is likelier there.
constexpr uint32_t kMostDifferingBits = 24;
constexpr uint32_t kMostDifferingBitsInBursts = 21;
constexpr uint32_t kBurstSize = 6;
/// Query features within this many bits of the best distance count towards a match's ambiguity.
constexpr int kAmbiguityMargin = 4;
/// A match this ambiguous belongs to a repeated pattern and gives no reliable position, so it is dropped.
constexpr size_t kAmbiguityOfAPattern = 8;

void feature_matches_kernel(const LocalFeatures& query, Extent query_extent, const uint32_t* starts,
                            const LocalFeatures& photo, Extent extent, std::vector<FeatureMatch>& matches) {
  const hn::RebindToSigned<U64> d;
  constexpr size_t kStep = kLanes / 2;
  // Calls `visit` with vectors of keys, distance << 24 | index, for the query features that have the same
  // word as the photo's feature j.
  const auto compare = [&](size_t j, const auto& visit) HWY_ATTR {
    const WordId word = photo.feature_words[j];
    const auto signature = hn::Set(U64(), photo.signatures[j]);
    size_t i = starts[word];
    // The features of most words fit one vector, and the signatures are padded, so the branch is predictable.
    do {
      const auto distances =
          hn::BitCast(d, hn::PopulationCount(hn::LoadU(U64(), query.signatures.data() + i) ^ signature));
      const auto index = hn::Iota(d, 0) + hn::Set(d, static_cast<int64_t>(i));
      visit(hn::IfThenElse(index < hn::Set(d, starts[word + 1]), hn::ShiftLeft<24>(distances) | index,
                           hn::Set(d, INT32_MAX)));
      i += kStep;
    } while (i < starts[word + 1]);
  };
  std::vector<std::pair<uint32_t, uint32_t>> close(photo.signatures.size() + 1);
  size_t count = 0;
  for (uint32_t j = 0; j < photo.signatures.size(); ++j) {
    auto best = hn::Set(d, INT32_MAX);
    compare(j, [&](auto keys) HWY_ATTR { best = hn::Min(best, keys); });
    close[count] = {j, static_cast<uint32_t>(hn::GetLane(hn::MinOfLanes(d, best)))};
    const WordId word = photo.feature_words[j];
    const uint32_t most =
        starts[word + 1] - starts[word] < kBurstSize ? kMostDifferingBits : kMostDifferingBitsInBursts;
    count += static_cast<size_t>(close[count].second >> 24 <= most);
  }
  matches.reserve(count);
  for (const auto& [j, key] : std::span(close).first(count)) {
    const auto distance = static_cast<int>(key >> 24);
    const auto ambiguity_limit = hn::Set(d, int64_t{distance + kAmbiguityMargin + 1} << 24);
    size_t ambiguity = 0;
    compare(j, [&](auto keys) HWY_ATTR { ambiguity += hn::CountTrue(d, keys < ambiguity_limit); });
    if (ambiguity >= kAmbiguityOfAPattern) continue;
    const PackedKeypoint from = query.keypoints[key & 0xffffff];
    const PackedKeypoint to = photo.keypoints[j];
    matches.push_back({query_extent(from), extent(to), to.scale_step() - from.scale_step(),
                       to.angle_step() - from.angle_step(), from.scale_step(), photo.feature_words[j],
                       distance, static_cast<int>(ambiguity)});
  }
}

}  // namespace bow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "bow/base/support/buckets.h"

namespace bow {

HWY_EXPORT(feature_matches_kernel);

Extent::Extent(Size size)
    : pixels(static_cast<float>(std::max({size.width, size.height, 1}))),
      width(static_cast<float>(size.width) / pixels),
      height(static_cast<float>(size.height) / pixels) {}

FeatureMatcher::FeatureMatcher(const LocalFeatures& query, Extent extent, size_t words)
    : query_(query), extent_(extent), starts_(Buckets(query.feature_words.size(), words, [&](size_t i) {
                                                return query.feature_words[i];
                                              }).starts) {
  query_.signatures.resize(query.signatures.size() + HWY_MAX_BYTES);
}

std::vector<FeatureMatch> FeatureMatcher::match(const LocalFeatures& photo, Extent extent) const {
  std::vector<FeatureMatch> matches;
  HWY_DYNAMIC_DISPATCH(feature_matches_kernel)(query_, extent_, starts_.data(), photo, extent, matches);
  const Buckets order(matches.size(), 64, [&](size_t i) {
    return matches[i].distance + 3 * std::min(matches[i].ambiguity - 1, 4);
  });
  std::vector<FeatureMatch> sorted(matches.size());
  std::transform(order.members.begin(), order.members.end(), sorted.begin(),
                 [&](uint32_t i) { return matches[i]; });
  return sorted;
}

}  // namespace bow
#endif
