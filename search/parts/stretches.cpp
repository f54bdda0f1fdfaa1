#include "bow/search/parts/stretches.h"

#include <algorithm>

namespace bow {
namespace {

/// The neighbour of a match is far likelier to show the query than any other picture is.
constexpr float kProbabilityOfANeighbour = 0.3F;

/// Within a shot, a stretch goes on behind something that passes in this many milliseconds.
constexpr uint32_t kLongestPassing = 10'000;

bool continues_a_match(const Verdict& verdict) { return verdict.probability >= kProbabilityOfANeighbour; }

}  // namespace

Stretches::Video& Stretches::video_at(ItemId first_frame) {
  const auto [entry, is_new] = videos_.try_emplace(first_frame);
  Video& video = entry->second;
  if (!is_new) return video;
  video.spans = snapshot_.timeline(first_frame);
  video.taken.resize(video.spans.size());
  for (size_t span = 0; span < video.spans.size(); ++span) video.uses.emplace(video.spans[span].frame, span);
  return video;
}

bool Stretches::shows_query(ItemId frame) {
  if (shows_query_.empty()) {
    for (const Ranked& ranked : ranking_) {
      if (ranked.verified) shows_query_[ranked.photo] = continues_a_match(ranked.verdict);
    }
  }
  const auto [entry, is_new] = shows_query_.try_emplace(frame);
  if (is_new) entry->second = continues_a_match(verifier_->verify(frame));
  return entry->second;
}

std::vector<Stretches::Found> Stretches::take(const Ranked& frame) {
  const ItemId first_frame = snapshot_.picture_of(frame.photo);
  auto& [spans, taken, uses] = video_at(first_frame);
  // The last span of a stretch, going from `own` by `step`.
  const auto reach = [&, &spans = spans, &taken = taken](size_t own, int step) {
    size_t last = own;
    for (size_t next = own + step; frame.verdict.match && next < spans.size() && !taken[next]; next += step) {
      const auto [earlier, later] = std::minmax(last, next);
      const bool is_passing = spans[earlier].shot == spans[later].shot &&
                              spans[later].start - spans[earlier].end <= kLongestPassing;
      if (later - earlier > 1 && !is_passing) break;
      if (shows_query(first_frame + spans[next].frame)) last = next;
    }
    return last;
  };
  std::vector<Found> found;
  for (auto [use, end] = uses.equal_range(frame.photo - first_frame); use != end; ++use) {
    const size_t own = use->second;
    if (taken[own]) continue;
    const size_t first = reach(own, -1);
    const size_t last = reach(own, 1);
    const bool adjoins = (first > 0 && taken[first - 1]) || (last + 1 < spans.size() && taken[last + 1]);
    for (size_t span = first; span <= last; ++span) taken[span] = true;
    if (frame.verdict.match || !adjoins)
      found.push_back(
          {seconds_of(spans[own].time), {seconds_of(spans[first].start), seconds_of(spans[last].end)}});
    if (!frame.verdict.match) break;
  }
  return found;
}

}  // namespace bow
