#include "bow/search/verify.h"

#include <algorithm>
#include <cmath>

namespace bow {
namespace {

// Unrelated photos reach about 5.
constexpr float kLeastEvidence = 7;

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
  constexpr int kRivalsOfAPattern = 8;  // a feature that repeats so often tells nothing of where it lies
  constexpr float kFullCoverage = 0.4F;
  float sum = 0;
  std::vector<WordId> words;
  for (const Tentative& pair : inliers) {
    if (pair.rivals >= kRivalsOfAPattern) continue;
    const float likeness = std::min(1.0F, static_cast<float>(28 - pair.distance) / 16);
    sum += likeness / std::sqrt(static_cast<float>(pair.rivals));
    words.push_back(pair.word);
  }
  std::sort(words.begin(), words.end());
  const auto different = static_cast<float>(std::unique(words.begin(), words.end()) - words.begin());
  // Points on a line, or in a speck, cover nothing.
  return std::min(sum, different) * std::min(1.0F, coverage / kFullCoverage);
}

}  // namespace

bool is_overshadowed(const Verdict& verdict, float best_evidence) {
  constexpr float kBeyondDoubt = 25;
  constexpr float kWholePhoto = 0.7F;  // a thumbnail has little evidence too, but all over
  return verdict.evidence < std::min(kBeyondDoubt, best_evidence / 10) && verdict.coverage < kWholePhoto;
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
  for (size_t view = 0; view < matchers_.size(); ++view) {
    Consensus consensus = find_consensus(matchers_[view].match(layout, frame));
    if (consensus.inliers.size() > best.consensus.inliers.size())
      best = {std::move(consensus), query_.views[view].mirrored};
  }
  return best;
}

Verdict Verifier::verify(PhotoId photo) const {
  const Fit fit = best_fit(photo);
  const std::vector<Tentative>& inliers = fit.consensus.inliers;
  const Identity& identity = snapshot_.identity(photo);
  const Frame frame(identity.size);
  Verdict verdict{false, fit.mirrored, static_cast<int>(inliers.size()), 0, 0, {}};
  if (!inliers.empty()) {
    verdict.coverage =
        std::max(coverage_of(inliers, &Tentative::from, frame_), coverage_of(inliers, &Tentative::to, frame));
    verdict.evidence = evidence_of(inliers, verdict.coverage);
  }
  if (is_query(photo)) {  // the same file matches, however little it shows
    const auto width = static_cast<float>(identity.size.width);
    const auto height = static_cast<float>(identity.size.height);
    return {true,
            false,
            verdict.inliers,
            std::max(verdict.evidence, kLeastEvidence),
            1,
            {{0, 0}, {width, 0}, {width, height}, {0, height}}};
  }
  verdict.match = verdict.evidence >= kLeastEvidence;
  if (!verdict.match) return verdict;
  const std::array<Point, 4> corners = outline_of(fit.consensus, frame_);
  for (size_t i = 0; i < corners.size(); ++i) {
    const Point corner = corners[fit.mirrored ? i ^ 1 : i];
    verdict.outline.push_back({corner.x * frame.pixels, corner.y * frame.pixels});
  }
  return verdict;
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
