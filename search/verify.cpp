#include "bow/search/verify.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bow {
namespace {

constexpr float kFullCoverage = 0.4F;

/// The area that the points spread over, against that of points spread evenly over the frame, as a length.
float coverage_of(std::span<const Tentative> pairs, Point Tentative::*side, Frame frame) {
  const auto mean = [&](const auto& of) {
    double sum = 0;
    for (const Tentative& pair : pairs) sum += of(double{(pair.*side).x}, double{(pair.*side).y});
    return sum / static_cast<double>(pairs.size());
  };
  const double mx = mean([](double x, double) { return x; });
  const double my = mean([](double, double y) { return y; });
  const double xx = mean([&](double x, double) { return (x - mx) * (x - mx); });
  const double yy = mean([&](double, double y) { return (y - my) * (y - my); });
  const double xy = mean([&](double x, double y) { return (x - mx) * (y - my); });
  return static_cast<float>(
      std::sqrt(std::sqrt(std::max(0.0, xx * yy - xy * xy)) * 12 / (frame.width * frame.height)));
}

float evidence_of(std::span<const Tentative> inliers, float coverage) {
  float sum = 0;
  std::vector<WordId> words;
  for (const Tentative& pair : inliers) {
    const float likeness = std::min(1.0F, static_cast<float>(28 - pair.distance) / 16);
    sum += likeness / std::sqrt(static_cast<float>(pair.rivals));
    words.push_back(pair.word);
  }
  std::sort(words.begin(), words.end());
  const auto different = static_cast<float>(std::unique(words.begin(), words.end()) - words.begin());
  // Points on a line, or in a speck, cover nothing.
  return std::min(sum, different) * std::min(1.0F, coverage / kFullCoverage);
}

/// Whether the photos share a mark and little else. A logo or a stamp is tiny in both. A watermark may be
/// larger, but lies at the very same place. Either is a small share of the features, unlike a thing on a
/// blank ground.
bool is_mere_mark(std::span<const Tentative> inliers, float coverage, float share) {
  constexpr float kTiny = 0.15F;
  constexpr float kSamePlace = 0.003F;
  const auto in_place =
      static_cast<size_t>(std::count_if(inliers.begin(), inliers.end(), [](const Tentative& pair) {
        return std::hypot(pair.from.x - pair.to.x, pair.from.y - pair.to.y) < kSamePlace;
      }));
  return share < 0.25F && coverage < (2 * in_place > inliers.size() ? kFullCoverage : kTiny);
}

}  // namespace

bool is_overshadowed(const Verdict& verdict, float best_evidence) {
  constexpr float kBeyondDoubt = 25;
  constexpr float kTellingShare =
      0.15F;  // a thumbnail has little evidence too, but that is much of all it has
  return verdict.evidence < std::min(kBeyondDoubt, best_evidence / 10) && !verdict.copy &&
         verdict.share < kTellingShare;
}

Verifier::Verifier(const Snapshot& snapshot, const Query& query)
    : snapshot_(snapshot), query_(query), frame_({query.area.width, query.area.height}) {
  for (const View& view : query.views)
    matchers_.emplace_back(view.layout, frame_, snapshot.vocabulary().size());
}

Verifier::Fit Verifier::best_fit(PhotoId photo) const {
  const Layout layout = snapshot_.layout(photo);
  const Frame frame(snapshot_.identity(photo).size);
  Fit best;
  for (size_t i = 0; i < matchers_.size(); ++i) {
    const View& view = query_.views[i];
    Fit fit{find_consensus(matchers_[i].match(layout, frame)), {}};
    const std::vector<Tentative>& inliers = fit.consensus.inliers;
    if (inliers.empty()) continue;
    Verdict& verdict = fit.verdict;
    verdict.mirrored = view.mirrored;
    verdict.inliers = static_cast<int>(inliers.size());
    const size_t features = std::accumulate(view.bag.counts.begin(), view.bag.counts.end(), size_t{0});
    verdict.share =
        static_cast<float>(inliers.size()) / static_cast<float>(std::min(features, layout.places.size()));
    const float coverage =
        std::max(coverage_of(inliers, &Tentative::from, frame_), coverage_of(inliers, &Tentative::to, frame));
    verdict.evidence = evidence_of(inliers, coverage);
    if (is_mere_mark(inliers, coverage, verdict.share)) verdict.evidence = std::min(verdict.evidence, 1.0F);
    if (verdict.evidence >= best.verdict.evidence) best = std::move(fit);
  }
  return best;
}

Verdict Verifier::verify(PhotoId photo) const {
  const Fit fit = best_fit(photo);
  const Size size = snapshot_.identity(photo).size;
  const Frame frame(size);
  Verdict verdict = fit.verdict;
  if (is_query(photo)) {  // the same file matches, however little it shows
    return {true,
            false,
            true,
            verdict.inliers,
            std::max(verdict.evidence, kLeastEvidence),
            1,
            corners_of(query_.area)};
  }
  verdict.match = verdict.evidence >= kLeastEvidence;
  if (!verdict.match) return verdict;
  const std::array<Point, 4> corners = outline_of(fit.consensus, frame_);
  const std::vector<Point> whole = corners_of({0, 0, size.width, size.height});
  constexpr float kSlackOfACopy = 0.05F;
  verdict.copy = true;
  for (size_t i = 0; i < corners.size(); ++i) {
    const Point corner = corners[verdict.mirrored ? i ^ 1 : i];
    const Point at = verdict.outline.emplace_back(Point{corner.x * frame.pixels, corner.y * frame.pixels});
    verdict.copy &= std::hypot(at.x - whole[i].x, at.y - whole[i].y) < kSlackOfACopy * frame.pixels;
  }
  return verdict;
}

std::vector<Point> corners_of(Rect area) {
  const auto left = static_cast<float>(area.x);
  const auto top = static_cast<float>(area.y);
  const float right = left + static_cast<float>(area.width);
  const float bottom = top + static_cast<float>(area.height);
  return {{left, top}, {right, top}, {right, bottom}, {left, bottom}};
}

std::vector<Correspondence> Verifier::correspondences(PhotoId photo) const {
  const Fit fit = best_fit(photo);
  const float pixels = Frame(snapshot_.identity(photo).size).pixels;
  std::vector<Correspondence> points;
  for (const Tentative& pair : fit.consensus.inliers) {
    const float x = fit.verdict.mirrored ? frame_.width - pair.from.x : pair.from.x;
    points.push_back({{static_cast<float>(query_.area.x) + x * frame_.pixels,
                       static_cast<float>(query_.area.y) + pair.from.y * frame_.pixels},
                      {pair.to.x * pixels, pair.to.y * pixels}});
  }
  return points;
}

}  // namespace bow
