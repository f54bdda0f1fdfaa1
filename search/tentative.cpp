#include "bow/search/tentative.h"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bow/search/tentative.cpp"
#include <hwy/foreach_target.h>

#include "bow/base/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bow::HWY_NAMESPACE {

/// For each feature of `photo`: distance << 24 | the nearest of the query's features with its word.
void nearest_signatures_kernel(const Layout& query, const uint32_t* starts, const Layout& photo,
                               uint32_t* nearest) {
  const U64 d;
  const hn::RebindToSigned<U64> di;
  constexpr size_t kStep = kLanes / 2;
  const auto nothing = hn::Set(di, INT32_MAX);
  for (size_t j = 0; j < photo.signatures.size(); ++j) {
    const WordId word = photo.feature_words[j];
    const auto signature = hn::Set(d, photo.signatures[j]);
    const auto end = hn::Set(di, starts[word + 1]);
    auto best = nothing;
    size_t i = starts[word];
    do {  // most lists fit one vector, and the signatures are padded, so there is no branch to miss
      const auto distances =
          hn::BitCast(di, hn::PopulationCount(hn::LoadU(d, query.signatures.data() + i) ^ signature));
      const auto index = hn::Iota(di, 0) + hn::Set(di, static_cast<int64_t>(i));
      best = hn::Min(best, hn::IfThenElse(index < end, hn::ShiftLeft<24>(distances) | index, nothing));
      i += kStep;
    } while (i < starts[word + 1]);
    nearest[j] = static_cast<uint32_t>(hn::GetLane(hn::MinOfLanes(di, best)));
  }
}

}  // namespace bow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "bow/base/buckets.h"

namespace bow {

HWY_EXPORT(nearest_signatures_kernel);

namespace {

// Of 64 bits. Where a word holds several of the query's features, chance has more tries.
constexpr int kMostDifferingBits = 24;
constexpr int kMostDifferingBitsInCrowds = 21;
constexpr uint32_t kCrowd = 6;
constexpr int kRivalMargin = 4;

}  // namespace

Frame::Frame(Size size)
    : pixels(static_cast<float>(std::max({size.width, size.height, 1}))),
      width(static_cast<float>(size.width) / pixels),
      height(static_cast<float>(size.height) / pixels) {}

Matcher::Matcher(const Layout& query, Frame frame, size_t words)
    : query_(query), frame_(frame), starts_(Buckets(query.feature_words.size(), words, [&](size_t i) {
                                              return query.feature_words[i];
                                            }).starts) {
  query_.signatures.resize(query.signatures.size() + HWY_MAX_BYTES);
}

std::vector<Tentative> Matcher::match(const Layout& photo, Frame frame) const {
  std::vector<uint32_t> nearest(photo.signatures.size());
  HWY_DYNAMIC_DISPATCH(nearest_signatures_kernel)(query_, starts_.data(), photo, nearest.data());
  std::vector<Tentative> pairs;
  for (size_t j = 0; j < nearest.size(); ++j) {
    const auto distance = static_cast<int>(nearest[j] >> 24);
    const WordId word = photo.feature_words[j];
    if (distance >
        (starts_[word + 1] - starts_[word] < kCrowd ? kMostDifferingBits : kMostDifferingBitsInCrowds))
      continue;
    int rivals = 0;
    for (uint32_t i = starts_[word]; i < starts_[word + 1]; ++i) {
      rivals += static_cast<int>(std::popcount(query_.signatures[i] ^ photo.signatures[j]) <=
                                 distance + kRivalMargin);
    }
    const Place from = query_.places[nearest[j] & 0xffffff];
    const Place to = photo.places[j];
    pairs.push_back({frame_(from), frame(to), to.scale_step() - from.scale_step(),
                     to.angle_step() - from.angle_step(), word, distance, rivals});
  }
  const Buckets order(pairs.size(), 64,
                      [&](size_t i) { return pairs[i].distance + 3 * std::min(pairs[i].rivals - 1, 4); });
  std::vector<Tentative> sorted(pairs.size());
  std::transform(order.members.begin(), order.members.end(), sorted.begin(),
                 [&](uint32_t i) { return pairs[i]; });
  return sorted;
}

}  // namespace bow
#endif
