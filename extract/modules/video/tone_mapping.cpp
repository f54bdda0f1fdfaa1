#include "bow/extract/modules/video/tone_mapping.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace bow::video {
namespace {

constexpr size_t kSteps = 4096;
constexpr double kNitsOfWhite = 203;

constexpr std::array<std::array<float, 3>, 3> kBt2020ToBt709 = {
    {{1.6605F, -0.5876F, -0.0728F}, {-0.1246F, 1.1329F, -0.0083F}, {-0.0182F, -0.1006F, 1.1187F}}};

double nits_of_pq(double signal) {
  const double root = std::pow(signal, 1 / 78.84375);
  return 10'000 *
         std::pow(std::max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125);
}

/// On a screen of 1,000 nits.
double nits_of_hlg(double signal) {
  const double scene =
      signal <= 0.5 ? signal * signal / 3 : (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
  return 1000 * std::pow(scene, 1.2);
}

/// Light up to the knee stays as it is, and the rest approaches one.
float compressed(float light) {
  constexpr float kKnee = 0.6F;
  const float excess = light - kKnee;
  return excess <= 0 ? std::max(light, 0.0F) : kKnee + (1 - kKnee) * excess / (excess + 1 - kKnee);
}

/// `function` at kSteps points from zero to one.
template <class Function>
std::array<float, kSteps> table_of(const Function& function) {
  std::array<float, kSteps> table{};
  for (size_t i = 0; i < kSteps; ++i)
    table[i] = static_cast<float>(function(static_cast<double>(i) / (kSteps - 1)));
  return table;
}

}  // namespace

void map_tones(std::span<const uint8_t> deep, Transfer transfer, std::span<uint8_t> srgb) {
  static const auto pq = table_of([](double signal) { return nits_of_pq(signal) / kNitsOfWhite; });
  static const auto hlg = table_of([](double signal) { return nits_of_hlg(signal) / kNitsOfWhite; });
  static const auto encoded = table_of([](double light) {
    return 0.5 + 255 * (light < 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055);
  });
  const auto& light_of = transfer == Transfer::kPq ? pq : hlg;
  for (size_t at = 0; at < srgb.size(); at += 3) {
    std::array<float, 3> light{};
    for (size_t c = 0; c < 3; ++c) light[c] = light_of[deep[2 * (at + c) + 1] << 4 | deep[2 * (at + c)] >> 4];
    for (size_t c = 0; c < 3; ++c) {
      const auto& row = kBt2020ToBt709[c];
      const float shown = compressed(row[0] * light[0] + row[1] * light[1] + row[2] * light[2]);
      srgb[at + c] = static_cast<uint8_t>(encoded[static_cast<size_t>(shown * (kSteps - 1))]);
    }
  }
}

}  // namespace bow::video
