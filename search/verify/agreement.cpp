#include "bow/search/verify/agreement.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bow/base/support/median.h"
#include "bow/search/verify/epipole.h"

namespace bow {
namespace {

// A match agrees within kExactTolerance of the longest side, or within half its sigma, if its cosine lies
// kCloseMargin above the least. With kTwinMargin it is a twin, and a twin is nearby within kNearby inlier
// thresholds.
constexpr float kExactTolerance = 0.003F;
constexpr float kCloseMargin = 0.1F;
constexpr float kTwinMargin = 0.25F;
constexpr float kNearby = 3.3F;
constexpr float kUsualLeastCosine = 0.33F;

// The overlap is cut into squares of about kFeaturesPerCell features. Detail is compared within bands of
// scale, since a blurred or distant view lacks the fine ones.
constexpr float kFeaturesPerCell = 12;
constexpr float kLeastCells = 4;
constexpr float kMostCells = 144;
constexpr int kStepsPerBand = 9;
constexpr int kBands = 8;

// A feature whose word has this many others in its photo counts half, since a pattern tells no picture from
// another. A small vocabulary repeats words by chance, so the number rises with the features per word.
constexpr float kRepeatsAtHalfWeight = 3.6F;
constexpr float kRepeatsPerLoad = 5;
/// A cell with this much detail counts half.
constexpr float kDetailAtHalfWeight = 5;
/// The deviation of the weight of a cell, from the middle, as a share of the overlap's size.
constexpr float kMiddleDeviation = 0.25F;

/// What has become of a feature of the photo.
struct Outcome {
  bool on_plane = false;
  bool off_plane = false;  ///< it agrees with the epipolar geometry alone
  bool has_twin = false;
  bool has_twin_nearby = false;

