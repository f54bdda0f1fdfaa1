#pragma once

// The module that renders PDF with Poppler.

#include <functional>
#include <memory>
#include <string_view>

#include "bow/extract/image.h"

namespace bow {

struct RenderedPage {
  Image image;
  /// In pixels of its scan, or at 150 dots an inch if it is no scan.
  Size full;
  bool is_complete = true;  ///< no image was left out
};

/// An open PDF, for one thread at a time. Pages count from 1.
class PdfDocument {
 public:
  virtual ~PdfDocument() = default;

  virtual uint32_t pages() const = 0;
  /// As a viewer shows it, in points.
  virtual Size page_size(uint32_t page) const = 0;
  /// An image with more than `most_pixels` is measured, and not drawn.
  virtual RenderedPage render(uint32_t page, Size size, size_t most_pixels) = 0;
};

/// Decodes a JPEG as it is stored, reduced by up to that factor. It throws PhotoError.
using JpegReader = std::function<Image(std::string_view jpeg, double reduction)>;

struct PdfModule {
  static constexpr std::string_view kName = "pdf";
  static constexpr std::string_view kReads = "PDF";

  /// `bytes` must outlive the document. This and its calls throw PhotoError with the cause alone.
  std::unique_ptr<PdfDocument> (*open)(std::string_view bytes, JpegReader read_jpeg);
};

}  // namespace bow
