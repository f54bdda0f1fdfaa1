// The vector kernels against plain loops, on every target. Nothing here needs more than Highway, so these
// tests also build for another architecture; see scripts/test-cross.

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <string_view>
#include <utility>

#include "bow/base/support/random.h"
#include "bow/extract/sift/blur.h"
#include "bow/extract/sift/describe.h"
#include "bow/extract/sift/extrema.h"
#include "bow/search/score/embedding_kernel.h"
#include "bow/search/score/hits.h"
#include "bow/search/score/votes.h"
#include "bow/tests/support/targets.h"
#include "bow/vocab/quantise/projection.h"

namespace bow {
namespace {

std::vector<uint8_t> random_bytes(size_t count, Random& random, int levels = 256) {
  std::vector<uint8_t> bytes(count);
  for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random() % levels * 255 / (levels - 1));
  return bytes;
}

TEST(Kernels, EmbeddingsAreProjectedAsByAPlainLoop) {
  on_every_target([] {
    Random random(1);
    for (const size_t length : {64, 384, 512}) {
      const auto bytes = random_bytes(4 * length, random, length == 512 ? 2 : 256);
      std::vector<int8_t> rows(4 * length);
      for (size_t i = 0; i < 3 * length; ++i) rows[i] = static_cast<int8_t>(bytes[i] - 128);
      const std::vector<int16_t> query(rows.data(), rows.data() + length);
      std::array<float, 4> found{};
      project_on_rows(query, rows, found.data());
      for (size_t row = 0; row < 3; ++row) {
        double product = 0;
        double square = 0;
        for (size_t i = 0; i < length; ++i) {
          product += query[i] * rows[row * length + i];
          square += std::pow(rows[row * length + i], 2);
        }
        EXPECT_NEAR(found[row], product / std::sqrt(square), 1e-3);
      }
      EXPECT_TRUE(std::isnan(found[3]));
    }
  });
}

TEST(Kernels, NearestCentroidsEqualBruteForceAndTiesGoToTheFirst) {
  on_every_target([] {
    Random random(1);
    for (int round = 0; round < 30; ++round) {
      const size_t dimension = round % 2 == 0 ? 128 : 4 * (1 + random() % 40);
      const int levels = round % 3 == 0 ? 2 : 256;  // two levels: extreme products, and many ties
      const auto centre_bytes = random_bytes((1 + random() % 150) * dimension, random, levels);
      const auto point_bytes = random_bytes((1 + random() % 15) * dimension, random, levels);
      const Vectors centres(centre_bytes, dimension);
      const Vectors points(point_bytes, dimension);
      const size_t count = 1 + random() % 4;
      std::vector<Neighbour> found(points.size() * count);
      std::vector<Neighbour*> lists;
      for (size_t i = 0; i < points.size(); ++i) lists.push_back(&found[i * count]);
      ByteMatrix::of_centres(centres).keep_nearest(points.pointers(), lists, count, 7);
      for (size_t i = 0; i < points.size(); ++i) {
        std::vector<std::pair<int, uint32_t>> expected;
        for (uint32_t c = 0; c < centres.size(); ++c) {
          int sum = 0;
          for (size_t d = 0; d < dimension; ++d)
            sum += (points[i][d] - centres[c][d]) * (points[i][d] - centres[c][d]);
          expected.emplace_back(sum, c + 7);
        }
        std::sort(expected.begin(), expected.end());
        expected.resize(count, {0, UINT32_MAX});
        for (size_t n = 0; n < count; ++n) ASSERT_EQ(lists[i][n].id, expected[n].second);
      }
    }
  });
}

// Asking runs no vector instruction, so this also covers the targets that this CPU lacks.
TEST(Kernels, EveryTargetThatHasVnniUsesIt) {
  for (int64_t targets = HWY_TARGETS; targets != 0; targets &= targets - 1) {
    const int64_t target = targets & -targets;
    const std::string_view name = hwy::TargetName(target);
    hwy::SetSupportedTargetsForTest(target);
    const bool has_vnni = name.starts_with("AVX3_") || name.starts_with("AVX10");
    EXPECT_EQ(ByteMatrix::products_per_lane(), has_vnni ? 4 : 2) << name;
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Kernels, ProjectionsAreExact) {
  on_every_target([] {
    Random random(2);
    for (const size_t dimension : {size_t{4}, size_t{64}, size_t{128}, kMaxDimension}) {
      const auto axis_bytes = random_bytes(37 * dimension, random, 2);
      const auto point_bytes = random_bytes(7 * dimension, random, 2);
      const Vectors axes(axis_bytes, dimension);
      const Vectors points(point_bytes, dimension);
      const ByteMatrix matrix = ByteMatrix::of_directions(axes);
      const std::vector<int32_t> found = matrix.project(points.pointers());
      for (size_t i = 0; i < points.size() * axes.size(); ++i) {
        const size_t point = i / axes.size();
        const size_t axis = i % axes.size();
        int64_t dot = 0;
        for (size_t d = 0; d < dimension; ++d) dot += int64_t{points[point][d]} * (axes[axis][d] - 128);
        ASSERT_EQ(found[point * matrix.stride() + axis], -2 * dot);
        if (dimension != kDescriptorSize && dimension != kMappedSize) continue;
        ASSERT_EQ(project_on(axes[axis], points, std::array{0U, static_cast<uint32_t>(point)})[1], -2 * dot);
      }
    }
  });
}

/// The cosine of the difference of two points with the signs of a signature.
double exact_cosine(PointAndCentre pair, Signature signature) {
  double dot = 0;
  double square = 0;
  for (size_t d = 0; d < kMappedSize; ++d) {
    const int difference = pair.point[d] - pair.centre[d];
    dot += (signature >> d & 1) == 1 ? difference : -difference;
    square += difference * difference;
  }
  return dot / std::sqrt(square * kMappedSize);
}

TEST(Kernels, HitsAreTheSignaturesCloseToAResidual) {
  on_every_target([] {
    Random random(3);
    for (const size_t length : {0, 1, 7, 8, 9, 63, 64, 65, 700}) {
      const auto bytes = random_bytes(2 * kMappedSize, random);
      const std::array pair = {PointAndCentre{bytes.data(), &bytes[kMappedSize]}};
      QueryTerm term;
      float square = 0;
      find_residuals(pair, &term.residual, &square);
      ASSERT_EQ(term.residual.signs, signatures_of(pair)[0]);
      LocalFeatures features{std::vector<WordId>(length), {}, {}};
      for (size_t i = 0; i < length; ++i)
        features.signatures.push_back(term.residual.signs ^ (random() & (random() | (i % 2 * random()))));
      std::vector<Hit> hits;
      ASSERT_TRUE(
          find_hits(std::array{TermList{&term.residual, features.signatures, 0, 0}}, 0.3F, length, hits));
      const std::vector<Hit> by_feature = find_hits({&term, 1}, std::array{0U, 1U}, features, 0.3F);
      ASSERT_EQ(hits.size(), by_feature.size());
      auto hit = hits.begin();
      for (size_t i = 0; i < length; ++i) {
        // Rounding the magnitudes to three bits moves a cosine by about 0.015.
        const double cosine = exact_cosine(pair[0], features.signatures[i]);
        if (hit != hits.end() && hit->signature == i) {
          ASSERT_EQ(hit->cosine, by_feature[hit - hits.begin()].cosine);
          ASSERT_NEAR((hit++)->cosine, cosine, 0.05);
        } else {
          ASSERT_LT(cosine, 0.35);
        }
      }
      EXPECT_TRUE(hit == hits.end());
    }
  });
}

TEST(Kernels, AFeatureAtItsWordsCentreMatchesItself) {
  on_every_target([] {
    const std::vector<uint8_t> point(kMappedSize, 99);
    Residual residual;
    float square = 1;
    find_residuals(std::array{PointAndCentre{point.data(), point.data()}}, &residual, &square);
    EXPECT_EQ(residual.cosine(0), 1);
  });
}

/// Votes on a grid that one similarity transform explains, after `strays` that it does not.
std::vector<Vote> grid_votes(uint32_t quarter_turns, size_t strays) {
  const auto packed = [](uint32_t x, uint32_t y, uint32_t angle) {
    return PackedKeypoint{x | y << 10 | 24U << 20 | angle << 26};
  };
  Random random(7);
  std::vector<Vote> votes;
  for (size_t i = 0; i < strays; ++i)
    votes.push_back({{static_cast<uint32_t>(random())}, {static_cast<uint32_t>(random())}, 1});
  for (uint32_t i = 0; i < 25; ++i) {
    uint32_t x = 112 + 200 * (i % 5);
    uint32_t y = 112 + 200 * (i / 5);
    const PackedKeypoint from = packed(x, y, i);
    for (uint32_t turn = 0; turn < quarter_turns; ++turn) x = 1023 - std::exchange(y, x);
    votes.push_back({from, packed(x, y, (i + 16 * quarter_turns) % 64), 1.01F});
  }
  return votes;
}

TEST(Kernels, VotesCountByAgreeingOnOneTransformAndAlikeOnEveryTarget) {
  const auto score = [](std::vector<Vote> votes) {
    return VoteCounter(Extent({9, 9})).score(votes, Extent({9, 9}));
  };
  const float upright = score(grid_votes(0, 40));
  on_every_target([&] { EXPECT_EQ(score(grid_votes(0, 40)), upright); });
  for (const uint32_t turns : {1, 2, 3}) EXPECT_NEAR(score(grid_votes(turns, 40)) / upright, 0.75, 0.07);
  std::vector<Vote> shuffled = grid_votes(0, 40);
  for (size_t i = 0; i + 7 < shuffled.size(); ++i) shuffled[i].photo = shuffled[i + 7].photo;
  EXPECT_LT(score(shuffled), upright / 3);
  // One feature that matches many counts for next to nothing.
  std::vector<Vote> burst = grid_votes(0, 0);
  for (Vote& vote : burst) vote.query = burst[0].query;
  EXPECT_LT(score(burst), upright / 100);
}

Image noise_image(Size size, uint64_t seed) {
  Random random(seed);
  Image image(size, 1);
  image.pixels = random_bytes(image.pixels.size(), random, 2);
  return image;
}

/// The doubled image blurred to `sigma`, in doubles and in one step.
double reference_blur(const Image& image, double sigma, int x, int y) {
  const auto doubled = [&](int u, int v) {
    const auto at = [&](int du, int dv) {
      return image.row(
          std::clamp((v + dv * (v % 2 * 4 - 2)) / 2, 0,
                     image.height - 1))[std::clamp((u + du * (u % 2 * 4 - 2)) / 2, 0, image.width - 1)];
    };
    return (9.0 * at(0, 0) + 3 * at(1, 0) + 3 * at(0, 1) + at(1, 1)) / 16;
  };
  const auto reflected = [](int at, int size) {
    return std::abs(at) >= size ? 2 * size - 2 - at : std::abs(at);
  };
  double sum = 0;
  double total = 0;
  for (int dy = -14; dy <= 14; ++dy) {
    for (int dx = -14; dx <= 14; ++dx) {
      const double weight = std::exp(-(dx * dx + dy * dy) / (2 * (sigma * sigma - 1)));
      sum += weight * doubled(reflected(x + dx, 2 * image.width), reflected(y + dy, 2 * image.height));
      total += weight;
    }
  }
  return sum / total;
}

TEST(Kernels, TheScaleSpaceIsGaussianToAFractionOfAGreyLevel) {
  on_every_target([] {
    for (const Size size : {Size{17, 41}, Size{65, 16}}) {
      const Image image = noise_image(size, 4);
      sift::ScaleSpace space;
      space.build(image, 0.01);
      for (int layer = 1; layer <= sift::kLevels; ++layer) {
        const float sigma = sift::kBaseSigma * std::exp2(static_cast<float>(layer) / sift::kLevels);
        const sift::Plane& plane = space.level_of(sigma / 2).plane;
        for (int i = 0; i < plane.width * plane.height; i += 29) {
          const int x = i % plane.width;
          const int y = i / plane.width;
          ASSERT_NEAR(128 + 1.0 * plane.row(y)[x] / sift::kGreyStep, reference_blur(image, sigma, x, y), 0.4);
        }
      }
    }
  });
}

TEST(Kernels, CandidatesAreTheExtremaOfTheirNeighbours) {
  constexpr int kWidth = 75;
  constexpr int kHeight = 14;
  constexpr int kStride = 128;
  constexpr int16_t kThreshold = 20;
  struct alignas(64) Rows {
    std::array<int16_t, size_t{kStride} * (sift::kDifferenceRows + 2)> pixels;
  };
  std::vector<Rows> memory(sift::kLayers + 1);
  const auto plane = [&](int i) {
    return sift::Plane{memory[i].pixels.data() + kStride, kWidth, kHeight, kStride};
  };
  Random random(5);
  sift::Octave octave;
  for (int layer = 0; layer < sift::kLayers; ++layer) {
    for (int16_t& pixel : memory[layer].pixels) pixel = static_cast<int16_t>(random() % 40);
    octave.layers[layer] = plane(layer);
  }
  const auto dog = [&](int layer, int y, int x) {
    return plane(layer + 1).row(y)[x] - plane(layer).row(y)[x];
  };
  std::vector<sift::Sample> expected;
  for (int i = 0; i < sift::kLevels * kHeight * kWidth; ++i) {
    const sift::Sample at{1 + i / (kHeight * kWidth), i / kWidth % kHeight, i % kWidth};
    if (std::min({at.x, at.y, kWidth - 1 - at.x, kHeight - 1 - at.y}) < sift::kBorder) continue;
    const int value = dog(at.layer, at.y, at.x);
    bool extreme = std::abs(value) >= kThreshold;
    for (int n = 0; n < 27; ++n)
      extreme &= value * dog(at.layer + n / 9 - 1, at.y + n / 3 % 3 - 1, at.x + n % 3 - 1) <= value * value;
    if (extreme) expected.push_back(at);
  }
  ASSERT_GT(expected.size(), 20);
  on_every_target([&] {
    std::vector<sift::Sample> found;
    for (int y = sift::kBorder; y < kHeight - sift::kBorder; ++y)
      sift::find_candidates(octave, plane(sift::kLayers), y, kThreshold, found);
    std::sort(found.begin(), found.end());
    EXPECT_TRUE(found == expected);
  });
}

TEST(Kernels, ARampIsOrientedAlongItsSlopeAndFillsOneDirectionOfEachCell) {
  on_every_target([] {
    for (const double angle : {0.3, 1.9, 3.3, 5.5}) {
      Image image({64, 64}, 1);
      for (int y = 0; y < 64; ++y) {
        for (int x = 0; x < 64; ++x)
          image.row(y)[x] =
              static_cast<uint8_t>(128 + 2.5 * ((x - 32) * std::cos(angle) + (y - 32) * std::sin(angle)));
      }
      sift::ScaleSpace space;
      space.build(image, 0.01);
      std::vector<Keypoint> oriented(19, {32, 32, 2});
      const auto peaks = sift::directions_of(space, oriented).back().peaks;
      EXPECT_NEAR(peaks[0].angle, angle, 0.03);
      EXPECT_EQ(peaks[1].height, 0);
      oriented.back().angle = peaks[0].angle + std::numbers::pi_v<float> / 2;
      const Descriptor descriptor = sift::describe(space, oriented).back();
      for (const auto* cell = descriptor.begin(); cell != descriptor.end(); cell += 8)
        EXPECT_EQ(std::max_element(cell, cell + 8) - cell, 2);
    }
  });
}

TEST(Kernels, EveryTargetFindsTheSameKeypointsAndDescriptors) {
  const Image image = noise_image({101, 67}, 6);
  std::vector<Keypoint> first_keypoints;
  std::vector<Descriptor> first_descriptors;
  on_every_target([&] {
    sift::ScaleSpace space;
    const std::vector<Keypoint> keypoints = space.build(image, 0.01);
    const std::vector<Descriptor> descriptors = sift::describe(space, keypoints);
    if (first_keypoints.empty())
      std::tie(first_keypoints, first_descriptors) = std::tie(keypoints, descriptors);
    ASSERT_GT(keypoints.size(), 30);
    ASSERT_EQ(keypoints.size(), first_keypoints.size());
    for (size_t i = 0; i < keypoints.size(); ++i) {
      EXPECT_EQ(keypoints[i].x, first_keypoints[i].x);
      for (size_t d = 0; d < kDescriptorSize; ++d) ASSERT_NEAR(descriptors[i][d], first_descriptors[i][d], 2);
    }
  });
}

}  // namespace
}  // namespace bow
