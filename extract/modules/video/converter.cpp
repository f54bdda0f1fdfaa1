#include "bow/extract/modules/video/converter.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "bow/base/error.h"
#include "bow/extract/modules/video/tone_mapping.h"

namespace bow::video {
namespace {

/// Returns rows of `row_bytes`, made from every `step`-th row of the frame.
std::vector<uint8_t> scale(Owned<SwsContext>& scaler, const AVFrame& frame, int step, Size size,
                           AVPixelFormat format, size_t row_bytes) {
  // A row of subsampled colour serves up to four rows of the picture.
  const int rows = step > 1 ? frame.height / step / 4 * 4 : frame.height;
  scaler.reset(sws_getCachedContext(scaler.release(), frame.width, rows,
                                    static_cast<AVPixelFormat>(frame.format), size.width, size.height, format,
                                    SWS_AREA, nullptr, nullptr, nullptr));
  if (!scaler) throw UnreadablePhoto("FFmpeg cannot convert its pixels", "convert it to H.264");
  // Players take an unmarked video for BT.709 if it is high definition.
  const int matrix = frame.colorspace != AVCOL_SPC_UNSPECIFIED ? static_cast<int>(frame.colorspace)
                     : frame.height > 576                      ? SWS_CS_ITU709
                                                               : SWS_CS_ITU601;
  constexpr int kOne = 1 << 16;
  if (format != AV_PIX_FMT_GRAY8) {
    sws_setColorspaceDetails(scaler.get(), sws_getCoefficients(matrix),
                             frame.color_range == AVCOL_RANGE_JPEG ? 1 : 0,
                             sws_getCoefficients(SWS_CS_DEFAULT), 1, 0, kOne, kOne);
  }
  std::array<int, 4> strides{};
  std::transform(frame.linesize, frame.linesize + strides.size(), strides.begin(),
                 [&](int stride) { return stride * step; });
  // The scaler writes whole vectors, past the end of a row.
  const size_t stride = (row_bytes + 127) / 64 * 64;
  std::vector<uint8_t> bytes(stride * size.height);
  const std::array<uint8_t*, 4> planes = {bytes.data()};
  const std::array<int, 4> plane_strides = {static_cast<int>(stride)};
  sws_scale(scaler.get(), frame.data, strides.data(), 0, rows, planes.data(), plane_strides.data());
  for (size_t y = 1; y < static_cast<size_t>(size.height); ++y)
    std::memmove(&bytes[y * row_bytes], &bytes[y * stride], row_bytes);
  bytes.resize(row_bytes * size.height);
  return bytes;
}

}  // namespace

Image Converter::to_srgb(const AVFrame& frame, Size size) {
  Image image(size, 3);
  if (frame.color_trc == AVCOL_TRC_SMPTE2084 || frame.color_trc == AVCOL_TRC_ARIB_STD_B67) {
    map_tones(scale(colour_, frame, 1, size, AV_PIX_FMT_RGB48LE, 2 * image.row_bytes()),
              frame.color_trc == AVCOL_TRC_SMPTE2084 ? Transfer::kPq : Transfer::kHlg, image.pixels);
  } else {
    image.pixels = scale(colour_, frame, 1, size, AV_PIX_FMT_RGB24, image.row_bytes());
  }
  return image;
}

Image Converter::to_stored_colours(const AVFrame& frame) {
  const bool has_alpha = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format))->nb_components == 4;
  Image image;
  image.width = frame.width;
  image.height = frame.height;
  image.channels = has_alpha ? 4 : 3;
  image.pixels = scale(colour_, frame, 1, image.size(), has_alpha ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGB24,
                       image.row_bytes());
  return image;
}

Image Converter::to_sketch(const AVFrame& frame, Size size) {
  constexpr int kRowsRead = 5;
  const int step = std::max(1, frame.height / (kRowsRead * size.height));
  Image image(size, 1);
  image.pixels = scale(sketch_, frame, step, size, AV_PIX_FMT_GRAY8, image.row_bytes());
  return image;
}

}  // namespace bow::video
