// The terms of each measure, for a bin `a` of the query and a bin `b` of a row. Included once for each
// target.
#if defined(BOW_SEARCH_MEASURES_TERMS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BOW_SEARCH_MEASURES_TERMS_INL_H
#undef BOW_SEARCH_MEASURES_TERMS_INL_H
#else
#define BOW_SEARCH_MEASURES_TERMS_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>

#include <limits>
#include <stdexcept>

#include "bow/base/support/simd-inl.h"
#include "bow/search/measures/terms.h"

HWY_BEFORE_NAMESPACE();
namespace bow::HWY_NAMESPACE::terms {

// Sums of floats would miss the differences between near copies.
using F64 = hn::ScalableTag<double>;
using Doubles = hn::Vec<F64>;
constexpr size_t kWidth = hn::MaxLanes(F64());

template <size_t kCount>
using Terms = std::array<Doubles, kCount>;

HWY_INLINE Doubles all(double value) { return hn::Set(F64(), value); }
HWY_INLINE Doubles one_if(hn::Mask<F64> mask) { return hn::IfThenElseZero(mask, all(1)); }
HWY_INLINE Doubles positive(Doubles x) { return hn::Max(x, all(std::numeric_limits<double>::min())); }

struct L1 {
  HWY_INLINE Terms<1> operator()(Doubles a, Doubles b) const { return {hn::Abs(a - b)}; }
};

/// Its terms are not added: the largest is kept.
struct Chebyshev : L1 {};

struct L2 {
  HWY_INLINE Terms<1> operator()(Doubles a, Doubles b) const { return {(a - b) * (a - b)}; }
};

struct Minkowski {
  double p;
  /// Scales the largest difference to one, so that its power cannot overflow for any p.
  double scale = 1;

  HWY_INLINE Terms<1> operator()(Doubles a, Doubles b) const {
    const Doubles gap = hn::Abs(a - b) * all(scale);
    const int whole = static_cast<int>(p);
    if (whole == p && whole <= 8) {
      Doubles power = gap;
      for (int i = 1; i < whole; ++i) power *= gap;
      return {power};
    }
    const Doubles exponent = hn::Max(all(p) * hn::Log(F64(), positive(gap)), all(-700));
    return {hn::IfThenElseZero(gap > all(0), hn::Exp(F64(), exponent))};
  }
};

struct Hamming {
  HWY_INLINE Terms<1> operator()(Doubles a, Doubles b) const { return {one_if(a != b)}; }
};

struct Jaccard {
  HWY_INLINE Terms<2> operator()(Doubles a, Doubles b) const {
    return {one_if(hn::Xor(a != all(0), b != all(0))), one_if(hn::Or(a != all(0), b != all(0)))};
  }
};

struct Intersection {
  HWY_INLINE Terms<2> operator()(Doubles a, Doubles b) const { return {hn::Min(a, b), b}; }
};

struct Chi2 {
  HWY_INLINE Terms<1> operator()(Doubles a, Doubles b) const { return {(a - b) * (a - b) / positive(a + b)}; }
};

struct Cosine {
  HWY_INLINE Terms<2> operator()(Doubles a, Doubles b) const { return {a * b, b * b}; }
};

struct Pearson {
  HWY_INLINE Terms<3> operator()(Doubles a, Doubles b) const { return {a * b, b * b, b}; }
};

struct Kl {
  double smoothing;

  HWY_INLINE Terms<2> operator()(Doubles a, Doubles b) const {
    const Doubles p = a + all(smoothing);
    const Doubles q = b + all(smoothing);
    const Doubles log = hn::IfThenElse(q > all(0), hn::Log(F64(), positive(p / positive(q))), hn::Inf(F64()));
    return {hn::IfThenElseZero(p > all(0), p * log), b};
  }
};

template <class Visitor>
HWY_INLINE void visit(const Measure& measure, const Visitor& visitor) {
  switch (measure.metric) {
    case Metric::kL1:
      return visitor(L1());
    case Metric::kL2:
      return visitor(L2());
    case Metric::kMinkowski:
      return visitor(Minkowski{measure.p});
    case Metric::kChebyshev:
      return visitor(Chebyshev());
    case Metric::kHamming:
      return visitor(Hamming());
    case Metric::kJaccard:
      return visitor(Jaccard());
    case Metric::kIntersection:
      return visitor(Intersection());
    case Metric::kChi2:
      return visitor(Chi2());
    case Metric::kCosine:
      return visitor(Cosine());
    case Metric::kPearson:
      return visitor(Pearson());
    case Metric::kKl:
      return visitor(Kl{measure.smoothing});
    default:
      throw std::invalid_argument("not a bin-to-bin measure");
  }
}

}  // namespace bow::HWY_NAMESPACE::terms
HWY_AFTER_NAMESPACE();

#endif
