#include "bow/search/score/votes.h"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bow/search/score/votes.cpp"
#include <hwy/foreach_target.h>

#include "bow/base/support/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bow::HWY_NAMESPACE {
namespace {

/// The largest Hamming distance at which u = 1 - distance / 64 is above the ASMK threshold of 0.1.
constexpr int kMostDifferingBits = 57;
constexpr size_t kRun = 256;
constexpr size_t kPrefetchBytes = 1024;

/// The Hamming distances from kLanes signatures to the query's, which is broadcast across `query`.
HWY_INLINE Ints hamming_distances(const Signature* signatures, hn::Vec<U64> query) {
  const auto halves = [&](size_t vector) HWY_ATTR {
    const uint64_t* bits = signatures->data() + vector * kLanes / 2;
    return hn::BitCast(I32(), hn::PopulationCount(hn::LoadU(U64(), bits) ^ query));
  };
  const Ints first = hn::ConcatEven(I32(), halves(1), halves(0));
  const Ints second = hn::ConcatEven(I32(), halves(3), halves(2));
  return hn::ConcatEven(I32(), second, first) + hn::ConcatOdd(I32(), second, first);
}

}  // namespace

void votes_kernel(std::span<const PostingList> lists, float* votes, size_t id_mask) {
  float selectivity[kMostDifferingBits + 1];
  for (int bits = 0; bits <= kMostDifferingBits; ++bits) {
    const float u = 1 - static_cast<float>(bits) / 64;
    selectivity[bits] = u * u * u;
  }
  const I32 d;
  // Few postings are close enough to vote. Those are first compacted without branches, as photo << 8 |
  // distance.
  int32_t voters[kRun + kLanes];
  for (size_t b = 0; b < lists.size(); ++b) {
    const PostingList& list = lists[b];
    if (b + 2 < lists.size()) {  // short lists end before the hardware prefetcher starts
      const PostingList& ahead = lists[b + 2];
      const size_t bytes = std::min(kPrefetchBytes, ahead.photos.size() * sizeof(Signature));
      for (size_t at = 0; at < bytes; at += 64)
        __builtin_prefetch(reinterpret_cast<const char*>(ahead.signatures) + at);
      __builtin_prefetch(ahead.photos.data());
      __builtin_prefetch(ahead.photos.data() + 32);
    }
    const auto query = hn::LoadDup128(U64(), list.signature.data());
    for (size_t first = 0; first < list.photos.size(); first += kRun) {
      const size_t end = std::min(first + kRun, list.photos.size());
      size_t count = 0;
      size_t i = first;
      for (; i + kLanes <= end; i += kLanes) {
        const Ints distances = hamming_distances(list.signatures + i, query);
        const Ints photos = hn::PromoteTo(d, hn::LoadU(hn::Rebind<LocalId, I32>(), list.photos.data() + i));
        const auto close = distances < hn::Set(d, kMostDifferingBits + 1);
        hn::StoreU(hn::Compress(hn::ShiftLeft<8>(photos) | distances, close), d, voters + count);
        count += hn::CountTrue(d, close);
      }
      for (; i < end; ++i) {
        const int distance = std::popcount(list.signatures[i][0] ^ list.signature[0]) +
                             std::popcount(list.signatures[i][1] ^ list.signature[1]);
        voters[count] = list.photos[i] << 8 | distance;
        count += static_cast<size_t>(distance <= kMostDifferingBits);
      }
      for (size_t v = 0; v < count; ++v)
        votes[voters[v] >> 8 & id_mask] += list.weight * selectivity[voters[v] & 255];
    }
  }
}

}  // namespace bow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bow {

HWY_EXPORT(votes_kernel);

std::vector<float> count_votes(std::span<const PostingList> lists, size_t photos) {
  // The size is a power of two, so that a mask keeps even a corrupt id within bounds.
  std::vector<float> votes(std::bit_ceil(photos));
  HWY_DYNAMIC_DISPATCH(votes_kernel)(lists, votes.data(), votes.size() - 1);
  return votes;
}

}  // namespace bow
#endif
