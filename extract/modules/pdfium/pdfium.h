#pragma once

// The part of PDFium's stable C interface that bow calls. Its builds on PyPI come without headers.

#include <cstddef>
#include <memory>

namespace bow::pdf {

constexpr unsigned long kPasswordError = 4;
constexpr int kImageObject = 3;
constexpr int kFormObject = 5;
constexpr int kGreyBitmap = 1;
constexpr int kBgrBitmap = 2;
constexpr int kDeviceGrey = 1;
constexpr int kDeviceRgb = 2;
constexpr int kWithAnnotations = 0x01;
constexpr int kReversedBytes = 0x10;
constexpr int kRenderingFailed = 3;

struct FloatSize {
  float width, height;
};

struct Matrix {
  float a, b, c, d, e, f;
};

struct ImageMetadata {
  unsigned width, height;
  float horizontal_dpi, vertical_dpi;
  unsigned bits_per_pixel;
  int colour_space;
  int marked_content_id;
};

struct Pause {
  int version;
  int (*is_due)(Pause* self);
  const void* user;
};

using Handle = std::unique_ptr<void, void (*)(void*)>;

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void FPDF_InitLibrary();
unsigned long FPDF_GetLastError();
void* FPDF_LoadMemDocument64(const void* bytes, size_t size, const char* password);
void FPDF_CloseDocument(void* document);
int FPDF_GetPageCount(void* document);
int FPDF_GetPageSizeByIndexF(void* document, int index, FloatSize* size);
void* FPDF_LoadPage(void* document, int index);
void FPDF_ClosePage(void* page);
int FPDFPage_CountObjects(void* page);
void* FPDFPage_GetObject(void* page, int index);
int FPDFFormObj_CountObjects(void* form);
void* FPDFFormObj_GetObject(void* form, unsigned long index);
int FPDFPageObj_GetType(void* object);
int FPDFPageObj_GetMatrix(void* object, Matrix* matrix);
int FPDFImageObj_GetImagePixelSize(void* image, unsigned* width, unsigned* height);
int FPDFImageObj_GetImageMetadata(void* image, void* page, ImageMetadata* metadata);
int FPDFImageObj_GetImageFilterCount(void* image);
unsigned long FPDFImageObj_GetImageFilter(void* image, int index, void* name, unsigned long room);
unsigned long FPDFImageObj_GetImageDataRaw(void* image, void* bytes, unsigned long room);
int FPDFImageObj_SetBitmap(void** pages, int count, void* image, void* bitmap);
void* FPDFBitmap_CreateEx(int width, int height, int format, void* pixels, int row_bytes);
void FPDFBitmap_Destroy(void* bitmap);
int FPDF_RenderPageBitmap_Start(void* bitmap, void* page, int left, int top, int width, int height, int turns,
                                int flags, Pause* pause);
void FPDF_RenderPage_Close(void* page);
}
// NOLINTEND(readability-identifier-naming)
#pragma GCC visibility pop

}  // namespace bow::pdf
