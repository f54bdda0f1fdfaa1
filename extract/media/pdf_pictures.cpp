#include <fmt/format.h>
#include <tbb/concurrent_queue.h>

#include "bow/extract/media/pictures.h"
#include "bow/extract/modules/module.h"
#include "bow/extract/modules/pdf.h"

namespace bow {
namespace {

constexpr size_t kMostPixelsAtFirst = 17'000'000;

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
    const Size points = document->page_size(position.page);
    const auto render = [&](int length, size_t most_pixels) {
      return document->render(position.page, scaled(points, length / nominal_side(points)), most_pixels);
    };
    const int usual = side({});
    RenderedPage page = render(usual, kMostPixelsAtFirst);
    const Origin origin =
        72.0 * page.full.width / points.width >= kLeastDotsOfAFineScan ? Origin::kFineScan : Origin::kUnknown;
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
