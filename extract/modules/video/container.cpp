#include "bow/extract/modules/video/container.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "bow/base/error.h"
#include "bow/extract/formats/refusal.h"
#include "bow/extract/media.h"

namespace bow::video {
namespace {

// None of these is a playlist.
constexpr const char* kContainers = "mov,matroska,avi,mpegts,mpeg,asf,flv,ogg";
constexpr int kBufferBytes = 1 << 16;

int refuse_to_open(AVFormatContext*, AVIOContext**, const char*, int, AVDictionary**) {
  return AVERROR(EPERM);
}

const int32_t* display_matrix(const AVStream& stream) {
#if LIBAVFORMAT_VERSION_MAJOR < 61
  return reinterpret_cast<const int32_t*>(
      av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr));
#else
  const AVPacketSideData* data = av_packet_side_data_get(
      stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
  return data != nullptr ? reinterpret_cast<const int32_t*>(data->data) : nullptr;
#endif
}

size_t pixels_of(const AVStream& stream) {
  return static_cast<size_t>(stream.codecpar->width) * static_cast<size_t>(stream.codecpar->height);
}

void require_frames_within_limit(std::span<AVStream* const> streams) {
  for (const AVStream* stream : streams) {
    if (pixels_of(*stream) <= kMostFramePixels) continue;
    throw PhotoError(
        fmt::format("at {}x{} its frames are past the limit of {} megapixels", stream->codecpar->width,
                    stream->codecpar->height, kMostFramePixels / 1'000'000),
        "reduce it");
  }
}

}  // namespace

Container::Container(VideoInput input)
    : input_(std::move(input)),
      io_(owned(avio_alloc_context(static_cast<uint8_t*>(av_malloc(kBufferBytes)), kBufferBytes, 0, this,
                                   read, nullptr, move))) {
  AVFormatContext* format = owned(avformat_alloc_context()).release();
  format->pb = io_.get();
  format->io_open = refuse_to_open;
  format->format_whitelist = av_strdup(kContainers);
  format->protocol_whitelist = av_strdup("none");
  const int status = avformat_open_input(&format, "", nullptr, nullptr);  // frees it on failure
  format_.reset(format);
  if (status == AVERROR(EINVAL)) throw PhotoError("it is not an MP4, MOV, MKV, WebM, AVI or MTS video");
  check(status);
  require_frames_within_limit({format->streams, format->nb_streams});
  check(avformat_find_stream_info(format, nullptr));
  require_frames_within_limit({format->streams, format->nb_streams});
  choose_track();
  if (!has_broadcast_clock() && duration() > kMostVideoHours * 3600) {
    throw PhotoError(
        fmt::format("at {:.1f} hours it is past the limit of {}", duration() / 3600, kMostVideoHours),
        "cut it into parts");
  }
}

int Container::read(void* self, uint8_t* bytes, int count) {
  auto& container = *static_cast<Container*>(self);
  try {
    const size_t filled = container.input_.read(container.offset_,
                                                {reinterpret_cast<char*>(bytes), static_cast<size_t>(count)});
    container.offset_ += filled;
    return filled > 0 ? static_cast<int>(filled) : AVERROR_EOF;
  } catch (const std::exception&) {
    container.read_failure_ = std::current_exception();
    return AVERROR(EIO);
  }
}

int64_t Container::move(void* self, int64_t offset, int whence) {
  auto& container = *static_cast<Container*>(self);
  if (whence == AVSEEK_SIZE) return static_cast<int64_t>(container.input_.size);
  if ((whence & ~AVSEEK_FORCE) != SEEK_SET || offset < 0) return AVERROR(EINVAL);
  container.offset_ = static_cast<uint64_t>(offset);
  return offset;
}

void Container::check(int status) const {
  if (read_failure_) std::rethrow_exception(read_failure_);
  if (status == AVERROR(ENOMEM)) throw std::bad_alloc();
  if (status >= 0) return;
  std::array<char, AV_ERROR_MAX_STRING_SIZE> reason{};
  av_strerror(status, reason.data(), reason.size());
  throw damaged_photo(reason.data());
}

void Container::choose_track() {
  const auto rank = [](const AVStream* stream) {
    return std::tuple((stream->disposition & AV_DISPOSITION_DEFAULT) != 0, pixels_of(*stream));
  };
  for (AVStream* stream : std::span(format_->streams, format_->nb_streams)) {
    const bool is_cover = (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
    if (stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO || is_cover) continue;
    if (track_ == nullptr || rank(stream) > rank(track_)) track_ = stream;
  }
  if (track_ == nullptr) throw PhotoError("it has no video track");
}

int Container::orientation() const {
  const int32_t* matrix = display_matrix(*track_);
  if (matrix == nullptr) return 1;
  // A point (x, y) is shown at (a x + c y, b x + d y).
  const auto [a, b, c, d] = std::array<int64_t, 4>{matrix[0], matrix[1], matrix[3], matrix[4]};
  const bool transposed = std::abs(b) > std::abs(a);
  const bool left_to_right = (transposed ? c : a) < 0;
  const bool top_to_bottom = (transposed ? b : d) < 0;
  return (transposed ? 4 : 0) + (top_to_bottom ? (left_to_right ? 3 : 4) : (left_to_right ? 2 : 1));
}

double Container::duration() const {
  return format_->duration > 0 ? static_cast<double>(format_->duration) / AV_TIME_BASE : 0;
}

double Container::seconds(int64_t timestamp, const AVStream& stream) const {
  const double start =
      format_->start_time != AV_NOPTS_VALUE ? static_cast<double>(format_->start_time) / AV_TIME_BASE : 0;
  return static_cast<double>(timestamp) * av_q2d(stream.time_base) - start;
}

/// The clock of a transport stream starts again where two recordings were joined, and a player plays on.
void Container::join_recordings(AVPacket& packet) {
  constexpr double kLongestGap = 10;
  if (packet.dts == AV_NOPTS_VALUE) return;
  if (next_timestamp_ != AV_NOPTS_VALUE) {
    const int64_t gap = packet.dts + clock_shift_ - next_timestamp_;
    const double gap_seconds = static_cast<double>(gap) * av_q2d(track_->time_base);
    if (gap_seconds < -0.5 || gap_seconds > kLongestGap) clock_shift_ -= gap;
  }
  packet.dts += clock_shift_;
  if (packet.pts != AV_NOPTS_VALUE) packet.pts += clock_shift_;
  next_timestamp_ = packet.dts + packet.duration;
}

AVPacket* Container::next() {
  while (true) {
    av_packet_unref(packet_.get());
    const int status = av_read_frame(format_.get(), packet_.get());
    check(status == AVERROR(ENOMEM) ? status : 0);
    if (status < 0) {
      ends_badly_ |= status != AVERROR_EOF;
      return nullptr;
    }
    ends_badly_ = (packet_->flags & AV_PKT_FLAG_CORRUPT) != 0;
    const AVStream& stream = *format_->streams[packet_->stream_index];
    if (&stream == track_ && has_broadcast_clock()) join_recordings(*packet_);
    const int64_t timestamp = packet_->pts != AV_NOPTS_VALUE ? packet_->pts : packet_->dts;
    const double end =
        seconds(timestamp, stream) + static_cast<double>(packet_->duration) * av_q2d(stream.time_base);
    all_tracks_end_ = std::max(all_tracks_end_, end);
    if (&stream != track_) continue;
    if ((packet_->flags & AV_PKT_FLAG_DISCARD) == 0) track_end_ = std::max(track_end_, end);
    return packet_.get();
  }
}

void Container::seek(double time) {
  const auto timestamp = std::llround((time - seconds(0)) / av_q2d(track_->time_base));
  next_timestamp_ = AV_NOPTS_VALUE;
  clock_shift_ = 0;
  if (time <= 0 && has_broadcast_clock()) {
    av_seek_frame(format_.get(), -1, 0, AVSEEK_FLAG_BYTE);
  } else {
    av_seek_frame(format_.get(), track_->index, timestamp, AVSEEK_FLAG_BACKWARD);
  }
}

bool Container::is_cut_off() const {
  const std::string_view name = format_->iformat->name;
  // A transport stream has no header, but all its packets have one of three sizes.
  if (name == "mpegts")
    return std::ranges::none_of(std::array{188U, 192U, 204U},
                                [&](auto size) { return input_.size % size == 0; });
  // FFmpeg shortens the duration of an AVI in step with its bytes, but leaves its count of frames.
  const double promised =
      name == "avi" ? static_cast<double>(track_->nb_frames) * av_q2d(track_->time_base) : duration();
  constexpr double kSlack = 1;
  return ends_badly_ ||
         (!has_broadcast_clock() && all_tracks_end_ - std::min(0.0, seconds(0)) < promised - kSlack);
}

}  // namespace bow::video
