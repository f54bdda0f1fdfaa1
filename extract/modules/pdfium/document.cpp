#include <climits>
#include <mutex>

#include "bow/extract/formats/refusal.h"
#include "bow/extract/modules/pdf.h"
#include "bow/extract/modules/pdfium/jpeg_scan.h"
#include "bow/extract/modules/pdfium/pdfium.h"

namespace bow::pdf {
namespace {

/// PDFium serves one thread at a time, even for different documents.
std::mutex library;

/// Lets other threads have the library while it lives.
struct Unlocked {
  Unlocked() { library.unlock(); }
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() { library.lock(); }
};

/// Tells `images` of those in a page's object. A unit of area around the object is `scale` pixels of the
/// page.
void survey(void* object, double scale, PageImages& images) {
  const int type = FPDFPageObj_GetType(object);
  Matrix matrix{};
  if ((type != kImageObject && type != kFormObject) || FPDFPageObj_GetMatrix(object, &matrix) == 0) return;
  scale *= std::abs(1.0 * matrix.a * matrix.d - 1.0 * matrix.b * matrix.c);
  if (type == kFormObject) {
    for (int i = 0; i < FPDFFormObj_CountObjects(object); ++i)
      survey(FPDFFormObj_GetObject(object, i), scale, images);
    return;
  }
  unsigned width = 0;
  unsigned height = 0;
  FPDFImageObj_GetImagePixelSize(object, &width, &height);
  images.admit(scale, {static_cast<int>(std::min<unsigned>(width, INT_MAX)),
                       static_cast<int>(std::min<unsigned>(height, INT_MAX))});
}

class Document final : public PdfDocument {
 public:
  Document(std::string_view bytes, JpegReader read_jpeg) : bytes_(bytes), read_jpeg_(std::move(read_jpeg)) {
    const std::lock_guard lock(library);
    [[maybe_unused]] static const bool started = (FPDF_InitLibrary(), true);
    load();
    pages_ = static_cast<uint32_t>(FPDF_GetPageCount(document_.get()));
  }
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;
  ~Document() override {
    const std::lock_guard lock(library);
    document_.reset();
  }

  uint32_t pages() const override { return pages_; }

  PageSize page_size(uint32_t page) const override {
    const std::lock_guard lock(library);
    FloatSize size{};
    FPDF_GetPageSizeByIndexF(document_.get(), static_cast<int>(page) - 1, &size);
    return {size.width, size.height};
  }

  Image render(uint32_t number, Size size, PageImages& images,
               const std::function<bool()>& is_overdue) override {
    const PageSize points = page_size(number);
    Image image(size, 3);
    std::ranges::fill(image.pixels, 255);
    const std::lock_guard lock(library);
    // A document keeps a copy of every stream that it has read.
    if (++renderings_ % kRenderingsPerLoad == 0 || is_changed_) load();
    is_overdue();
    const Handle page(FPDF_LoadPage(document_.get(), static_cast<int>(number) - 1), FPDF_ClosePage);
    if (!page) throw damaged_photo("");
    for (int i = 0; i < FPDFPage_CountObjects(page.get()); ++i)
      survey(FPDFPage_GetObject(page.get(), i), size.width / points.width * size.height / points.height,
             images);
    if (images.has_oversized()) return image;
    if (const std::optional<JpegScan> scan = find_jpeg_scan(page.get(), points, size)) {
      Image pixels = decoded(*scan);
      is_changed_ = pixels.channels == scan->channels && !pixels.pixels.empty();
      if (is_changed_) replace_scan(page.get(), *scan, std::move(pixels));
    }

    const Handle bitmap(FPDFBitmap_CreateEx(size.width, size.height, kBgrBitmap, image.pixels.data(),
                                            static_cast<int>(image.row_bytes())),
                        FPDFBitmap_Destroy);
    if (!bitmap) throw std::bad_alloc();
    Pause pause{
        1,
        [](Pause* self) -> int { return (*static_cast<const std::function<bool()>*>(self->user))() ? 1 : 0; },
        &is_overdue};
    const int status = FPDF_RenderPageBitmap_Start(bitmap.get(), page.get(), 0, 0, size.width, size.height, 0,
                                                   kWithAnnotations | kReversedBytes, &pause);
    FPDF_RenderPage_Close(page.get());
    if (status == kRenderingFailed) throw damaged_photo("");
    return image;
  }

 private:
  static constexpr size_t kRenderingsPerLoad = 32;

  void load() {
    Handle loaded(FPDF_LoadMemDocument64(bytes_.data(), bytes_.size(), nullptr), FPDF_CloseDocument);
    if (!loaded && FPDF_GetLastError() == kPasswordError) throw encrypted_pdf();
    if (!loaded || FPDF_GetPageCount(loaded.get()) < 1) throw damaged_photo("");
    document_ = std::move(loaded);
    is_changed_ = false;
  }

  /// It is empty if PDFium has to decode the scan itself.
  Image decoded(const JpegScan& scan) {
    const Unlocked unlocked;
    if (!has_plain_images_) has_plain_images_ = has_only_plain_images(bytes_);
    try {
      return *has_plain_images_ ? read_jpeg_(scan.jpeg, scan.reduction) : Image();
    } catch (const PhotoError&) {
      return {};  // PDFium draws what it can of a damaged one.
    }
  }

  std::string_view bytes_;
  JpegReader read_jpeg_;
  std::optional<bool> has_plain_images_;
  bool is_changed_ = false;  ///< the loaded document differs from the file
  Handle document_{nullptr, FPDF_CloseDocument};
  uint32_t pages_ = 0;
  size_t renderings_ = 0;
};

std::unique_ptr<PdfDocument> open_pdf(std::string_view bytes, const JpegReader& read_jpeg) {
  return std::make_unique<Document>(bytes, read_jpeg);
}

}  // namespace
}  // namespace bow::pdf

extern "C" BOW_API const bow::PdfModule bow_module{bow::pdf::open_pdf};
