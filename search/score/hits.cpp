#include "bow/search/score/hits.h"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bow/search/score/hits.cpp"
#include <hwy/foreach_target.h>

#include "bow/base/support/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bow::HWY_NAMESPACE {
namespace {

constexpr size_t kStep = kLanes / 2;
constexpr size_t kPrefetchBytes = 1024;

/// The sum of the residual's magnitudes at which its signs differ from the signature.
HWY_INLINE int distance_between(const Residual& residual, Signature signature) {
  const uint64_t differing = residual.signs ^ signature;
  return std::popcount(differing & residual.planes[0]) + 2 * std::popcount(differing & residual.planes[1]) +
         4 * std::popcount(differing & residual.planes[2]);
}

/// A residual in every lane. That of an indexed photo has only signs, which takes a third of the counting.
template <bool kSignsOnly>
class Distances {
 public:
  HWY_INLINE explicit Distances(const Residual& residual)
      : signs_(hn::Set(U64(), residual.signs)),
        ones_(hn::Set(U64(), residual.planes[0])),
        twos_(hn::Set(U64(), residual.planes[1])),
        fours_(hn::Set(U64(), residual.planes[2])) {}

  /// As distance_between, for kStep signatures.
  HWY_INLINE auto operator()(const Signature* signatures) const {
    const auto differing = hn::LoadU(U64(), signatures) ^ signs_;
    if constexpr (kSignsOnly)
      return hn::BitCast(hn::RebindToSigned<U64>(), hn::PopulationCount(differing & ones_));
    const auto half =
        hn::PopulationCount(differing & twos_) + hn::ShiftLeft<1>(hn::PopulationCount(differing & fours_));
    return hn::BitCast(hn::RebindToSigned<U64>(), hn::PopulationCount(differing & ones_) + half + half);
  }

 private:
  hn::Vec<U64> signs_;
  hn::Vec<U64> ones_;
  hn::Vec<U64> twos_;
  hn::Vec<U64> fours_;
};

/// Bit i is set if signature i, of up to 64, is nearer than `bound`.
template <bool kSignsOnly>
HWY_INLINE uint64_t nearer_than(int bound, const Residual& residual, const Signature* signatures,
                                size_t count) {
  const hn::RebindToSigned<U64> d;
  const Distances<kSignsOnly> distances(residual);
  const auto nearer = [&](size_t i) HWY_ATTR {
    return mask_bits(d, distances(signatures + i) < hn::Set(d, bound)) << i;
  };
  uint64_t close = 0;
  if (count == 64) {
    BOW_UNROLL(16)
    for (size_t i = 0; i < 64; i += kStep) close |= nearer(i);
  } else if (count >= kStep) {
    for (size_t i = 0; i < count; i += kStep) close |= nearer(std::min(i, count - kStep));
  } else {
    for (size_t i = 0; i < count; ++i)
      close |= uint64_t{distance_between(residual, signatures[i]) < bound} << i;
  }
  return close;
}

}  // namespace

bool list_hits_kernel(std::span<const TermList> lists, float least_cosine, size_t most_hits,
                      std::vector<Hit>& hits) {
  for (size_t l = 0; l < lists.size() && hits.size() <= most_hits; ++l) {
    if (l + 3 < lists.size()) {  // short lists end before the hardware prefetcher starts
      const auto ahead = std::as_bytes(lists[l + 3].signatures);
      for (size_t at = 0; at < std::min(kPrefetchBytes, ahead.size()); at += 64)
        __builtin_prefetch(&ahead[at]);
    }
    const TermList& list = lists[l];
    const Residual residual = *list.residual;
    const int bound =
        1 + static_cast<int>((static_cast<float>(residual.total) - least_cosine / residual.unit) / 2);
    for (size_t first = 0; first < list.signatures.size(); first += 64) {
      const size_t count = std::min<size_t>(64, list.signatures.size() - first);
      const Signature* signatures = &list.signatures[first];
      uint64_t close = (residual.planes[1] | residual.planes[2]) == 0
                           ? nearer_than<true>(bound, residual, signatures, count)
                           : nearer_than<false>(bound, residual, signatures, count);
      for (; close != 0; close &= close - 1) {
        const size_t i = first + std::countr_zero(close);
        const float cosine = residual.cosine(distance_between(residual, list.signatures[i]));
        if (cosine >= least_cosine)
          hits.push_back({list.term, list.first + static_cast<uint32_t>(i), cosine});
      }
    }
  }
  return hits.size() <= most_hits;
}

void feature_hits_kernel(std::span<const QueryTerm> terms, const uint32_t* starts,
                         const LocalFeatures& features, float least_cosine, std::vector<Hit>& hits) {
  size_t count = 0;
  for (uint32_t feature = 0; feature < features.words.size(); ++feature) {
    const uint32_t first = starts[features.words[feature]];
    const uint32_t end = starts[features.words[feature] + 1];
    if (hits.size() < count + end - first) hits.resize(2 * (count + end - first));
    for (uint32_t term = first; term < end; ++term) {
      const Residual& residual = terms[term].residual;
      hits[count] = {term, feature,
                     residual.cosine(distance_between(residual, features.signatures[feature]))};
      count += static_cast<size_t>(hits[count].cosine >= least_cosine);
    }
  }
  hits.resize(count);
}

}  // namespace bow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bow {

HWY_EXPORT(list_hits_kernel);
HWY_EXPORT(feature_hits_kernel);

bool find_hits(std::span<const TermList> lists, float least_cosine, size_t most_hits,
               std::vector<Hit>& hits) {
  return HWY_DYNAMIC_DISPATCH(list_hits_kernel)(lists, least_cosine, most_hits, hits);
}

std::vector<Hit> find_hits(std::span<const QueryTerm> terms, std::span<const uint32_t> starts,
                           const LocalFeatures& features, float least_cosine) {
  std::vector<Hit> hits(256);
  HWY_DYNAMIC_DISPATCH(feature_hits_kernel)(terms, starts.data(), features, least_cosine, hits);
  return hits;
}

}  // namespace bow
#endif
