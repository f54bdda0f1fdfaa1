#include <fmt/format.h>
#include <poppler/ErrorCodes.h>
#include <poppler/GlobalParams.h>
#include <poppler/PDFDoc.h>

#include <algorithm>
#include <cmath>

#include "bow/base/error.h"
#include "bow/base/support/stopwatch.h"
#include "bow/extract/decode.h"
#include "bow/extract/modules/pdf/page_painter.h"

namespace bow::pdf {
namespace {

constexpr double kPointsPerInch = 72;
constexpr double kDotsPerInch = 150;
/// A coarser image is a background, and says nothing of the detail on its page.
constexpr double kLeastDotsOfAScan = 50;
/// A few bytes of nested drawings can take for ever.
constexpr double kMostSecondsAPage = 30;

bool is_overdue(void* stopwatch) { return static_cast<Stopwatch*>(stopwatch)->seconds() > kMostSecondsAPage; }

int whole(double length) { return static_cast<int>(std::clamp(std::round(length), 1.0, 1e8)); }

class Document final : public PdfDocument {
 public:
  Document(std::string_view bytes, JpegReader read_jpeg)
      : document_(
            std::make_unique<PDFDoc>(new MemStream(bytes.data(), 0, std::ssize(bytes), Object(objNull)))),
        painter_(std::move(read_jpeg)) {
    if (document_->getErrorCode() == errEncrypted)
      throw PhotoError("it is encrypted with a password", "save a copy without one");
    if (!document_->isOk() || document_->getNumPages() < 1) throw PhotoError("it is cut off or damaged");
    painter_.startDoc(document_.get());
  }

  uint32_t pages() const override { return static_cast<uint32_t>(document_->getNumPages()); }

  Size page_size(uint32_t page) const override {
    const auto [width, height] = points_of(page);
    return {whole(width), whole(height)};
  }

  RenderedPage render(uint32_t page, Size size, size_t most_pixels) override {
    painter_.limit_images(most_pixels);
    const auto [width, height] = points_of(page);
    Stopwatch stopwatch;
    document_->displayPage(&painter_, static_cast<int>(page), kPointsPerInch * size.width / width,
                           kPointsPerInch * size.height / height, 0, false, true, false, is_overdue,
                           &stopwatch);
    if (is_overdue(&stopwatch))
      throw UnreadablePhoto(
          fmt::format("page {} takes more than {} seconds to draw", page, kMostSecondsAPage));
    const double area = width * height;
    const double scan = painter_.scan_resolution() * std::sqrt(size.width / width * size.height / height);
    const double pixels_per_point =
        std::min(scan * kPointsPerInch >= kLeastDotsOfAScan ? scan : kDotsPerInch / kPointsPerInch,
                 std::sqrt(kMaxPhotoPixels / area));
    return {painter_.take_pixels(),
            {whole(width * pixels_per_point), whole(height * pixels_per_point)},
            !painter_.met_oversized_image()};
  }

 private:
  std::pair<double, double> points_of(uint32_t number) const {
    const Page* page = document_->getPage(static_cast<int>(number));
    if (page == nullptr || !(page->getCropWidth() > 0 && page->getCropHeight() > 0) ||
        !std::isfinite(page->getCropWidth() * page->getCropHeight()))
      throw PhotoError("it is cut off or damaged");
    return page->getRotate() % 180 == 0 ? std::pair(page->getCropWidth(), page->getCropHeight())
                                        : std::pair(page->getCropHeight(), page->getCropWidth());
  }

  std::unique_ptr<PDFDoc> document_;
  PagePainter painter_;
};

std::unique_ptr<PdfDocument> open_pdf(std::string_view bytes, JpegReader read_jpeg) {
  // This does nothing if the program has started Poppler itself. It is never undone, since other threads may
  // still be drawing as the process ends.
  [[maybe_unused]] static const auto* const started =
      new GlobalParamsIniter([](ErrorCategory, Goffset, const char*) {});
  return std::make_unique<Document>(bytes, std::move(read_jpeg));
}

}  // namespace
}  // namespace bow::pdf

extern "C" BOW_API const bow::PdfModule bow_module{bow::pdf::open_pdf};
