#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bow/base/error.h"
#include "bow/base/support/random.h"
#include "bow/search/measures/comparison.h"
#include "bow/search/measures/emd.h"
#include "bow/search/measures/number_file.h"
#include "bow/search/measures/pair.h"
#include "bow/search/measures/palettes.h"
#include "bow/search/measures/quadratic_form.h"

namespace bow {
namespace {

using testing::HasSubstr;
using Numbers = std::vector<double>;

template <class Work>
std::string error_of(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

double between(const Numbers& a, const Numbers& b, Metric metric, double p = 3) {
  return vector_distance({a, "a"}, {b, "b"}, {.metric = metric, .p = p});
}

double under(const char* matrix, Metric metric) {
  return vector_distance({{1, 2}, "a"}, {{3, 1}, "b"}, {.metric = metric},
                         Named<Matrix>{parse_matrix(matrix, "m"), "m"});
}

double emd(const char* a, const char* b) {
  return signature_distance({parse_signature(a, "a"), "a"}, {parse_signature(b, "b"), "b"});
}

Numbers random_numbers(size_t count, Random& random) {
  Numbers numbers(count);
  for (double& number : numbers) number = static_cast<double>(random() % 1024) / 1024;
  return numbers;
}

Palette random_palette(Random& random) {
  Palette palette{};
  const size_t colours = 1 + random() % palette.size();
  const auto channel = [&, range = 2 + random() % 254] { return static_cast<uint8_t>(random() % range); };
  for (size_t i = 0; i < colours; ++i) palette[i] = {0, channel(), channel(), channel()};
  for (int unit = 0; unit < 255; ++unit) ++palette[random() % (1 + random() % colours)][0];
  return palette;
}

TEST(Measures, GiveTheValuesWorkedOutOnPaper) {
  const Numbers a = {1, 0, 3, 4, 0};
  const Numbers b = {2, 2, 3, 1, 0};
  const std::vector<std::pair<Metric, double>> expected = {
      {Metric::kL1, 6},
      {Metric::kL2, std::sqrt(14)},
      {Metric::kMinkowski, std::cbrt(36)},
      {Metric::kChebyshev, 3},
      {Metric::kHamming, 3},
      {Metric::kJaccard, 0.25},
      {Metric::kIntersection, 1 - 5.0 / 8},
      {Metric::kChi2, (1.0 / 3 + 2 + 9.0 / 5) / 2},
      {Metric::kCosine, 1 - 15 / std::sqrt(26 * 18)},
      {Metric::kPearson, 1 - 2.2 / std::sqrt(13.2 * 5.2)},
      {Metric::kKl, std::log(0.5) / 8 + std::log(4) / 2}};
  for (const auto& [metric, value] : expected)
    EXPECT_NEAR(between(a, b, metric), value, 1e-12) << name_of(metric);
  EXPECT_EQ(between(b, a, Metric::kKl), INFINITY);
  EXPECT_NEAR(under("1 0.5\n0.5 1", Metric::kQuadratic), std::sqrt(3), 1e-12);
  EXPECT_NEAR(under("2 1\n1 2", Metric::kMahalanobis), std::sqrt(14.0 / 3), 1e-12);
}

TEST(Measures, SurviveExtremeOrdersAndOffsets) {
  EXPECT_NEAR(between({0, 0}, {3e-5, 4e-5}, Metric::kMinkowski, 500) / 4e-5, 1, 1e-12);
  EXPECT_NEAR(between({0, 0}, {1, 4}, Metric::kMinkowski, 0.5), 9, 1e-12);
  EXPECT_NEAR(between({1e9 + 1, 1e9 + 2, 1e9 + 3}, {1, 3, 2}, Metric::kPearson), 0.5, 1e-9);
}

TEST(Measures, AgreeOnEveryInstructionSetAndLengthAndWithTheirTermsBinByBin) {
  Random random(1);
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (size_t length = 2; length < 36; ++length) {
      Numbers a = random_numbers(length, random);
      Numbers b = random_numbers(length, random);
      a[random() % length] = b[random() % length] = 0;
      const std::vector<float> floats(b.begin(), b.end());
      for (auto metric = Metric::kCosine; metric <= Metric::kJaccard;
           metric = Metric(static_cast<int>(metric) + 1)) {
        const Measure measure{.metric = metric, .p = 2.5, .smoothing = 0.01};
        Sums total{};
        for (size_t i = 0; i < length; ++i) {
          Sums terms;
          bin_terms(measure, a[i], {&b[i], 1}, {&terms, 1});
          for (size_t k = 0; k < total.size(); ++k)
            total[k] = metric == Metric::kChebyshev ? std::max(total[k], terms[k]) : total[k] + terms[k];
        }
        const Comparison comparison(measure, a);
        EXPECT_NEAR(comparison.distances(Rows<float>{floats, length})[0], comparison.distance(total), 1e-9)
            << name_of(metric) << " " << length << " " << hwy::TargetName(target);
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Measures, ProductsOfAnyShapeEqualThePlainLoop) {
  Random random(2);
  for (int trial = 0; trial < 40; ++trial) {
    Matrix left(1 + random() % 20, 1 + random() % 20);
    Matrix right(left.columns, 1 + random() % 40);
    left.values = random_numbers(left.values.size(), random);
    right.values = random_numbers(right.values.size(), random);
    Matrix expected(left.rows, right.columns);
    for (size_t i = 0; i < expected.values.size(); ++i) {
      for (size_t k = 0; k < left.columns; ++k)
        expected.values[i] += left[i / right.columns][k] * right[k][i % right.columns];
    }
    EXPECT_EQ(multiply(left.view(), right).values, expected.values);
  }
}

TEST(Measures, RefuseInputOnWhichTheyAreNotDefined) {
  EXPECT_THAT(error_of([] { between({1, 2}, {1}, Metric::kL1); }), HasSubstr("a has 2 numbers, but b has 1"));
  EXPECT_THAT(error_of([] { between({1}, {NAN}, Metric::kL1); }), HasSubstr("b holds nan"));
  EXPECT_THAT(error_of([] { between({-1}, {1}, Metric::kChi2); }), HasSubstr("a holds a negative number"));
  EXPECT_THAT(error_of([] { between({0}, {1}, Metric::kCosine); }), HasSubstr("only zeros"));
  EXPECT_THAT(error_of([] { between({1, 2}, {3, 3}, Metric::kPearson); }), HasSubstr("b is constant"));
  EXPECT_THAT(error_of([] { between({1}, {2}, Metric::kMinkowski, 0); }), HasSubstr("above 0"));
  EXPECT_THAT(error_of([] { between({1}, {2}, Metric::kMahalanobis); }), HasSubstr("needs a `matrix`"));
  EXPECT_THAT(error_of([] { under("0.1 0.2\n0.2 0.4", Metric::kMahalanobis); }), HasSubstr("singular"));
  EXPECT_THAT(error_of([] { under("2 1\n0 2", Metric::kMahalanobis); }), HasSubstr("not symmetric"));
  EXPECT_THAT(error_of([] { under("1 9\n9 1", Metric::kQuadratic); }), HasSubstr("negative"));
  EXPECT_THAT(error_of([] { under("1", Metric::kQuadratic); }), HasSubstr("give a 2 x 2 matrix"));
  EXPECT_THAT(error_of([] { emd("1 0\n-1 2", "1 0"); }), HasSubstr("a: cluster 2 has the negative weight"));
  EXPECT_THAT(error_of([] { emd("1 0", "0 0"); }), HasSubstr("every weight is 0"));
  EXPECT_THAT(error_of([] { emd("1 0", "1 0 0"); }), HasSubstr("1 coordinate"));
}

TEST(Emd, GivesRubnersExample) {
  EXPECT_NEAR(emd("0.4 100 40 22\n0.3 211 20 2\n0.2 32 190 150\n0.1 2 100 100",
                  "0.5 0 0 0\n0.3 50 100 80\n0.2 255 255 255"),
              160.5428, 1e-4);
}

TEST(Emd, DividesByTheFlowWhenWeightsAreUnequal) {
  EXPECT_NEAR(emd("2 0", "1 3\n5 5\n9 20"), 4, 1e-6);
  EXPECT_NEAR(emd("1 3\n5e9 5\n9 20", "2 0"), 4, 1e-6);
}

TEST(Emd, AFarClusterDoesNotBlurTheNearOnes) {
  EXPECT_NEAR(emd("1 0\n1 10\n1 1e7", "1 11\n1 1\n1 1e7"), 2.0 / 3, 1e-6);
}

TEST(Emd, OnALineIsTheMeanGapOfTheSortedPointsAtAnyLength) {
  Random random(3);
  for (const size_t length : {1, 5, 32, 33, 250}) {
    std::array<Numbers, 2> keypoints = {random_numbers(length, random), random_numbers(length, random)};
    std::array<Matrix, 2> signatures;
    for (size_t side = 0; side < 2; ++side) {
      signatures[side] = Matrix(length, 2);
      for (size_t i = 0; i < length; ++i)
        std::ranges::copy(Numbers{1, keypoints[side][i]}, signatures[side][i].begin());
      std::ranges::sort(keypoints[side]);
    }
    const double expected = between(keypoints[0], keypoints[1], Metric::kL1) / static_cast<double>(length);
    EXPECT_NEAR(earth_movers_distance(signatures[0], signatures[1]) / expected, 1, 1e-5) << length;
  }
}

TEST(Emd, TheNearestPalettesAreThoseOfBruteForce) {
  Random random(4);
  std::vector<Palette> palettes(200);
  for (Palette& palette : palettes) palette = random_palette(random);
  for (size_t query = 0; query < 15; ++query) {
    Numbers all;
    for (const Palette& palette : palettes) {
      all.push_back(earth_movers_distance(signature_of(palettes[query]), signature_of(palette)));
      EXPECT_LE(dual_bound(palettes[query], palette), all.back() + 1e-3);
    }
    Numbers sorted = all;
    std::ranges::sort(sorted);
    const std::vector<NearPalette> nearest = nearest_palettes(palettes[query], palettes, 10);
    ASSERT_GE(nearest.size(), 10);
    for (size_t i = 0; i < nearest.size(); ++i) {
      EXPECT_EQ(nearest[i].distance, sorted[i]);
      EXPECT_EQ(nearest[i].distance, all[nearest[i].index]);
    }
  }
}

}  // namespace
}  // namespace bow
