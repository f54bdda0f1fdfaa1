#include "bow/search/duplicates/copies.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace bow {
namespace {

// Compression and resampling leave errors that grow with the contrast around a pixel. A difference is
// measured in units of kPlainError grey levels plus kErrorPerContrast of that contrast.
constexpr double kPlainError = 3;
constexpr double kErrorPerContrast = 0.1;
// They also leave errors all over a picture, and a change leaves them in one place. So the largest may be
// this many times the typical one, within these bounds.
constexpr double kPeakPerTypicalError = 16;
constexpr double kAlwaysAllowedError = 1.1;
constexpr double kNeverAllowedError = 1.65;

// Blurred colours may differ by kPlainColourError plus kColourErrorPerContrast of the contrast around them,
// and by kMostMeanColourError on average.
constexpr double kPlainColourError = 12;
constexpr double kColourErrorPerContrast = 0.3;
constexpr double kMostMeanColourError = 3;

// Compression takes fine grain away, and adds little of its own. Two exposures each have their own.
constexpr double kGrainOfCompression = 0.45;
constexpr double kMostGrainLeft = 1;
constexpr double kShareOfGrainLeft = 0.75;
constexpr double kLeastCorrelationOfGrain = 0.4;

cv::Mat contrast_around(const cv::Mat& pixels, int side) {
  cv::Mat bytes;
  pixels.convertTo(bytes, CV_8U);
  cv::morphologyEx(bytes, bytes, cv::MORPH_GRADIENT, cv::Mat::ones(side, side, CV_8U));
  cv::Mat contrast;
  bytes.convertTo(contrast, CV_32F);
  return contrast;
}

double root_mean_square(const cv::Mat& values) {
  return cv::norm(values) / std::sqrt(static_cast<double>(values.total()));
}

/// All but the edge, where resizing has no agreed result.
cv::Mat inside(const cv::Mat& pixels) {
  const int edge = std::min(pixels.cols, pixels.rows) > 16 ? 2 : 0;
  return pixels(cv::Rect(edge, edge, pixels.cols - 2 * edge, pixels.rows - 2 * edge));
}

/// The mean square of the Laplacian, which weighs the finest detail most.
double fine_energy(const cv::Mat& pixels) {
  cv::Mat laplacian;
  cv::Laplacian(pixels, laplacian, CV_32F);
  return std::pow(root_mean_square(inside(laplacian)), 2);
}

/// The same with the Laplacian taken twice, which leaves little but the finest octave.
double finest_energy(const cv::Mat& pixels) {
  cv::Mat laplacian;
  cv::Laplacian(pixels, laplacian, CV_32F);
  return fine_energy(laplacian);
}

double pixels_of(const GreyPicture& picture) { return static_cast<double>(picture.pixels.total()); }

int sign_beyond(double value, double margin) { return value > margin ? 1 : value < -margin ? -1 : 0; }

/// For two copies with as many pixels. One that was saved again at a high quality is as good as its source.
int compare_compression(const GreyPicture& first, const GreyPicture& second, const Affine& map,
                        std::optional<double> size_ratio) {
  constexpr double kNegligibleLoss = 1.6;  // grey levels
  constexpr double kEnergyMargin = 0.25;
  constexpr double kSizeMargin = 0.3;
  const Overlay overlay = overlay_of(first, second, map, INT32_MAX);
  const double energy = std::log((fine_energy(overlay.first) + 1) / (fine_energy(overlay.second) + 1));
  // Blocks and ringing have energy of their own, so only a large difference in it is a loss.
  if (std::abs(energy) > 3 * kEnergyMargin) return sign_beyond(energy, 0);
  if (root_mean_square(overlay.first - overlay.second) < kNegligibleLoss) return 0;
  return size_ratio ? sign_beyond(std::log(*size_ratio), kSizeMargin) : sign_beyond(energy, kEnergyMargin);
}

/// The smaller picture is enlarged a little, and the larger is brought to that size. A larger one that was
/// itself enlarged has no more fine detail there.
int compare_resolution(const GreyPicture& larger, const GreyPicture& smaller, const Affine& map) {
  constexpr double kEnergyOfNoise = 50;
  constexpr double kGainOfRealDetail = 0.15;
  constexpr double kGainBeyondArtefacts = 1.5;
  constexpr double kSmoothnessOfEnlargement = 1.75;
  const double ratio = std::sqrt(pixels_of(larger) / pixels_of(smaller));
  // Only a reduction by a whole factor is free of blur. What is left of the ratio lies under two and a half.
  const int factor = std::max(1, static_cast<int>(std::ceil(ratio / 2.5)));
  // Warping would blur, so the larger one is only turned, and the smaller takes its shape.
  const cv::Size size(std::max(1, larger.pixels.cols / factor), std::max(1, larger.pixels.rows / factor));
  cv::Mat reduced;
  cv::Mat enlarged;
  cv::resize(larger.pixels(cv::Rect({0, 0}, size * factor) & cv::Rect({0, 0}, larger.pixels.size())), reduced,
             size, 0, 0, cv::INTER_AREA);
  cv::resize(smaller.pixels, enlarged, is_sideways(map) ? cv::Size(size.height, size.width) : size, 0, 0,
             cv::INTER_LANCZOS4);
  const double own = finest_energy(reduced) + kEnergyOfNoise;
  const double gain = std::log(own / (finest_energy(enlarged) + kEnergyOfNoise));
  // A crude enlargement gains a little by its artefacts, but pixel for pixel it is far smoother than its
  // source.
  const double smoothness = std::log((finest_energy(smaller.pixels) + kEnergyOfNoise) / own);
  if (gain < -kGainOfRealDetail || (smoothness > kSmoothnessOfEnlargement && gain < kGainBeyondArtefacts))
    return -1;
  return gain > kGainOfRealDetail ? 1 : 0;
}

}  // namespace

