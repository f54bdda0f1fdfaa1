#include "bow/extract/modules/video/bmp.h"

#include <algorithm>
#include <cstring>

#include "bow/extract/decode.h"
#include "bow/extract/formats/refusal.h"
#include "bow/extract/modules/video/converter.h"

namespace bow::video {

Image decode_bmp(std::string_view bytes) {
  const AVCodec* decoder = avcodec_find_decoder(AV_CODEC_ID_BMP);
  const auto codec = owned(avcodec_alloc_context3(decoder));
  codec->max_pixels = kMaxPhotoPixels;
  codec->log_level_offset = AV_LOG_TRACE;  // the status says enough
  const auto packet = owned(av_packet_alloc());
  if (av_new_packet(packet.get(), static_cast<int>(bytes.size())) < 0) throw std::bad_alloc();
  std::ranges::copy(bytes, packet->data);
  // Some programs leave the size of the file at zero, which FFmpeg refuses.
  std::memcpy(packet->data + 2, &packet->size, sizeof packet->size);
  const auto frame = owned(av_frame_alloc());
  int status = avcodec_open2(codec.get(), decoder, nullptr);
  if (status >= 0) status = avcodec_send_packet(codec.get(), packet.get());
  if (status >= 0) status = avcodec_receive_frame(codec.get(), frame.get());
  if (status == AVERROR(ENOMEM)) throw std::bad_alloc();
  if (status < 0) refuse_photo({"this kind or size of BMP is not supported", false}, 0);
  return Converter().to_stored_colours(*frame);
}

}  // namespace bow::video
