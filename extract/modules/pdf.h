#pragma once

// The module that renders PDF. It is built on Poppler, which systems have, or on PDFium, which is not under
// the GPL and so can go into the wheel.

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <string_view>

#include "bow/base/error.h"
#include "bow/extract/image.h"

namespace bow {

constexpr double kPointsPerInch = 72;

/// As a viewer shows the page, in points.
struct PageSize {
  double width = 0;
  double height = 0;
};

/// What the renderer has seen of the images on a page.
class PageImages {
 public:
  PageImages(Size page, size_t most_pixels)
      : page_area_(1.0 * page.width * page.height), most_pixels_(static_cast<double>(most_pixels)) {}

  /// Notes an image that covers `area` pixels of the page, and returns whether it may be drawn.
  bool admit(double area, Size size) {
    constexpr double kLeastShareOfAScan = 0.05;
    const double pixels = static_cast<double>(size.width) * size.height;
    if (area >= kLeastShareOfAScan * page_area_) {
      covered_ += area / page_area_;
      resolution_ = std::max(resolution_, std::sqrt(pixels / area));
    }
    oversized_ |= pixels > most_pixels_;
    return !oversized_;
  }

  /// If images cover most of the page, how many of their pixels lie across one of its own. Otherwise zero.
  double scan_resolution() const { return covered_ >= 0.5 ? resolution_ : 0; }
  /// Whether an image was left out since it is past the limit on pixels.
  bool has_oversized() const { return oversized_; }

 private:
  double page_area_;
  double most_pixels_;
  double covered_ = 0;  ///< the share of the page under images
  double resolution_ = 0;
  bool oversized_ = false;
};

/// An open PDF, for one thread at a time. Pages count from 1.
class PdfDocument {
 public:
  virtual ~PdfDocument() = default;

  virtual uint32_t pages() const = 0;
  /// Zeros, if the page cannot be read.
  virtual PageSize page_size(uint32_t page) const = 0;
  /// Draws in RGB. It stops early once `is_overdue` says so, which it first asks as the drawing starts.
  virtual Image render(uint32_t page, Size size, PageImages& images,
                       const std::function<bool()>& is_overdue) = 0;
};

inline PhotoError encrypted_pdf() {
  return PhotoError("it is encrypted with a password", "save a copy without one");
}

/// Decodes a JPEG as it is stored, reduced by up to that factor. It throws PhotoError.
using JpegReader = std::function<Image(std::string_view jpeg, double reduction)>;

struct PdfModule {
  static constexpr std::string_view kName = "pdf";
  static constexpr std::string_view kReads = "PDF";

  /// `bytes` must outlive the document. This and its calls throw PhotoError with the cause alone.
  std::unique_ptr<PdfDocument> (*open)(std::string_view bytes, const JpegReader& read_jpeg);
};

}  // namespace bow
