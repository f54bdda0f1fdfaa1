#include <fmt/format.h>
#include <tbb/concurrent_queue.h>

#include <optional>

#include "bow/base/support/stopwatch.h"
#include "bow/extract/formats/refusal.h"
#include "bow/extract/media/pictures.h"
#include "bow/extract/modules/module.h"
#include "bow/extract/modules/pdf.h"

namespace bow {
namespace {

constexpr size_t kMostPixelsAtFirst = 17'000'000;

struct RenderedPage {
  Image image;
  Size full;         ///< in pixels of its scan, or at 150 dots an inch if it is no scan
  bool is_complete;  ///< no image was left out
};

Size rounded(PageSize points, double pixels_per_point = 1) {
  const auto whole = [&](double length) {
    return static_cast<int>(std::clamp(std::round(length * pixels_per_point), 1.0, 1e8));
  };
  return {whole(points.width), whole(points.height)};
}

/// An image with more than `most_pixels` is measured, and not drawn.
RenderedPage render_page(PdfDocument& document, uint32_t page, PageSize points, int side,
                         size_t most_pixels) {
  constexpr double kDotsPerInch = 150;
  // A coarser image is a background, and says nothing of the detail on its page.
  constexpr double kLeastDotsOfAScan = 50;
  // A few bytes of nested drawings can take for ever.
  constexpr double kMostSeconds = 30;
  std::optional<Stopwatch> drawing;
  const auto is_overdue = [&] { return (drawing ? *drawing : drawing.emplace()).seconds() > kMostSeconds; };
  const Size size = scaled(rounded(points), side / nominal_side(rounded(points)));
  PageImages images(size, most_pixels);
  Image image = document.render(page, size, images, is_overdue);
  if (is_overdue())
    throw UnreadablePhoto(fmt::format("page {} takes more than {} seconds to draw", page, kMostSeconds));
  const double scan =
      images.scan_resolution() * std::sqrt(size.width / points.width * size.height / points.height);
  const double pixels_per_point =
      std::min(scan * kPointsPerInch >= kLeastDotsOfAScan ? scan : kDotsPerInch / kPointsPerInch,
               std::sqrt(kMaxPhotoPixels / (points.width * points.height)));
  return {std::move(image), rounded(points, pixels_per_point), !images.has_oversized()};
}

Image read_jpeg(std::string_view jpeg, double reduction) {
  // decode() may stop at three quarters of the side that it is given.
  const auto side = [&](const PictureHeader& header) {
    return static_cast<int>(nominal_side(header.size) / reduction / 0.75) + 1;
  };
  if (!jpeg.starts_with("\xff\xd8")) throw PhotoError("it is no JPEG");
  return decode(jpeg, side, {.turned = false}).image;
}

class PdfPictures final : public Pictures {
 public:
  explicit PdfPictures(std::string_view bytes) : bytes_(bytes) {
    std::unique_ptr<PdfDocument> document = take();
    pages_ = document->pages();
    idle_.push(std::move(document));
  }

  uint32_t pages() const override { return pages_; }

  std::string defect() const override {
    constexpr size_t kTail = 1024;  // within which a PDF has its end marker
    const size_t end = bytes_.find_last_not_of('\0') + 1;
    return bytes_.substr(end - std::min(end, kTail)).find("%%EOF") == std::string_view::npos ? "it is cut off"
                                                                                             : "";
  }

  /// Only drawing a page shows how many pixels its scan has. A large one is passed over the first time, since
  /// the page may then be wanted larger.
  Picture read(Position position, const SideChooser& side) const override {
    std::unique_ptr<PdfDocument> document = take();
    const PageSize points = document->page_size(position.page);
    if (!(points.width > 0 && points.height > 0 && std::isfinite(points.width * points.height)))
      throw damaged_photo("");
    const auto render = [&](int length, size_t most_pixels) {
      return render_page(*document, position.page, points, length, most_pixels);
    };
    const int usual = side({});
    RenderedPage page = render(usual, kMostPixelsAtFirst);
    const Origin origin = kPointsPerInch * page.full.width / rounded(points).width >= kLeastDotsOfAFineScan
                              ? Origin::kFineScan
                              : Origin::kUnknown;
    if (const int wanted = side({page.full, origin}); wanted > usual || !page.is_complete)
      page = render(wanted, kMaxPhotoPixels);
    if (!page.is_complete)
      throw PhotoError(
          fmt::format("an image in it is past the limit of {} megapixels", kMaxPhotoPixels / 1'000'000));
    idle_.push(std::move(document));
    return {std::move(page.image), page.full, "", origin};
  }

 private:
  /// Each thread draws with a document of its own.
  std::unique_ptr<PdfDocument> take() const {
    std::unique_ptr<PdfDocument> document;
    return idle_.try_pop(document) ? std::move(document) : load_module<PdfModule>().open(bytes_, read_jpeg);
  }

  std::string_view bytes_;
  uint32_t pages_ = 0;
  mutable tbb::concurrent_queue<std::unique_ptr<PdfDocument>> idle_;
};

}  // namespace

std::unique_ptr<Pictures> open_pdf(std::string_view bytes) { return std::make_unique<PdfPictures>(bytes); }

}  // namespace bow
