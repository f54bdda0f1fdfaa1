#include "bow/search/duplicates/comparison.h"

#include <algorithm>
#include <cmath>

#include "bow/search/duplicates/copies.h"
#include "bow/search/duplicates/edits.h"
#include "bow/search/duplicates/placement.h"
#include "bow/search/verify/polygon.h"

namespace bow {
namespace {

// The sides at which pictures are aligned, compared for edits, and compared for the smallest change.
constexpr int kAligningSide = 400;
constexpr int kEditSide = 640;
constexpr int kFineSide = 2400;

/// Resizing rounds each side, and decoding at a reduced size may drop a row. Both stay within this many
/// pixels of the coarser picture.
constexpr double kSlackPixels = 1.6;
/// A frame leaves this share of the area to its picture. A crop that has less of its source must not have
/// more pixels.
constexpr double kLeastFramedShare = 0.3;

int sign_of(bool first, bool second) { return static_cast<int>(first) - static_cast<int>(second); }

int first_decided(std::initializer_list<int> signs) {
  const auto* decided = std::ranges::find_if(signs, [](int sign) { return sign != 0; });
  return decided != signs.end() ? *decided : 0;
}

bool are_other_exposures(const Provenance& a, const Provenance& b) {
  const auto differ = [](const std::string& x, const std::string& y) {
    return !x.empty() && !y.empty() && x != y;
  };
  return differ(a.taken, b.taken) || differ(a.taken_subsec, b.taken_subsec);
}

bool has_colour(const Specimen& specimen) {
  constexpr double kMostCastOfGrey = 1;
  std::array<cv::Mat, 3> channels;
  cv::split(specimen.colour, channels.data());
  return cv::norm(channels[0], channels[2], cv::NORM_L1) >
         kMostCastOfGrey * static_cast<double>(channels[0].total());
}

/// Two photos, and the map from the second to the first.
class AlignedPair {
 public:
  AlignedPair(Specimens& specimens, const Specimen& first, const Specimen& second, const Affine& rough)
      : specimens_(specimens),
        first_(first),
        second_(second),
        map_(refined(first.grey, second.grey, rough, kAligningSide)) {
    const auto pixel_of = [](const GreyPicture& picture) {
      return 1.0 * picture.full.width / picture.pixels.cols;
    };
    slack_ = kSlackPixels * std::max(pixel_of(first.grey), pixel_of(second.grey) * zoom());
    whole_ = whole_map_near(map_, first.grey.full, second.grey.full, slack_);
  }

  PhotoComparison compare() const {
    if (whole_ && is_undistorted(*whole_) && colours_agree(first_, second_, *whole_)) {
      if (const std::optional<PhotoComparison> copies = as_copies()) return *copies;
    }
    return as_versions();
  }

 private:
  double zoom() const { return zoom_of(map_); }

  /// Whether a map only scales and turns by quarters, to within the slack.
  bool is_undistorted(const Affine& map) const {
    const double cos = is_sideways(map) ? 0 : (map(0, 0) + map(1, 1)) / 2;
    const double sin = is_sideways(map) ? (map(1, 0) - map(0, 1)) / 2 : 0;
    const cv::Matx22d error(map(0, 0) - cos, map(0, 1) + sin, map(1, 0) - sin, map(1, 1) - cos);
    const Size size = second_.grey.full;
    // Rounding the shorter side changes the scale of the longer.
    const double reach = std::min(size.width, size.height);
    return cv::norm(error, cv::NORM_INF) * reach <= slack_;
  }

