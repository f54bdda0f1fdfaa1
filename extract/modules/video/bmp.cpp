#include "bow/extract/modules/video/bmp.h"

#include <algorithm>
#include <cstring>

#include "bow/extract/decode.h"
#include "bow/extract/formats/refusal.h"
#include "bow/extract/modules/video/converter.h"

namespace bow::video {
namespace {

/// FFmpeg reads run lengths as far as they go, and does not miss the rest.
bool has_cut_run_lengths(std::string_view bmp) {
  const auto field = [&](size_t offset) {
    uint32_t value = 0;
    if (offset + sizeof value <= bmp.size()) std::memcpy(&value, &bmp[offset], sizeof value);
    return value;
  };
  constexpr size_t kFileSize = 2;
  constexpr size_t kCompression = 30;
  return (field(kCompression) == 1 || field(kCompression) == 2) && field(kFileSize) > bmp.size();
}

}  // namespace

Image decode_bmp(std::string_view bytes) {
  if (has_cut_run_lengths(bytes)) throw damaged_photo("it is shorter than its header says");
  const AVCodec* decoder = avcodec_find_decoder(AV_CODEC_ID_BMP);
  const auto codec = owned(avcodec_alloc_context3(decoder));
  codec->max_pixels = kMaxPhotoPixels;
  codec->log_level_offset = AV_LOG_TRACE;  // the status says enough
  const auto packet = owned(av_packet_alloc());
  if (av_new_packet(packet.get(), static_cast<int>(bytes.size())) < 0) throw std::bad_alloc();
  std::ranges::copy(bytes, packet->data);
  const auto frame = owned(av_frame_alloc());
  int status = avcodec_open2(codec.get(), decoder, nullptr);
  if (status >= 0) status = avcodec_send_packet(codec.get(), packet.get());
  if (status >= 0) status = avcodec_receive_frame(codec.get(), frame.get());
  if (status == AVERROR(ENOMEM)) throw std::bad_alloc();
  if (status < 0) throw damaged_photo("or it is a BMP of a rare kind, or past 250 megapixels");
  return Converter().to_stored_colours(*frame);
}

}  // namespace bow::video
