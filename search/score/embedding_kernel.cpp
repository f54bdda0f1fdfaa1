#include "bow/search/score/embedding_kernel.h"

#include <cmath>

#include "bow/extract/embedding.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bow/search/score/embedding_kernel.cpp"
#include <hwy/foreach_target.h>

#include "bow/base/support/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bow::HWY_NAMESPACE {

void embedding_kernel(std::span<const int16_t> query, std::span<const int8_t> rows, float* out) {
  const I16 d;
  constexpr size_t kStep = 2 * kLanes;
  constexpr size_t kAhead = 2048;
  static_assert(kEmbeddingStep % kStep == 0);
  for (const int8_t* row = rows.data(); row < rows.data() + rows.size(); row += query.size()) {
    Ints products = hn::Zero(I32());
    Ints squares = products;
    for (size_t line = 0; line < query.size(); line += kEmbeddingStep) {
      __builtin_prefetch(row + line + kAhead);
      BOW_UNROLL(8)
      for (size_t at = line; at < line + kEmbeddingStep; at += kStep) {
        const Shorts values = hn::PromoteTo(d, hn::LoadU(hn::Rebind<int8_t, I16>(), row + at));
        products += pair_products(values, hn::LoadU(d, query.data() + at));
        squares += pair_products(values, values);
      }
    }
    const int32_t square = hn::GetLane(hn::SumOfLanes(I32(), squares));
    *out++ = square == 0 ? NAN
                         : static_cast<float>(hn::GetLane(hn::SumOfLanes(I32(), products))) /
                               std::sqrt(static_cast<float>(square));
  }
}

}  // namespace bow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bow {

HWY_EXPORT(embedding_kernel);

void project_on_rows(std::span<const int16_t> query, std::span<const int8_t> rows, float* out) {
  HWY_DYNAMIC_DISPATCH(embedding_kernel)(query, rows, out);
}

}  // namespace bow
#endif
