#include "bow/extract/media/key_frames.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "bow/base/support/buckets.h"
#include "bow/extract/formats/memory_errors.h"
#include "bow/extract/media/frame_overlap.h"

namespace bow {
namespace {

constexpr Size kSketch{64, 36};
/// A key frame keeps only coarse features, which need no more pixels than these.
constexpr int kFrameSide = 512;

// A frame is sampled once its sketch has changed by kLeastChange since the last sample, and that change times
// the seconds in between has reached kChangeSeconds.
constexpr float kLeastChange = 0.06F;
constexpr float kChangeSeconds = 0.12F;
// It is also sampled after a cut, which is a change from one frame to the next that is kSureCut, or
// kLeastCut more than twice the usual one.
constexpr float kLeastCut = 0.12F;
constexpr float kSureCut = 0.5F;

// A key frame stands for a sample if it shows this share of it. After a cut it must show more, since
// different shots often have something in common.
constexpr float kLeastShareInAShot = 0.5F;
constexpr float kLeastShareAfterCut = 0.7F;
/// A frame with this little detail is judged by its sketch as much as by its features.
constexpr float kScantDetail = 0.05F;
constexpr float kMostChangeOfLookalike = 0.3F;

/// A picture that returns is looked for among this many key frames.
constexpr size_t kRememberedFrames = 256;
constexpr size_t kRecalledFrames = 5;  ///< those with the nearest sketches
/// The camera has moved if the picture has, by this share of its side.
constexpr float kLeastShift = 0.01F;

// A key frame keeps more features the longer it stands.
constexpr double kLeastFeatures = 150;
constexpr double kFeaturesPerSecond = 50;
constexpr double kMostFrameFeatures = 600;

// A film full of action gets fewer key frames within its shots once it has spent kOverdraft more than this
// allowance, and one for each shot at twice that.
constexpr double kBytesPerSecond = 3700;
constexpr double kOverdraft = 50'000;
constexpr double kBytesPerFrame = sizeof(Appearance) + 100;
constexpr double kBytesPerFeature = 16.5;

/// Decides from their sketches which frames are worth extracting features from.
class Sampler {
 public:
  enum class Choice { kPass, kSample, kCut };

  Choice next(const Image& sketch, double time) {
    const float step = previous_.pixels.empty() ? 1 : change_between(previous_, sketch);
    const bool is_cut = step >= std::min(kSureCut, kLeastCut + 2 * std::ranges::min(steps_));
    steps_ = {steps_[1], steps_[2], step};
    previous_ = sketch;
    if (!is_cut) {
      const float change = change_between(sampled_, sketch);
      if (change < kLeastChange || change * (time - sampled_at_) < kChangeSeconds) return Choice::kPass;
    }
    sampled_ = sketch;
    sampled_at_ = time;
    return is_cut ? Choice::kCut : Choice::kSample;
  }

 private:
  Image previous_;
  std::array<float, 3> steps_{};  ///< the latest changes from frame to frame
  Image sampled_;
  double sampled_at_ = 0;
};

/// What frames are compared by.
struct FrameView {
  Image sketch;
  Features features;
};

struct Sample : FrameView {
  double time = 0;
  bool after_cut = false;
  Picture picture;
};

struct Likeness {
  float share;
  float shift;
};

/// How much of `frame` is in `other`.
Likeness likeness_of(const FrameView& frame, const FrameView& other) {
  const float change = change_between(frame.sketch, other.sketch);
  if (change < kLeastChange) return {1, 0};
  const FrameOverlap overlap = overlap_of(frame.features, other.features);
  const float by_sketch = change < kMostChangeOfLookalike ? 1 : 0;
  return {(overlap.detail * overlap.share + kScantDetail * by_sketch) / (overlap.detail + kScantDetail),
          overlap.shift};
}

/// Covers the samples with few key frames. While the camera moves, a key frame is the last sample that still
/// shows the start of its span, so it stands for as much before it as after it.
class Chooser {
 public:
  Chooser(const std::function<bool(Analysis)>& keep, const Embedder* embedder)
      : keep_(keep), embedder_(embedder) {}

  bool is_full() const { return full_; }

  void add(Sample sample) {
    if (opening_) {
      if (!sample.after_cut && advance(sample)) return;
      settle();
    }
    const float least = sample.after_cut ? kLeastShareAfterCut : least_share_at(sample.time);
    if (!remembered_.empty() && likeness_of(sample, remembered_.front()).share >= least) return;
    end_span(sample.time);
    shots_ += static_cast<uint32_t>(sample.after_cut);
    spans_.push_back(
        {frames_, spans_.empty() ? 0 : spans_.back().end, milliseconds_of(sample.time), 0, shots_});
    if (recall(sample, least)) return;
    opening_ = FrameView{sample.sketch, compared_features(sample.features)};
    shift_ = 0;
    candidate_ = std::move(sample);
  }

  std::vector<FrameSpan> finish(double end) {
    if (opening_) settle();
    end_span(end);
    return std::move(spans_);
  }

 private:
  struct KeyFrame : FrameView {
    uint32_t number;
  };

