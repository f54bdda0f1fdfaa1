#include "bow/search/verify.h"

#include <algorithm>
#include <cmath>

namespace bow {
namespace {

/// The standard deviations of some points along their longest and shortest axis.
std::pair<float, float> spread_of(std::span<const Tentative> pairs, Point Tentative::*side) {
  double x = 0, y = 0, xx = 0, xy = 0, yy = 0;
  for (const Tentative& pair : pairs) {
    const Point p = pair.*side;
    x += p.x, y += p.y, xx += p.x * p.x, xy += p.x * p.y, yy += p.y * p.y;
  }
  const auto n = static_cast<double>(pairs.size());
  xx = (xx - x * x / n) / n, xy = (xy - x * y / n) / n, yy = (yy - y * y / n) / n;
  const double gap = std::hypot((xx - yy) / 2, xy);
  return {std::sqrt(std::max(0.0, (xx + yy) / 2 + gap)), std::sqrt(std::max(0.0, (xx + yy) / 2 - gap))};
}

}  // namespace

Verifier::Verifier(const Snapshot& snapshot, const Query& query)
    : snapshot_(snapshot), query_(query), frame_({query.area.width, query.area.height}) {
  for (const View& view : query.views)
    matchers_.emplace_back(view.layout, frame_, snapshot.vocabulary().size());
}

Verifier::Fit Verifier::best_fit(PhotoId photo) const {
  const Layout layout = snapshot_.layout(photo);
  const Frame frame(snapshot_.identity(photo).size);
  Fit best;
  for (size_t view = 0; view < matchers_.size(); ++view) {
    const std::vector<Tentative> pairs = matchers_[view].match(layout, frame);
    Consensus consensus = find_consensus(pairs);
    if (consensus.inliers.size() > best.consensus.inliers.size())
      best = {std::move(consensus), query_.views[view].mirrored, pairs.size()};
  }
  return best;
}

Verdict Verifier::verify(PhotoId photo) const {
  const Fit fit = best_fit(photo);
  const auto& in = fit.consensus.inliers;
  Verdict v;
  v.debug.resize(12);
  if (in.empty()) return v;
  v.inliers = in.size();
  std::vector<WordId> w;
  float riv = 0, q = 0, qr = 0;
  for (auto& p : in) {
    w.push_back(p.word);
    riv += 1 / std::sqrt(p.rivals);
    float g = std::min(1.f, (28.f - p.distance) / 16);
    q += g;
    qr += g / std::sqrt(p.rivals);
  }
  std::sort(w.begin(), w.end());
  auto a = spread_of(in, &Tentative::from), b = spread_of(in, &Tentative::to);
  v.debug = {(float)in.size(),
             (float)(std::unique(w.begin(), w.end()) - w.begin()),
             riv,
             q,
             qr,
             (float)fit.tentative,
             a.first,
             a.second,
             b.first,
             b.second,
             (float)in[0].scale_steps,
             (float)in[0].angle_steps};
  v.evidence = riv;
  v.match = riv >= 10;
  if (v.match) v.outline.resize(4);
  return v;
}

std::vector<Correspondence> Verifier::correspondences(PhotoId photo) const {
  const Fit fit = best_fit(photo);
  const float pixels = Frame(snapshot_.identity(photo).size).pixels;
  std::vector<Correspondence> points;
  for (const Tentative& pair : fit.consensus.inliers) {
    const float x = fit.mirrored ? frame_.width - pair.from.x : pair.from.x;
    points.push_back({{static_cast<float>(query_.area.x) + x * frame_.pixels,
                       static_cast<float>(query_.area.y) + pair.from.y * frame_.pixels},
                      {pair.to.x * pixels, pair.to.y * pixels}});
  }
  return points;
}

}  // namespace bow
