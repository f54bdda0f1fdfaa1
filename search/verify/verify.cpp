#include "bow/search/verify/verify.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bow/search/verify/evidence.h"

namespace bow {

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
    verdict.guise = view.guise;
    verdict.inliers = static_cast<int>(inliers.size());
    const size_t features = std::accumulate(view.bag.counts.begin(), view.bag.counts.end(), size_t{0});
    verdict.share =
        static_cast<float>(inliers.size()) / static_cast<float>(std::min(features, layout.places.size()));
    verdict.evidence = evidence_of(inliers, verdict.share, {view.layout, frame_}, {layout, frame});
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
            {},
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
    const Point corner = corners[verdict.guise.mirrored ? i ^ 1 : i];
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
    const float x = fit.verdict.guise.mirrored ? frame_.width - pair.from.x : pair.from.x;
    points.push_back({{static_cast<float>(query_.area.x) + x * frame_.pixels,
                       static_cast<float>(query_.area.y) + pair.from.y * frame_.pixels},
                      {pair.to.x * pixels, pair.to.y * pixels}});
  }
  return points;
}

}  // namespace bow