  std::optional<PhotoComparison> as_copies() const {
    const Provenance& a = first_.provenance;
    const Provenance& b = second_.provenance;
    if (a.is_animated || b.is_animated) return std::nullopt;
    const GreyPicture first = specimens_.in_detail(first_);
    const GreyPicture second = specimens_.in_detail(second_);
    const bool is_structured = has_structure(first_) && has_structure(second_);
    const auto agree_under = [&](const Affine& map) {
      return pixels_agree(overlay_of(first, second, map, kFineSide), is_structured);
    };
    // Some programs that resize are a fraction of a pixel off.
    if (!agree_under(*whole_)) {
      const Affine shifted = refined(first, second, *whole_, kFineSide);
      const double pixel = std::max({1.0, zoom(), nominal_side(first.full) / kFineSide});
      if (!whole_map_near(shifted, first.full, second.full, kSlackPixels * pixel) || !agree_under(shifted))
        return std::nullopt;
    }
    const std::optional<double> size_ratio =
        a.is_jpeg && b.is_jpeg
            ? std::optional(static_cast<double>(first_.bytes) / static_cast<double>(second_.bytes))
            : std::nullopt;
    const int detail = compare_detail(first, second, *whole_, size_ratio);
    // Converting adds no detail, and it is mostly HEIC that phones write and people convert.
    const int merit = first_decided({detail, sign_of(a.has_camera_data, b.has_camera_data),
                                     sign_of(a.is_heif, b.is_heif), sign_of(a.is_richer, b.is_richer)});
    return PhotoComparison{{Relation::kCopy, {}, {}}, {Relation::kCopy, {}, {}}, detail, merit};
  }

  /// What a picture is to a source. `zoom` is how many pixels of the source lie across one of its own.
  static std::optional<Relation> role_of(const Surroundings& own, const Surroundings& source, bool is_changed,
                                         double zoom) {
    if (!own.is_whole) {
      const bool is_framed =
          own.is_plain && own.shared >= kLeastFramedShare && source.shared >= kLeastFramedShare;
      return is_framed ? std::optional(Relation::kEdit) : std::nullopt;
    }
    if (source.is_whole) return is_changed ? std::optional(Relation::kEdit) : std::nullopt;
    const bool is_laid_on_source = source.has_seam || (source.shared < kLeastFramedShare && zoom < 0.9);
    if (is_laid_on_source) return std::nullopt;
    return is_changed ? Relation::kEdit : Relation::kCrop;
  }

  PhotoComparison as_versions() const {
    const std::vector<Point> in_first = mapped_by(map_, corners_of(whole_of(second_.grey.full)));
    const std::vector<Point> in_second = mapped_by(map_.inv(), corners_of(whole_of(first_.grey.full)));
    const Surroundings first = surroundings_of(first_.grey, in_first, slack_);
    const Surroundings second = surroundings_of(second_.grey, in_second, slack_ / zoom());
    if (!role_of(first, second, true, 1 / zoom()) && !role_of(second, first, true, zoom())) return {};
    const LocalChanges changes = local_changes(overlay_of(first_.grey, second_.grey, map_, kEditSide),
                                               second_.grey.full, first_.is_print && second_.is_print);
    if (!changes.is_one_exposure) return {};
    const bool is_recoloured =
        second.is_whole ? !colours_agree(first_, second_, map_) : !colours_agree(second_, first_, map_.inv());
    const bool is_changed = changes.addition != 0 || !is_undistorted(map_) || is_recoloured;

    PhotoComparison comparison{{role_of(first, second, is_changed, 1 / zoom()), in_second, {}},
                               {role_of(second, first, is_changed, zoom()), in_first, changes.places}};
    for (const Rect place : changes.places)
      comparison.first.changes.push_back(bounds_within(mapped_by(map_, corners_of(place)), first_.grey.full));
    constexpr double kClearlyMorePixels = 1.2;
    comparison.merit =
        first_decided({sign_of(comparison.second.relation.has_value(), comparison.first.relation.has_value()),
                       sign_of(first_.provenance.has_camera_data, second_.provenance.has_camera_data),
                       sign_of(has_colour(first_), has_colour(second_)), -changes.addition,
                       sign_of(zoom() > kClearlyMorePixels, 1 / zoom() > kClearlyMorePixels)});
    return comparison;
  }

  Specimens& specimens_;
  const Specimen& first_;
  const Specimen& second_;
  Affine map_;
  double slack_ = 0;  ///< in pixels of the first
  std::optional<Affine> whole_;
};

}  // namespace

PhotoComparison compare_photos(const Index& index, Specimens& specimens, ItemId first, ItemId second,
                               Lead lead) {
  const std::optional<Affine> rough =
      lead.by_features ? place_by_features(index, first, second, lead.mirrored) : std::nullopt;
  if (lead.by_features && !rough) return {};
  const auto a = specimens.get(first);
  const auto b = specimens.get(second);
  if (are_other_exposures(a->provenance, b->provenance)) return {};
  return AlignedPair(specimens, *a, *b, rough ? *rough : place_whole(*a, *b)).compare();
}

}  // namespace bow
