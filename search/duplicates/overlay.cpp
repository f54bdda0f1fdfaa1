#include "bow/search/duplicates/overlay.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "bow/base/support/median.h"

namespace bow {
namespace {

Affine scaling(double across, double down) { return {across, 0, 0, 0, down, 0, 0, 0, 1}; }

/// From the indices of the pixels of a grid to points of the full-size picture that it covers.
Affine from_grid(cv::Size grid, Size full) {
  return scaling(1.0 * full.width / grid.width, 1.0 * full.height / grid.height) *
         Affine(1, 0, 0.5, 0, 1, 0.5, 0, 0, 1);
}

cv::Mat shrunk(const cv::Mat& pixels, cv::Size size) {
  if (size == pixels.size()) return pixels;
  // Averaging over areas shifts each pixel differently unless they are large or whole.
  constexpr double kLargeArea = 2.5;
  const double ratio = std::max(1.0 * pixels.cols / size.width, 1.0 * pixels.rows / size.height);
  const bool by_area =
      ratio >= kLargeArea || (pixels.cols % size.width == 0 && pixels.rows % size.height == 0);
  cv::Mat small;
  cv::resize(by_area || ratio < 1.1 ? pixels : blurred(pixels, 0.4 * std::sqrt(ratio * ratio - 1)), small,
             size, 0, 0, by_area ? cv::INTER_AREA : cv::INTER_CUBIC);
  return small;
}

cv::Size grid_for(const GreyPicture& first, const GreyPicture& second, const Affine& map, int most_side) {
  const double scale =
      std::min({1.0 * second.pixels.cols / second.full.width,
                zoom_of(map) * first.pixels.cols / first.full.width, most_side / nominal_side(second.full)});
  const Size size = scaled(second.full, scale);
  return {std::min(size.width, second.pixels.cols), std::min(size.height, second.pixels.rows)};
}

/// A pixel of the second picture at which the two are compared.
struct Probe {
  cv::Point2d place;  ///< on the grid
  double grey;
  cv::Vec6d slopes;  ///< of the grey, by each parameter of a small affine change
};

/// About the steepest pixel of each small square. Positions are taken from the middle, in units of `radius`.
std::vector<Probe> probes_of(const cv::Mat_<float>& second, const cv::Mat_<uint8_t>& shared, double radius) {
  constexpr double kProbes = 1000;
  constexpr double kLeastSquaredSlope = 1;
  const int step = std::max(2, static_cast<int>(std::sqrt(static_cast<double>(second.total()) / kProbes)));
  const int stride = 1 + step / 5;
  std::vector<Probe> probes;
  for (int top = 3; top + step + 3 <= second.rows; top += step) {
    for (int left = 3; left + step + 3 <= second.cols; left += step) {
      cv::Point best;
      cv::Point2d slope;
      for (int y = top; y < top + step; y += stride) {
        for (int x = left; x < left + step; x += stride) {
          const cv::Point2d here((second(y, x + 1) - second(y, x - 1)) / 2,
                                 (second(y + 1, x) - second(y - 1, x)) / 2);
          if (shared(y, x) != 0 && here.dot(here) > slope.dot(slope))
            std::tie(best, slope) = std::pair(cv::Point(x, y), here);
        }
      }
      if (slope.dot(slope) < kLeastSquaredSlope) continue;
      const double u = (best.x - second.cols / 2.0) / radius;
      const double v = (best.y - second.rows / 2.0) / radius;
      probes.push_back(
          {best, second(best), {slope.x * u, slope.x * v, slope.x, slope.y * u, slope.y * v, slope.y}});
    }
  }
  return probes;
}

float sample(const cv::Mat_<float>& pixels, cv::Point2d at) {
  const double x = std::clamp(at.x, 0.0, pixels.cols - 1.001);
  const double y = std::clamp(at.y, 0.0, pixels.rows - 1.001);
  const float* upper = &pixels(static_cast<int>(y), static_cast<int>(x));
  const float* lower = upper + pixels.step1();
  const auto across = static_cast<float>(x - std::floor(x));
  const auto down = static_cast<float>(y - std::floor(y));
  return (1 - down) * (upper[0] + across * (upper[1] - upper[0])) +
         down * (lower[0] + across * (lower[1] - lower[0]));
}

/// One step for the map from the second picture's grid to the first's place on that grid.
Affine gauss_newton_step(const cv::Mat_<float>& first, std::span<const Probe> probes, const Affine& shift,
                         double radius) {
  // A step of one pixel costs as much as this much squared difference, which holds a plain picture still.
  constexpr double kDamping = 300;
  std::vector<double> greys;
  double products = 0;
  double squares = 1e-9;
  for (const Probe& probe : probes) {
    const cv::Vec3d at = shift * cv::Vec3d(probe.place.x, probe.place.y, 1);
    greys.push_back(sample(first, {at[0], at[1]}));
    products += probe.grey * probe.grey;
    squares += greys.back() * greys.back();
  }
  const double gain = std::sqrt(products / squares);
  std::vector<double> errors;
  for (size_t i = 0; i < probes.size(); ++i) errors.push_back(std::abs(probes[i].grey - gain * greys[i]));
  const double spread = 1 + 3 * median_of(std::move(errors));
  cv::Matx66d normal = cv::Matx66d::eye() * kDamping;
  cv::Vec6d right;
  for (size_t i = 0; i < probes.size(); ++i) {
    const double error = probes[i].grey - gain * greys[i];
    const cv::Vec6d weighted = probes[i].slopes / (1 + error * error / (spread * spread));
    normal += weighted * probes[i].slopes.t();
    right += weighted * error;
  }
  const cv::Vec6d p = normal.solve(right, cv::DECOMP_CHOLESKY);
  const Affine to_middle(1 / radius, 0, -first.cols / 2.0 / radius, 0, 1 / radius, -first.rows / 2.0 / radius,
                         0, 0, 1);
  return shift + Affine(p[0], p[1], p[2], p[3], p[4], p[5], 0, 0, 0) * to_middle;
}

/// Applies the 5 x 5 filter that brings `from` nearest to `to`. That stands for whichever kernel resized one
/// of them, and for a shift by a part of a pixel. Its weights add up to one, and it is the same everywhere,
/// so it can hide no change of tone or of content.
void fit_filter(cv::Mat_<float>& from, const cv::Mat_<float>& to) {
  constexpr int kSide = 5;
  constexpr int kTaps = kSide * kSide;
  constexpr double kSamples = 3000;
  constexpr float kRidge = 2000;
  const int stride = 1 + static_cast<int>(std::sqrt(static_cast<double>(from.total()) / kSamples));
  cv::Matx<float, kTaps, kTaps> normal = cv::Matx<float, kTaps, kTaps>::eye() * kRidge;
  cv::Vec<float, kTaps> right;
  for (int y = 2; y < from.rows - 2; y += stride) {
    for (int x = 2 + y % stride; x < from.cols - 2; x += stride) {
      cv::Vec<float, kTaps> around;
      for (int i = 0; i < kTaps; ++i) around[i] = from(y + i / kSide - 2, x + i % kSide - 2) - from(y, x);
      for (int i = 0; i < kTaps; ++i) {
        for (int j = 0; j < kTaps; ++j) normal(i, j) += around[i] * around[j];
      }
      right += around * (to(y, x) - from(y, x));
    }
  }
  cv::Vec<float, kTaps> filter = normal.solve(right, cv::DECOMP_CHOLESKY);
  filter[kTaps / 2] += 1 - static_cast<float>(cv::sum(filter)[0]);
  cv::Mat filtered;
  cv::filter2D(from, filtered, CV_32F, filter.reshape<kSide, kSide>());
  from = filtered;
}

/// Without the local mean, so that a change of brightness does not pass for a shift.
cv::Mat_<float> band_passed(const cv::Mat& pixels) {
  cv::Mat mean;
  cv::blur(pixels, mean, {21, 21});
  return cv::Mat(blurred(pixels, 1.3) - mean);
}

}  // namespace

Point mapped_by(const Affine& map, Point point) {
  const cv::Vec3d mapped = map * cv::Vec3d(point.x, point.y, 1);
  return {static_cast<float>(mapped[0]), static_cast<float>(mapped[1])};
}

std::vector<Point> mapped_by(const Affine& map, std::vector<Point> points) {
  for (Point& point : points) point = mapped_by(map, point);
  return points;
}

double zoom_of(const Affine& map) { return std::sqrt(std::abs(cv::determinant(map))); }

bool is_sideways(const Affine& map) { return std::abs(map(0, 1)) > std::abs(map(0, 0)); }

Affine map_of_corners(Size second, Point origin, Point right, Point down) {
  return Affine(right.x - origin.x, down.x - origin.x, origin.x, right.y - origin.y, down.y - origin.y,
                origin.y, 0, 0, 1) *
         scaling(1.0 / second.width, 1.0 / second.height);
}

Affine whole_map(Size first, Size second, int turns, bool mirrored) {
  const std::vector<Point> corners = corners_of(whole_of(first));
  return map_of_corners(second, corners[turns], corners[(turns + (mirrored ? 3 : 1)) % 4],
                        corners[(turns + (mirrored ? 1 : 3)) % 4]);
}

cv::Mat blurred(const cv::Mat& pixels, double sigma) {
  const int taps = 2 * static_cast<int>(std::ceil(2.5 * sigma)) + 1;
  cv::Mat result;
  cv::GaussianBlur(pixels, result, {taps, taps}, sigma);
  return result;
}

cv::Mat warped(const cv::Mat& first, Size first_full, Size second_full, const Affine& map, cv::Size grid) {
  // The first picture is reduced to the grid's resolution beforehand, so that warping does not alias.
  const Affine to_full = map * from_grid(grid, second_full);
  const auto length = [&](int full, int row, int most) {
    return std::clamp(static_cast<int>(std::lround(full / std::hypot(to_full(row, 0), to_full(row, 1)))), 1,
                      most);
  };
  cv::Mat source =
      shrunk(first, {length(first_full.width, 0, first.cols), length(first_full.height, 1, first.rows)});
  const Affine to_source = from_grid(source.size(), first_full).inv() * to_full;
  if (source.size() == grid && cv::norm(to_source - Affine::eye(), cv::NORM_INF) < 1e-6) return source;
  cv::Mat result;
  cv::warpAffine(source, result, to_source.get_minor<2, 3>(0, 0), grid,
                 cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
  return result;
}

Overlay overlay_of(const GreyPicture& first, const GreyPicture& second, const Affine& map, int most_side) {
  const cv::Size grid = grid_for(first, second, map, most_side);
  Overlay overlay;
  warped(first.pixels, first.full, second.full, map, grid).convertTo(overlay.first, CV_32F);
  shrunk(second.pixels, grid).convertTo(overlay.second, CV_32F);
  overlay.shared = cv::Mat_<uint8_t>::zeros(grid);
  std::vector<cv::Point> outline;
  const auto within_reach = [](float value) { return cvRound(std::clamp(value, -30'000.0F, 30'000.0F)); };
  for (const Point corner :
       mapped_by((map * from_grid(grid, second.full)).inv(), corners_of(whole_of(first.full))))
    outline.emplace_back(within_reach(corner.x), within_reach(corner.y));
  cv::fillConvexPoly(overlay.shared, outline, 255);
  return overlay;
}

Affine refined(const GreyPicture& first, const GreyPicture& second, Affine map, int most_side) {
  constexpr int kMostSteps = 10;
  constexpr double kSettled = 0.03;  // pixels
  constexpr size_t kLeastProbes = 12;
  const Overlay overlay = overlay_of(first, second, map, most_side);
  const double radius = std::max(overlay.second.cols, overlay.second.rows) / 2.0;
  const std::vector<Probe> probes = probes_of(band_passed(overlay.second), overlay.shared, radius);
  if (probes.size() < kLeastProbes) return map;
  const cv::Mat_<float> moving = band_passed(overlay.first);
  Affine shift = Affine::eye();
  for (int step = 0; step < kMostSteps; ++step) {
    const Affine last = std::exchange(shift, gauss_newton_step(moving, probes, shift, radius));
    if (cv::norm((shift - last) * scaling(radius, radius)) < kSettled) break;
  }
  const Affine grid = from_grid(overlay.second.size(), second.full);
  return map * grid * shift * grid.inv();
}

void equalise_sharpness(Overlay& overlay, bool exactly) {
  constexpr std::array kSigmas = {0.5, 0.75, 1.0, 1.4, 2.0, 2.8};
  const auto roughness = [&](const cv::Mat& pixels) {
    const cv::Rect left(0, 0, std::max(1, pixels.cols - 1), std::max(1, pixels.rows - 1));
    const cv::Point step(pixels.cols - left.width, pixels.rows - left.height);
    return cv::norm(pixels(left), pixels(left + step), cv::NORM_L2SQR, overlay.shared(left));
  };
  const bool first_is_sharper = roughness(overlay.first) > roughness(overlay.second);
  cv::Mat_<float>& sharper = first_is_sharper ? overlay.first : overlay.second;
  const cv::Mat_<float>& softer = first_is_sharper ? overlay.second : overlay.first;
  const cv::Mat sharp = sharper;
  double least = cv::norm(sharp, softer, cv::NORM_L2SQR, overlay.shared);
  for (const double sigma : kSigmas) {
    const cv::Mat tried = blurred(sharp, sigma);
    const double error = cv::norm(tried, softer, cv::NORM_L2SQR, overlay.shared);
    if (error >= least) break;
    least = error;
    sharper = tried;
  }
  if (exactly) fit_filter(sharper, softer);
}

}  // namespace bow
