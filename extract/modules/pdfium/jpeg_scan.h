#pragma once

// PDFium decodes a JPEG at its full size, and for one thread at a time. So the scan of a page is decoded
// outside it, already reduced, and put in the place of the stored one.

#include <optional>
#include <string>

#include "bow/extract/modules/pdf.h"

namespace bow::pdf {

struct JpegScan {
  void* object;
  std::string jpeg;
  int channels;
  double reduction;  ///< how many of its pixels lie across one of the page's, where they are fewest
};

/// Whether no image of a document can have a mask, or a rule of its own for decoding. PDFium does not tell,
/// but the dictionary of an image is never compressed, so the bytes of the file do.
bool has_only_plain_images(std::string_view document);

/// The JPEG that covers most of a page, if it has more pixels than are needed for a drawing of that `size`.
std::optional<JpegScan> find_jpeg_scan(void* page, PageSize points, Size size);

/// This changes the loaded document, also for other pages with that image.
void replace_scan(void* page, const JpegScan& scan, Image pixels);

}  // namespace bow::pdf
