#include "bow/search/measures/terms.h"

#include <algorithm>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bow/search/measures/terms.cpp"
#include <hwy/foreach_target.h>

#include "bow/search/measures/terms-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bow::HWY_NAMESPACE {
namespace {

using namespace terms;

HWY_INLINE Doubles load(const double* from) { return hn::LoadU(F64(), from); }
HWY_INLINE Doubles load(const float* from) {
  return hn::PromoteTo(F64(), hn::LoadU(hn::Rebind<float, F64>(), from));
}

/// Loads the last elements of `values` into the last lanes. Any lanes before them are zero.
template <class T>
HWY_INLINE Doubles load_last(std::span<const T> values) {
  if (values.size() >= kWidth) return load(values.data() + values.size() - kWidth);
  std::array<T, kWidth> padded{};
  for (size_t lane = 0; lane < kWidth; ++lane) {
    if (lane + values.size() >= kWidth) padded[lane] = values[lane + values.size() - kWidth];
  }
  return load(padded.data());
}

template <class Term, class T>
HWY_INLINE Sums fold(const Term& term, std::span<const double> a, std::span<const T> b) {
  constexpr bool kLargest = std::is_same_v<Term, Chebyshev>;
  // Process the tail first, and use its terms to initialise the sums.
  const size_t whole = (a.size() - 1) / kWidth * kWidth;
  auto sums = term(load_last(a), load_last(b));
  for (Doubles& sum : sums) sum = hn::IfThenZeroElse(hn::FirstN(F64(), whole + kWidth - a.size()), sum);
  for (size_t i = 0; i < whole; i += kWidth) {
    // The hardware's own prefetch stops at the end of each page.
    __builtin_prefetch(reinterpret_cast<const char*>(&b[i]) + 4096);
    const auto terms = term(load(&a[i]), load(&b[i]));
    for (size_t k = 0; k < sums.size(); ++k)
      sums[k] = kLargest ? hn::Max(sums[k], terms[k]) : sums[k] + terms[k];
  }
  Sums result{};
  for (size_t k = 0; k < sums.size(); ++k)
    result[k] = hn::GetLane(kLargest ? hn::MaxOfLanes(F64(), sums[k]) : hn::SumOfLanes(F64(), sums[k]));
  return result;
}

template <class T>
struct SumRows {
  std::span<const double> query;
  Rows<T> rows;
  std::span<Sums> sums;

  template <class Term>
  void operator()(const Term& term) const {
    for (size_t i = 0; i < sums.size(); ++i) {
      if constexpr (std::is_same_v<Term, Minkowski>) {
        const double largest = std::max(fold(Chebyshev(), query, rows[i])[0], 1e-300);
        sums[i] = {fold(Minkowski{term.p, 1 / largest}, query, rows[i])[0], largest};
      } else {
        sums[i] = fold(term, query, rows[i]);
      }
    }
  }
};

struct ListTerms {
  double query;
  std::span<const double> values;
  std::span<Sums> out;

  template <class Term>
  void operator()(const Term& term) const {
    for (size_t i = 0; i < values.size(); i += kWidth) {
      const size_t count = std::min(kWidth, values.size() - i);
      const auto terms = term(all(query), load_last(values.subspan(i, count)));
      std::array<std::array<double, kWidth>, 3> lanes{};
      for (size_t k = 0; k < terms.size(); ++k) hn::StoreU(terms[k], F64(), lanes[k].data());
      for (size_t j = 0, lane = kWidth - count; j < count; ++j, ++lane)
        out[i + j] = {lanes[0][lane], lanes[1][lane], lanes[2][lane]};
    }
  }
};

void floats_kernel(const Measure& measure, std::span<const double> query, Rows<float> rows,
                   std::span<Sums> sums) {
  visit(measure, SumRows<float>{query, rows, sums});
}

void doubles_kernel(const Measure& measure, std::span<const double> query, Rows<double> rows,
                    std::span<Sums> sums) {
  visit(measure, SumRows<double>{query, rows, sums});
}

void bin_kernel(const Measure& measure, double query, std::span<const double> values, std::span<Sums> terms) {
  visit(measure, ListTerms{query, values, terms});
}

}  // namespace
}  // namespace bow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bow {

HWY_EXPORT(floats_kernel);
HWY_EXPORT(doubles_kernel);
HWY_EXPORT(bin_kernel);

void sum_terms(const Measure& measure, std::span<const double> query, Rows<float> rows,
               std::span<Sums> sums) {
  HWY_DYNAMIC_DISPATCH(floats_kernel)(measure, query, rows, sums);
}

void sum_terms(const Measure& measure, std::span<const double> query, Rows<double> rows,
               std::span<Sums> sums) {
  HWY_DYNAMIC_DISPATCH(doubles_kernel)(measure, query, rows, sums);
}

void bin_terms(const Measure& measure, double query, std::span<const double> values, std::span<Sums> terms) {
  HWY_DYNAMIC_DISPATCH(bin_kernel)(measure, query, values, terms);
}

}  // namespace bow
#endif
