#include <poppler/ErrorCodes.h>
#include <poppler/GlobalParams.h>
#include <poppler/PDFDoc.h>

#include "bow/extract/formats/refusal.h"
#include "bow/extract/modules/poppler/page_painter.h"

namespace bow::pdf {
namespace {

/// The document owns its stream, which only recent versions of Poppler say in its type.
template <class Stream>
std::unique_ptr<PDFDoc> document_of(std::unique_ptr<Stream> stream) {
  if constexpr (std::constructible_from<PDFDoc, Stream*>) {
    return std::make_unique<PDFDoc>(stream.release());
  } else {
    return std::make_unique<PDFDoc>(std::move(stream));
  }
}

class Document final : public PdfDocument {
 public:
  Document(std::string_view bytes, const JpegReader& read_jpeg)
      : document_(document_of(std::make_unique<MemStream>(bytes.data(), 0, std::ssize(bytes), Object()))),
        painter_(read_jpeg) {
    if (document_->getErrorCode() == errEncrypted) throw encrypted_pdf();
    if (!document_->isOk() || document_->getNumPages() < 1) throw damaged_photo("");
    painter_.startDoc(document_.get());
  }

  uint32_t pages() const override { return static_cast<uint32_t>(document_->getNumPages()); }

  PageSize page_size(uint32_t number) const override {
    const Page* page = document_->getPage(static_cast<int>(number));
    if (page == nullptr) return {};
    return page->getRotate() % 180 == 0 ? PageSize{page->getCropWidth(), page->getCropHeight()}
                                        : PageSize{page->getCropHeight(), page->getCropWidth()};
  }

  Image render(uint32_t page, Size size, PageImages& images,
               const std::function<bool()>& is_overdue) override {
    painter_.report_images_to(images);
    const PageSize points = page_size(page);
    std::function<bool()> stop = is_overdue;
    stop();
    document_->displayPage(
        &painter_, static_cast<int>(page), kPointsPerInch * size.width / points.width,
        kPointsPerInch * size.height / points.height, 0, false, true, false,
        [](void* function) { return (*static_cast<std::function<bool()>*>(function))(); }, &stop);
    return painter_.take_pixels();
  }

 private:
  std::unique_ptr<PDFDoc> document_;
  PagePainter painter_;
};

std::unique_ptr<PdfDocument> open_pdf(std::string_view bytes, const JpegReader& read_jpeg) {
  // This does nothing if the program has started Poppler itself. It is never undone, since other threads may
  // still be drawing as the process ends.
  [[maybe_unused]] static const auto* const started =
      new GlobalParamsIniter([](ErrorCategory, Goffset, const char*) {});
  return std::make_unique<Document>(bytes, read_jpeg);
}

}  // namespace
}  // namespace bow::pdf

extern "C" BOW_API const bow::PdfModule bow_module{bow::pdf::open_pdf};