  bool agrees() const { return on_plane || off_plane; }
};

std::vector<Outcome> outcomes_of(const TwoViewGeometry& geometry, const TentativeMatches& matches,
                                 size_t features) {
  const Homography exact = polished_map(geometry.planes[0], {});
  const float tolerance = kExactTolerance * kExactTolerance * geometry.scale * std::max(1.0F, geometry.scale);
  // A small vocabulary raises the cosines of chance, but not those of an exact copy.
  const float base_cosine =
      std::min(matches.least_cosine, std::midpoint(matches.least_cosine, kUsualLeastCosine));
  std::vector<Outcome> outcomes(features);
  for (const FeatureMatch& match : matches.all) {
    const float margin = match.cosine - base_cosine;
    if (margin <= kCloseMargin || !geometry.is_compatible(match)) continue;
    Outcome& outcome = outcomes[match.feature];
    const float sigma = PackedKeypoint::sigma_of(match.query_scale_step + match.scale_steps);
    outcome.on_plane |= squared_gap(exact(match.from), match.to) < tolerance + sigma * sigma / 4;
    if (margin <= kTwinMargin || outcome.has_twin_nearby) continue;
    outcome.has_twin = true;
    outcome.has_twin_nearby = geometry.error_of(match, exact) < kNearby * kNearby ||
                              std::ranges::any_of(geometry.planes, [&](const PlanarFit& plane) {
                                return geometry.error_of(match, plane.map) <= 1;
                              });
  }

  // Glyphs and bars line up along a row by themselves, so only distinctive matches can show depth.
  std::vector<FeatureMatch> off_plane;
  std::ranges::copy_if(matches.best, std::back_inserter(off_plane), [&](const FeatureMatch& match) {
    return match.distinctive && match.cosine - base_cosine > kCloseMargin &&
           !outcomes[match.feature].on_plane && geometry.is_compatible(match) &&
           geometry.error_of(match, exact) <= kMostParallax * kMostParallax;
  });
  for (const FeatureMatch& match : epipolar_inliers(exact, off_plane, std::sqrt(tolerance)))
    outcomes[match.feature].off_plane = outcomes[match.feature].has_twin_nearby = true;
  return outcomes;
}

/// A feature of either photo that lies in the overlap, at its place and scale in the second.
struct Detail {
  Point point;
  int band;
  float weight = 1;
  Outcome outcome = {};
};

int band_of(int scale_step) { return std::clamp(scale_step / kStepsPerBand, 0, kBands - 1); }

std::vector<Detail> query_details(const TwoViewGeometry& geometry, const TentativeMatches& matches,
                                  std::span<const PackedKeypoint> query) {
  const Homography& map = geometry.planes[0].map;
  const auto steps =
      static_cast<int>(std::lround(std::log2(geometry.scale) * PackedKeypoint::kScaleStepsPerOctave));
  std::vector<Detail> details;
  details.reserve(query.size());
  for (const PackedKeypoint keypoint : query) {
    const Point from = matches.query(keypoint);
    if (map.depth(from) > 0 && matches.photo.contains(map(from)))
      details.push_back({map(from), band_of(keypoint.scale_step() + steps)});
  }
  return details;
}

std::vector<Detail> photo_details(const TwoViewGeometry& geometry, const TentativeMatches& matches,
                                  const LocalFeatures& photo) {
  const Homography back = geometry.planes[0].map.inverse();
  const std::vector<Outcome> outcomes = outcomes_of(geometry, matches, photo.words.size());
  std::vector<Detail> details;
  details.reserve(photo.words.size());
  const float repeats_at_half_weight = kRepeatsAtHalfWeight + kRepeatsPerLoad *
                                                                  static_cast<float>(photo.words.size()) /
                                                                  static_cast<float>(matches.words);
  for (size_t first = 0, end = 0; first < photo.words.size(); first = end) {
    while (end < photo.words.size() && photo.words[end] == photo.words[first]) ++end;
    const float weight = 1 / (1 + static_cast<float>(end - first - 1) / repeats_at_half_weight);
    for (size_t i = first; i < end; ++i) {
      const Point to = matches.photo(photo.keypoints[i]);
      if (back.depth(to) > 0 && matches.query.contains(back(to)))
        details.push_back({to, band_of(photo.keypoints[i].scale_step()), weight, outcomes[i]});
    }
  }
  return details;
}

/// A square of the overlap.
struct Cell {
  float features = 0;  ///< that both photos have
  float detail = 0;    ///< their weight
  float agreeing = 0;  ///< the weight of those that agree
  float centrality = 0;
};

std::vector<Cell> cells_of(std::span<const Detail> query, std::span<const Detail> photo) {
  Point low{1, 1};
  Point high;
  for (const std::span<const Detail> details : {query, photo}) {
    for (const Detail& detail : details) {
      low = {std::min(low.x, detail.point.x), std::min(low.y, detail.point.y)};
      high = {std::max(high.x, detail.point.x), std::max(high.y, detail.point.y)};
    }
  }
  const float width = std::max(high.x - low.x, 0.0F) + kExactTolerance;
  const float height = std::max(high.y - low.y, 0.0F) + kExactTolerance;
  const float wanted = std::clamp(static_cast<float>(std::min(query.size(), photo.size())) / kFeaturesPerCell,
                                  kLeastCells, kMostCells);
  const float side = std::sqrt(width * height / wanted);
  const auto columns = static_cast<size_t>(width / side) + 1;
  std::vector<Cell> cells(columns * (static_cast<size_t>(height / side) + 1));
  const float per_side = 1 / side;
  const auto cell_of = [&](const Detail& detail) {
    const auto step = [&](float offset) { return static_cast<size_t>(static_cast<int>(offset * per_side)); };
    return step(detail.point.y - low.y) * columns + step(detail.point.x - low.x);
  };

  struct Counts {
    float query = 0;
    float photo = 0;
  };
  std::vector<std::array<Counts, kBands>> counts(cells.size());
  for (const Detail& detail : query) ++counts[cell_of(detail)][detail.band].query;
  for (const Detail& detail : photo) ++counts[cell_of(detail)][detail.band].photo;
  for (const Detail& detail : photo) {
    const Counts count = counts[cell_of(detail)][detail.band];
    const float in_both = std::min(1.0F, count.query / count.photo);
    Cell& cell = cells[cell_of(detail)];
    cell.features += in_both;
    cell.detail += in_both * detail.weight;
    cell.agreeing += detail.outcome.agrees() ? detail.weight : 0;
  }
  for (size_t i = 0; i < cells.size(); ++i) {
    const size_t row = i / columns;
    const Point middle{(static_cast<float>(i % columns) + 0.5F) * side / width,
                       (static_cast<float>(row) + 0.5F) * side / height};
    cells[i].centrality =
        std::exp(-squared_gap(middle, {0.5F, 0.5F}) / (2 * kMiddleDeviation * kMiddleDeviation));
    cells[i].detail = std::max(cells[i].detail, cells[i].agreeing);
  }
  return cells;
}

/// The chance that a feature agrees, given that another one in its cell does. It starts from a prior of a
/// tenth.
float local_share_of(std::span<const Cell> cells) {
  float agreeing = 0.2F;
  float all = 2;
  for (const Cell& cell : cells) {
    agreeing += cell.agreeing * std::max(0.0F, cell.agreeing - 1);
    all += cell.agreeing * std::max(0.0F, cell.detail - 1);
  }
  return agreeing / all;
}

/// The posterior that a cell shows different things. Its features would then agree an eighth as often as
/// those of a cell that shows the same, and those somewhat less often than the local share.
float conflict_of(const Cell& cell, float local_share) {
  constexpr float kRatio = 8;
  const float same = 0.7F * std::min(local_share, 0.9F);
  const float log_odds = cell.agreeing * std::log(kRatio) +
                         (cell.detail - cell.agreeing) * std::log((1 - same) / (1 - same / kRatio));
  return 1 / (1 + std::exp(log_odds));
}

float median_shift(std::span<const FeatureMatch> inliers, Extent query, Extent photo) {
  std::vector<float> squares;
  for (const FeatureMatch& match : inliers)
    squares.push_back(squared_gap({match.from.x / query.width, match.from.y / query.height},
                                  {match.to.x / photo.width, match.to.y / photo.height}));
  return std::sqrt(median_of(std::move(squares)));
}

}  // namespace

Agreement agreement_of(const TwoViewGeometry& geometry, const TentativeMatches& matches,
                       std::span<const PackedKeypoint> query, const LocalFeatures& photo) {
  const std::vector<Detail> details = photo_details(geometry, matches, photo);
  const std::vector<Cell> cells = cells_of(query_details(geometry, matches, query), details);
  Agreement agreement{.local_share = local_share_of(cells),
                      .shift = median_shift(geometry.planes[0].inliers, matches.query, matches.photo)};
  float area = 1e-6F;
  float features = kFeaturesPerCell;
  for (const Cell& cell : cells) {
    if (cell.detail <= 0) continue;
    const float weight = cell.centrality * cell.detail / (cell.detail + kDetailAtHalfWeight);
    area += weight;
    features += cell.features;
    agreement.share += weight * cell.agreeing / cell.detail;
    agreement.conflict += weight * conflict_of(cell, agreement.local_share);
  }
  agreement.share /= area;
  agreement.conflict /= area;
  for (const Detail& detail : details) {
    agreement.variety += detail.weight / static_cast<float>(details.size());
    agreement.on_plane += static_cast<float>(detail.outcome.on_plane);

    agreement.displaced +=
        static_cast<float>(detail.outcome.has_twin && !detail.outcome.has_twin_nearby) / features;
  }
  return agreement;
}

}  // namespace bow
