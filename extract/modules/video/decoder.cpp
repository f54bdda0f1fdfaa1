#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "bow/base/error.h"
#include "bow/extract/media.h"
#include "bow/extract/modules/video/bmp.h"
#include "bow/extract/modules/video/container.h"
#include "bow/extract/modules/video/converter.h"

namespace bow::video {
namespace {

/// A frame that takes this share of the bytes of the last key frame may show what its neighbours do not.
constexpr double kLeastShareOfNewPicture = 0.15;
/// A cut is placed at most this much too late.
constexpr double kMostSecondsPassedOver = 0.21;
/// From this many pixels on, a frame is reduced so much that the blocks of its compression do not show.
constexpr int kPixelsWithoutDeblocking = 1280 * 720;

const AVCodec& require_decoder(const AVCodecParameters& track) {
  if (const AVCodec* codec = avcodec_find_decoder(track.codec_id)) return *codec;
  std::array<char, AV_FOURCC_MAX_STRING_SIZE> tag{};
  throw UnreadablePhoto(
      track.codec_id != AV_CODEC_ID_NONE
          ? fmt::format("FFmpeg has no decoder for its codec {}", avcodec_get_name(track.codec_id))
      : track.codec_tag != 0
          ? fmt::format("its codec {} is unknown", av_fourcc_make_string(tag.data(), track.codec_tag))
          : "its codec is unknown",
      "convert it to H.264");
}

class Decoder final : public VideoDecoder {
 public:
  explicit Decoder(const VideoInput& input) : container_(input) {
    const AVStream& track = container_.track();
    const AVCodec& codec = require_decoder(*track.codecpar);
    codec_ = owned(avcodec_alloc_context3(&codec));
    if (avcodec_parameters_to_context(codec_.get(), track.codecpar) < 0) throw std::bad_alloc();
    codec_->pkt_timebase = track.time_base;
    codec_->thread_count = input.threads;
    codec_->max_pixels = kMostFramePixels;
    const int status = avcodec_open2(codec_.get(), &codec, nullptr);
    if (status == AVERROR(ENOMEM) || status == AVERROR(EAGAIN)) throw std::bad_alloc();
    if (status < 0)
      throw PhotoError(fmt::format("it is damaged: the decoder for {} does not accept it", codec.name));
  }

  double duration() const override { return container_.duration(); }
  double end() const override { return std::max(container_.end(), time_); }

  bool skim() override {
    if (codec_->width * int64_t{codec_->height} >= kPixelsWithoutDeblocking)
      codec_->skip_loop_filter = AVDISCARD_ALL;
    if (!decode(true)) return false;
    take();
    return true;
  }

  bool seek(double time) override {
    constexpr double kRounding = 0.001;
    // Not every container can tell its key frames, so a seek may land too late.
    for (double margin = 0;; margin = 4 * margin + 2) {
      const double from = std::max(0.0, time - margin);
      if (time > 0 || margin > 0 || has_frame()) container_.seek(from);
      avcodec_flush_buffers(codec_.get());
      av_frame_unref(frame_.get());
      time_ = 0;
      while (decode(false)) {
        const bool is_late = next_time() > time + kRounding;
        if (!is_late || (!has_frame() && from == 0)) take();
        if (is_late) break;
      }
      if (has_frame() || from == 0) return has_frame();
    }
  }

  std::string defect() const override {
    if (container_.is_cut_off()) return "it is cut off";
    return damaged_ ? "parts of it are damaged" : "";
  }

  double time() const override { return time_; }
  int orientation() const override { return container_.orientation(); }

  Size size() const override {
    const AVRational aspect = container_.pixel_aspect(*frame_);
    const double stretch = aspect.num > 0 && aspect.den > 0 ? std::clamp(av_q2d(aspect), 0.1, 10.0) : 1;
    return {std::max(1, static_cast<int>(std::lround(frame_->width * stretch))), frame_->height};
  }

  Image pixels(Size size) override { return converter_.to_srgb(*frame_, size); }
  Image sketch(Size size) override { return converter_.to_sketch(*frame_, size); }

 private:
  bool has_frame() const { return frame_->width > 0; }

  double next_time() const {
    return next_->best_effort_timestamp != AV_NOPTS_VALUE ? container_.seconds(next_->best_effort_timestamp)
                                                          : time_;
  }

  /// Makes `next_` the current frame.
  void take() {
    time_ = std::max(time_, next_time());
    std::swap(frame_, next_);
  }

  void note_status(int status) {
    if (status == AVERROR(ENOMEM)) throw std::bad_alloc();
    // A recording may well start between two key frames.
    damaged_ |= status < 0 && has_frame();
  }

  /// Returns whether a packet holds little, and is soon followed by a frame that is decoded anyway. It must
  /// be given every packet in turn.
  bool consider_skipping(const AVPacket& packet) {
    if ((packet.flags & AV_PKT_FLAG_KEY) != 0) key_frame_bytes_ = packet.size;
    latest_timestamp_ = std::max(latest_timestamp_, packet.pts);
    return packet.size < kLeastShareOfNewPicture * key_frame_bytes_ &&
           container_.seconds(latest_timestamp_) - container_.seconds(packet.pts) <= kMostSecondsPassedOver;
  }

  /// Decodes a frame into `next_`.
  bool decode(bool skimming) {
    for (bool draining = false;;) {
      const int status = avcodec_receive_frame(codec_.get(), next_.get());
      if (status == 0) return true;
      if (status == AVERROR_EOF || (draining && status == AVERROR(EAGAIN))) return false;
      if (status != AVERROR(EAGAIN)) {
        note_status(status);
        if (draining) return false;
      }
      const AVPacket* packet = container_.next();
      draining = packet == nullptr;
      if (!draining && packet->size == 0) continue;
      codec_->skip_frame =
          !draining && skimming && consider_skipping(*packet) ? AVDISCARD_NONREF : AVDISCARD_DEFAULT;
      const int sent = avcodec_send_packet(codec_.get(), packet);
      if (sent != AVERROR_EOF) note_status(sent);
    }
  }

  Container container_;
  Owned<AVCodecContext> codec_;
  Owned<AVFrame> frame_ = owned(av_frame_alloc());
  Owned<AVFrame> next_ = owned(av_frame_alloc());
  Converter converter_;
  double time_ = 0;
  int key_frame_bytes_ = 0;
  int64_t latest_timestamp_ = AV_NOPTS_VALUE;
  bool damaged_ = false;
};

std::unique_ptr<VideoDecoder> open_video(const VideoInput& input) {
  static std::once_flag silenced;
  if (input.quiet) std::call_once(silenced, av_log_set_level, AV_LOG_QUIET);
  return std::make_unique<Decoder>(input);
}

}  // namespace
}  // namespace bow::video

extern "C" BOW_API const bow::VideoModule bow_module{bow::video::open_video, bow::video::decode_bmp};