bool colours_agree(const Specimen& first, const Specimen& second, const Affine& map) {
  // Compression spoils colours over several pixels, which is much of a thumbnail.
  const double least_width = second.grey.full.width * std::min(1.0, zoom_of(map));
  const double sigma = 1.5 * std::clamp(2 * second.colour.cols / least_width, 1.0, 8.0);
  const auto smooth = [&](const cv::Mat& colour) {
    cv::Mat real;
    colour.convertTo(real, CV_32F);
    return blurred(real, sigma);
  };
  const cv::Mat own = smooth(second.colour);
  const cv::Mat other = smooth(warped(first.colour, first.grey.full, second.grey.full, map, own.size()));
  const cv::Mat difference = cv::Mat(cv::abs(own - other)).reshape(1);
  const cv::Mat allowed = kPlainColourError + kColourErrorPerContrast * contrast_around(own, 9).reshape(1);
  const cv::Scalar cast = cv::mean(own - other);
  return cv::norm(inside(difference / allowed), cv::NORM_INF) < 1 &&
         cv::norm(cast, cv::NORM_INF) < kMostMeanColourError;
}

bool has_structure(const Specimen& specimen) {
  constexpr double kLeastDeviation = 3;
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(specimen.colour, mean, deviation);
  return cv::norm(deviation, cv::NORM_INF) > kLeastDeviation;
}

bool pixels_agree(Overlay overlay, bool has_structure) {
  const cv::Mat first_grain = overlay.first - blurred(overlay.first, 1.5);
  const cv::Mat second_grain = overlay.second - blurred(overlay.second, 1.5);
  const auto [less_grain, more_grain] =
      std::minmax({root_mean_square(first_grain), root_mean_square(second_grain)});
  const bool shares_grain = first_grain.dot(second_grain) / static_cast<double>(first_grain.total()) >
                            kLeastCorrelationOfGrain * less_grain * more_grain;
  const bool has_lost_grain =
      has_structure && less_grain < std::min(kMostGrainLeft, kShareOfGrainLeft * more_grain);
  if (!shares_grain && !has_lost_grain && (has_structure ? less_grain : more_grain) > kGrainOfCompression)
    return false;

  equalise_sharpness(overlay, true);
  cv::Mat difference = blurred(overlay.first - overlay.second, 1);
  // Another colour profile shifts whole areas, which colours_agree has judged.
  cv::Mat shift;
  cv::blur(difference, shift, {25, 25});
  const cv::Mat contrast = contrast_around(overlay.first * 0.5 + overlay.second * 0.5, 13);
  const cv::Mat errors = inside(cv::abs(difference - shift) / (kPlainError + kErrorPerContrast * contrast));
  // Blank paper has no errors, and says nothing of those in the print.
  const cv::Mat weights = cv::min(inside(contrast), 30) + 1e-3;
  const double typical = std::sqrt(weights.dot(errors.mul(errors)) / cv::sum(weights)[0]);
  return cv::norm(errors, cv::NORM_INF) <
         std::clamp(kPeakPerTypicalError * typical, kAlwaysAllowedError, kNeverAllowedError);
}

int compare_detail(const GreyPicture& first, const GreyPicture& second, const Affine& map,
                   std::optional<double> size_ratio) {
  if (pixels_of(first) == pixels_of(second)) return compare_compression(first, second, map, size_ratio);
  return pixels_of(first) > pixels_of(second) ? compare_resolution(first, second, map)
                                              : -compare_resolution(second, first, map);
}

}  // namespace bow
