#include "bow/extract/formats/jpeg_end.h"

#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <new>

// These need <cstdio> first, and this order.
#include <jpeglib.h>

#include <jerror.h>

namespace bow {
namespace {

/// libvips does not tell the end of the file from the end of the picture's data, but libjpeg does.
struct JpegReading {
  jpeg_decompress_struct decoder{};
  jpeg_error_mgr errors{};
  std::jmp_buf give_up{};
  bool reached_end_of_file = false;
};

[[noreturn]] void on_jpeg_error(j_common_ptr decoder) {
  std::longjmp(static_cast<JpegReading*>(decoder->client_data)->give_up, 1);
}

void on_jpeg_message(j_common_ptr decoder, int) {
  const int code = decoder->err->msg_code;
  if (code == JWRN_JPEG_EOF) static_cast<JpegReading*>(decoder->client_data)->reached_end_of_file = true;
  if (code == JWRN_HIT_MARKER || code == JWRN_MUST_RESYNC) on_jpeg_error(decoder);
}

/// A file that is cut between two scans gives no warning.
bool has_every_scan(const jpeg_decompress_struct& decoder) {
  for (int i = 0; i < decoder.num_components; ++i) {
    if (decoder.comp_info[i].quant_table == nullptr) return false;  // set by the component's first scan
    if (decoder.progressive_mode != 0 &&
        std::ranges::any_of(decoder.coef_bits[i], [](int missing_bits) { return missing_bits != 0; }))
      return false;
  }
  return true;
}

/// An error jumps back into this function, so it holds no object with a destructor.
bool reads_whole_picture(JpegReading& reading, std::string_view jpeg) {
  jpeg_decompress_struct& decoder = reading.decoder;
  if (setjmp(reading.give_up) != 0) return false;
  jpeg_create_decompress(&decoder);
  jpeg_mem_src(&decoder, reinterpret_cast<const unsigned char*>(jpeg.data()), jpeg.size());
  jpeg_read_header(&decoder, TRUE);
  // Arithmetic coding may leave out its last bytes, so a cut cannot be seen.
  if (decoder.arith_code != 0) return false;
  decoder.scale_denom = 8;
  jpeg_start_decompress(&decoder);
  JSAMPARRAY row = decoder.mem->alloc_sarray(reinterpret_cast<j_common_ptr>(&decoder), JPOOL_IMAGE,
                                             decoder.output_width * decoder.output_components, 1);
  while (decoder.output_scanline < decoder.output_height) jpeg_read_scanlines(&decoder, row, 1);
  return has_every_scan(decoder);
}

}  // namespace

bool lacks_only_end_marker(std::string_view jpeg) {
  JpegReading reading;
  reading.decoder.err = jpeg_std_error(&reading.errors);
  reading.decoder.client_data = &reading;
  reading.errors.error_exit = on_jpeg_error;
  reading.errors.emit_message = on_jpeg_message;
  const bool whole = reads_whole_picture(reading, jpeg);
  jpeg_destroy_decompress(&reading.decoder);
  if (reading.errors.msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
  return whole && reading.reached_end_of_file;
}

}  // namespace bow