  /// From one, down to zero when the video has overspent its allowance of bytes by as much as it may.
  double affordability_at(double time) const {
    return std::clamp(2 + (kBytesPerSecond * time - spent_) / kOverdraft, 0.0, 1.0);
  }

  float least_share_at(double time) const {
    return kLeastShareInAShot * static_cast<float>(affordability_at(time));
  }

  /// Returns whether the open span goes on through this sample, which may then become its candidate.
  bool advance(Sample& sample) {
    const Likeness likeness = likeness_of(*opening_, sample);
    const float least = least_share_at(sample.time);
    if (likeness.share < least) return false;
    if (likeness.shift < shift_ + kLeastShift) return likeness_of(sample, *candidate_).share >= least;
    shift_ = likeness.shift;
    candidate_ = std::move(sample);
    return true;
  }

  /// Makes the candidate a key frame.
  void settle() {
    opening_.reset();
    spans_.back().time = milliseconds_of(candidate_->time);
    remembered_.push_front({{candidate_->sketch, compared_features(candidate_->features)}, frames_++});
    if (remembered_.size() > kRememberedFrames) remembered_.pop_back();
  }

  /// Gives the new span to an earlier key frame that shows this share of the sample, if one of those that
  /// look most like it does.
  bool recall(const Sample& sample, float least_share) {
    std::vector<uint32_t> distances;
    for (const KeyFrame& frame : remembered_)
      distances.push_back(distance_between(sample.sketch, frame.sketch));
    const std::vector<uint32_t> order = order_of(distances);
    for (const uint32_t i : std::span(order).first(std::min(order.size(), kRecalledFrames))) {
      const auto frame = remembered_.begin() + i;
      if (likeness_of(sample, *frame).share < least_share) continue;
      spans_.back().frame = frame->number;
      std::rotate(remembered_.begin(), frame, frame + 1);
      return true;
    }
    return false;
  }

  /// A new key frame is handed over once the length of its first span is known.
  void end_span(double time) {
    if (spans_.empty()) return;
    FrameSpan& span = spans_.back();
    span.end = milliseconds_of(time);
    if (!candidate_) return;
    const double budget =
        kLeastFeatures + affordability_at(time) * kFeaturesPerSecond * seconds_of(span.end - span.start);
    Features features = best_features(candidate_->features, static_cast<size_t>(budget));
    spent_ += kBytesPerFrame + kBytesPerFeature * static_cast<double>(features.keypoints.size());
    const Size full = candidate_->picture.full;
    full_ |= !keep_({{0, seconds_of(span.time)},
                     full,
                     whole_of(full),
                     std::move(features),
                     describe_appearance(candidate_->picture.image),
                     Origin::kUnknown,
                     embedder_ != nullptr ? embedder_->embed(candidate_->picture.image) : Embedding()});
    candidate_.reset();
  }

  const std::function<bool(Analysis)>& keep_;
  const Embedder* embedder_;
  std::vector<FrameSpan> spans_;
  std::deque<KeyFrame> remembered_;  ///< the one that was used last comes first
  uint32_t frames_ = 0;
  uint32_t shots_ = 0;
  double spent_ = 0;                  ///< bytes
  std::optional<FrameView> opening_;  ///< the first sample of the last span, while its key frame is undecided
  std::optional<Sample> candidate_;   ///< that key frame, until it is handed over
  float shift_ = 0;                   ///< from the opening to the candidate
  bool full_ = false;
};

}  // namespace

Timeline choose_key_frames(const MediaFile& file, const ExtractorSettings& extractor,
                           const std::function<bool(Analysis)>& keep, const FileProgress& progress,
                           const Embedder* embedder) {
  ExtractorSettings settings = extractor;
  settings.max_features = std::min(settings.max_features, static_cast<uint32_t>(kMostFrameFeatures));
  const SideChooser side = any_picture_at(std::min(kFrameSide, static_cast<int>(extractor.max_side)));
  constexpr double kMostSeconds = kMostVideoHours * 3600;
  return naming_lack_of_memory([&]() -> Timeline {
    const auto video = open_frames(file);
    Sampler sampler;
    Chooser chooser(keep, embedder);
    while (video->skim()) {
      const double time = std::min(video->time(), kMostSeconds);
      if (time == kMostSeconds)
        return {chooser.finish(time), fmt::format("it is past the limit of {} hours", kMostVideoHours)};
      if (chooser.is_full()) return {chooser.finish(time), "it has too many different pictures"};
      progress(time, std::max(time, video->duration()));
      Image sketch = video->sketch(kSketch);
      const Sampler::Choice choice = sampler.next(sketch, time);
      if (choice == Sampler::Choice::kPass) continue;
      Picture picture = current_picture(*video, side);
      Features features = extract_features(to_grey(picture.image), settings);
      chooser.add({{std::move(sketch), std::move(features)},
                   time,
                   choice == Sampler::Choice::kCut,
                   std::move(picture)});
    }
    Timeline timeline{chooser.finish(std::min(video->end(), kMostSeconds)), video->defect()};
    if (timeline.spans.empty()) throw no_frame();
    return timeline;
  });
}

}  // namespace bow
