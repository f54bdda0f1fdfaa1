#include "bow/search/duplicates/edits.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "bow/base/support/median.h"
#include "bow/search/verify/polygon.h"

namespace bow {
namespace {

constexpr int kBlockSide = 14;
/// A block has detail if its grey varies by this many levels.
constexpr float kDetailedDeviation = 5;
/// A block is painted over if its grey varies by less than this.
constexpr float kPaintedDeviation = 0.7F;
constexpr float kLeastCorrelation = 0.7F;
/// Something was added to a block if it varies this many times as much as the other picture's.
constexpr float kAddedContrast = 1.6F;

constexpr int kLeastAgreeingBlocks = 6;
constexpr double kLeastAgreeingShare = 0.6;
/// At most this share of the blocks that differ may have other detail of like contrast.
constexpr double kMostConflicts = 0.45;
constexpr double kMostConflictsInPrint = 0.05;
/// For each addition to one picture, the other may have this many. In two exposures, whatever has moved is
/// added to both.
constexpr double kMostOpposedAdditions = 0.2;
/// Compression alone spoils this share of the blocks.
constexpr double kSpoiltShare = 0.004;

struct Block {
  float first;  ///< the deviation of its grey in each picture
  float second;
  float correlation;
};

cv::Mat_<float> block_means(const cv::Mat& pixels) {
  const cv::Size blocks(pixels.cols / kBlockSide, pixels.rows / kBlockSide);
  cv::Mat means;
  cv::resize(pixels(cv::Rect({0, 0}, blocks * kBlockSide)), means, blocks, 0, 0, cv::INTER_AREA);
  return means;
}

/// Those that are not wholly shared have no deviation.
std::vector<Block> blocks_of(const Overlay& overlay) {
  const cv::Mat first = blurred(overlay.first, 0.8) - 128;
  const cv::Mat second = blurred(overlay.second, 0.8) - 128;
  cv::Mat shared;
  cv::erode(overlay.shared, shared, cv::Mat::ones(7, 7, CV_8U), {-1, -1}, 1, cv::BORDER_CONSTANT, 0);
  shared.convertTo(shared, CV_32F, 1.0 / 255);
  const std::array means = {block_means(first),
                            block_means(second),
                            block_means(first.mul(first)),
                            block_means(second.mul(second)),
                            block_means(first.mul(second)),
                            block_means(shared)};
  std::vector<Block> blocks(means[0].total());
  for (int i = 0; i < std::ssize(blocks); ++i) {
    if (means[5](i) < 0.999F) continue;
    const float own = std::sqrt(std::max(0.0F, means[2](i) - means[0](i) * means[0](i)));
    const float other = std::sqrt(std::max(0.0F, means[3](i) - means[1](i) * means[1](i)));
    blocks[i] = {own, other, (means[4](i) - means[0](i) * means[1](i)) / (own * other + 1e-3F)};
  }
  return blocks;
}

/// The box around each patch of marked blocks, in pixels of the full-size picture.
std::vector<Rect> patches_of(const cv::Mat& marks, double pixels_per_block) {
  cv::Mat joined;
  cv::dilate(marks, joined, cv::Mat::ones(3, 3, CV_8U));
  cv::Mat labels;
  cv::Mat_<int> boxes;
  cv::Mat centres;
  const int count = cv::connectedComponentsWithStats(joined, labels, boxes, centres);
  const auto pixels = [&](int blocks) { return cvRound(blocks * pixels_per_block); };
  std::vector<Rect> patches;
  for (int i = 1; i < count; ++i)
    patches.push_back({pixels(boxes(i, 0)), pixels(boxes(i, 1)), pixels(boxes(i, 2)), pixels(boxes(i, 3))});
  return patches;
}

/// Whether the grey steps across the line from `from` to `to` far more than it does just inside it.
bool is_seam(const cv::Mat_<uint8_t>& pixels, cv::Point2d from, cv::Point2d to, cv::Point2d middle) {
  constexpr int kSamples = 60;
  constexpr double kReach = 2;
  constexpr int kLeastStep = 6;
  cv::Point2d inward = cv::Point2d(from.y - to.y, to.x - from.x) * (kReach / cv::norm(to - from));
  if (inward.dot(middle - from) < 0) inward = -inward;
  const cv::Rect frame({0, 0}, pixels.size());
  int samples = 0;
  int steps = 0;
  for (int i = 0; i < kSamples; ++i) {
    const cv::Point2d at = from + (to - from) * ((i + 0.5) / kSamples);
    const std::array<cv::Point, 3> places = {at - inward, at + inward, at + 3 * inward};
    if (!frame.contains(places[0]) || !frame.contains(places[2])) continue;
    ++samples;
    steps += static_cast<int>(std::abs(pixels(places[0]) - pixels(places[1])) >
                              kLeastStep + 2 * std::abs(pixels(places[1]) - pixels(places[2])));
  }
  return 2 * samples > kSamples && steps > 0.55 * samples;
}

}  // namespace

LocalChanges local_changes(Overlay overlay, Size second_full, bool is_print) {
  if (std::min(overlay.second.cols, overlay.second.rows) < kBlockSide) return {};
  equalise_sharpness(overlay, false);
  const std::vector<Block> blocks = blocks_of(overlay);
  std::vector<float> gains;
  for (const Block& block : blocks) {
    if (std::max(block.first, block.second) >= kDetailedDeviation && block.correlation >= kLeastCorrelation)
      gains.push_back(block.second / block.first);
  }
  if (gains.size() < kLeastAgreeingBlocks) return {};
  const float gain = median_of(gains);

  cv::Mat_<uint8_t> marks =
      cv::Mat_<uint8_t>::zeros(overlay.second.rows / kBlockSide, overlay.second.cols / kBlockSide);
  double conflicts = 0;
  std::array<double, 2> additions{};
  for (int i = 0; i < std::ssize(blocks); ++i) {
    const auto [less, more] = std::minmax({blocks[i].first * gain, blocks[i].second});
    if (more < kDetailedDeviation * std::max(1.0F, gain) || blocks[i].correlation >= kLeastCorrelation)
      continue;
    marks(i) = 1;
    if (more < kAddedContrast * less) {
      ++conflicts;
    } else if (less >= kPaintedDeviation || is_print) {
      ++additions[blocks[i].second == more ? 1 : 0];
    }
  }
  const double changed = cv::countNonZero(marks);
  const double agreeing = static_cast<double>(gains.size());
  const double spoilt = is_print ? 0 : 1 + kSpoiltShare * agreeing;
  const auto [opposed, added] = std::minmax(additions[0], additions[1]);
  if (changed <= spoilt) return {true, 0, {}};
  const bool is_one_exposure = agreeing >= kLeastAgreeingShare * (agreeing + changed) &&
                               conflicts <= (is_print ? kMostConflictsInPrint : kMostConflicts) * changed &&
                               opposed <= kMostOpposedAdditions * added;
  return {is_one_exposure, additions[0] > additions[1] ? 1 : -1,
          patches_of(marks, 1.0 * kBlockSide * second_full.width / overlay.second.cols)};
}

Surroundings surroundings_of(const GreyPicture& picture, std::span<const Point> outline, double slack) {
  const auto [width, height] = picture.full;
  Surroundings around{.shared =
                          area_of(clipped(outline, {static_cast<float>(width), static_cast<float>(height)})) /
                          (1.0 * width * height)};
  const double scale = 1.0 * picture.pixels.cols / width;
  std::vector<cv::Point2f> corners;
  for (const Point corner : outline) corners.push_back(cv::Point2f(corner.x, corner.y) * scale);
  around.is_whole = std::ranges::all_of(corners_of(whole_of(picture.full)), [&](Point corner) {
    return cv::pointPolygonTest(corners, cv::Point2f(corner.x, corner.y) * scale, true) > -slack * scale;
  });
  if (around.is_whole) return around;

  const cv::Point2d middle = (corners[0] + corners[2]) / 2;
  int seams = 0;
  for (size_t i = 0; i < corners.size(); ++i)
    seams += static_cast<int>(is_seam(picture.pixels, corners[i], corners[(i + 1) % corners.size()], middle));

  constexpr int kStep = 5;
  constexpr int kToneBand = 16;
  constexpr int kLeastSamples = 25;
  constexpr double kPlainShare = 0.75;
  std::array<int, 256> tones{};
  const auto beyond_slack = static_cast<float>(1 + 2 * slack * scale / cv::norm(corners[0] - corners[2]) * 2);
  std::vector<Point> wider;
  for (const cv::Point2d corner : corners) {
    const cv::Point2d far = middle + (corner - middle) * beyond_slack;
    wider.push_back({static_cast<float>(far.x), static_cast<float>(far.y)});
  }
  for (int y = 0; y < picture.pixels.rows; y += kStep) {
    for (int x = 0; x < picture.pixels.cols; x += kStep)
      tones[picture.pixels.at<uint8_t>(y, x)] +=
          static_cast<int>(!contains(wider, {static_cast<float>(x), static_cast<float>(y)}));
  }
  std::partial_sum(tones.begin(), tones.end(), tones.begin());
  int commonest = tones[kToneBand - 1];
  for (size_t tone = kToneBand; tone < tones.size(); ++tone)
    commonest = std::max(commonest, tones[tone] - tones[tone - kToneBand]);
  around.is_plain = tones.back() >= kLeastSamples && commonest >= kPlainShare * tones.back();
  // A crop may well follow one edge of its scene.
  around.has_seam = seams >= (around.is_plain ? 1 : 2);
  return around;
}

}  // namespace bow
