#include <fmt/format.h>

#include "bow/base/parallel.h"
#include "bow/extract/codecs.h"
#include "bow/extract/media/pictures.h"
#include "bow/extract/modules/module.h"

namespace bow {
namespace {

class VideoPictures final : public Pictures {
 public:
  explicit VideoPictures(const MediaFile& file) : video_(open_frames(file)) {}

  double duration() const override { return video_->duration(); }

  Position resolve(Position position) const override {
    if (position.page > 0) throw PhotoError("it is a video, and has no pages");
    if (duration() > 0 && position.time > duration() + 1)
      throw PhotoError(fmt::format("it ends at {:.1f} seconds", duration()));
    return {0, position.time.value_or(0)};
  }

  Picture read(Position position, const SideChooser& side) const override {
    if (!video_->seek(position.time.value_or(0))) throw no_frame();
    return current_picture(*video_, side);
  }

 private:
  std::unique_ptr<VideoDecoder> video_;
};

}  // namespace

std::unique_ptr<Pictures> open_video(const MediaFile& file) { return std::make_unique<VideoPictures>(file); }

size_t decoding_threads() {
  // One thread more than there are cores keeps the cores busy while the decoder waits for a frame that others
  // refer to.
  return spare_threads().value_or(usable_threads() == 1 ? 1 : usable_threads() + 1);
}

std::unique_ptr<VideoDecoder> open_frames(const MediaFile& file, size_t threads) {
  // Each thread holds frames of its own, and several videos may be open at once.
  constexpr size_t kMostThreads = 6;
  return load_module<VideoModule>().open(
      {file.size(), [&file](uint64_t offset, std::span<char> buffer) { return file.read_at(offset, buffer); },
       static_cast<int>(std::clamp<size_t>(threads, 1, kMostThreads)), codecs_are_quiet()});
}

Picture current_picture(VideoDecoder& video, const SideChooser& side) {
  const Size full = upright(video.size(), video.orientation());
  return {upright(video.pixels(bounded(video.size(), side({full, Origin::kCamera}))), video.orientation()),
          full, "", Origin::kCamera};
}

}  // namespace bow
