#pragma once

#include <exception>

#include "bow/extract/modules/video.h"
#include "bow/extract/modules/video/ffmpeg.h"

namespace bow::video {

/// The packets of a file's main picture track. FFmpeg gets the bytes from `input`, and can open nothing else.
class Container {
 public:
  explicit Container(VideoInput input);
  Container(const Container&) = delete;
  Container& operator=(const Container&) = delete;

  const AVStream& track() const { return *track_; }
  /// As an EXIF orientation.
  int orientation() const;
  AVRational pixel_aspect(AVFrame& frame) const {
    return av_guess_sample_aspect_ratio(format_.get(), track_, &frame);
  }
  /// What the header says, or zero.
  double duration() const;
  /// The time at which a player shows a timestamp of the track.
  double seconds(int64_t timestamp) const { return seconds(timestamp, *track_); }

  /// The next packet of the track, or null at the end.
  AVPacket* next();
  /// Goes back to a packet at or before `time`, as far as the file allows.
  void seek(double time);

  /// When the packets of the track that have been read end.
  double end() const { return track_end_; }
  /// After the last packet: whether the file ends before it should.
  bool is_cut_off() const;

 private:
  static int read(void* self, uint8_t* bytes, int count);
  static int64_t move(void* self, int64_t offset, int whence);
  void check(int status) const;
  void choose_track();
  double seconds(int64_t timestamp, const AVStream& stream) const;
  bool has_broadcast_clock() const { return (format_->iformat->flags & AVFMT_TS_DISCONT) != 0; }
  void join_recordings(AVPacket& packet);

  VideoInput input_;
  uint64_t offset_ = 0;
  std::exception_ptr read_failure_;
  Owned<AVIOContext> io_;
  Owned<AVFormatContext> format_;
  Owned<AVPacket> packet_ = owned(av_packet_alloc());
  AVStream* track_ = nullptr;
  double track_end_ = 0;
  double all_tracks_end_ = 0;
  bool ends_badly_ = false;
  int64_t next_timestamp_ = AV_NOPTS_VALUE;
  int64_t clock_shift_ = 0;
};

}  // namespace bow::video
