#include "bow/extract/media/pictures.h"

#include <fmt/format.h>

#include "bow/base/text.h"
#include "bow/extract/formats/memory_errors.h"

namespace bow {
namespace {

/// A photo, or the pages of a TIFF.
class Photos final : public Pictures {
 public:
  explicit Photos(const MediaFile& file) : file_(file) {}

  uint32_t pages() const override {
    return file_.kind() == Kind::kDocument ? static_cast<uint32_t>(file_.tiff_pages().size()) : 0;
  }

  Picture read(Position position, const SideChooser& side) const override {
    const std::vector<int>& directories = file_.tiff_pages();
    return decode(file_.bytes(), side,
                  {.directory = directories.empty() ? 0 : directories[std::max(position.page, 1U) - 1]});
  }

 private:
  const MediaFile& file_;
};

class Pixels final : public Pictures {
 public:
  Pixels(const Image& pixels, Size full) : pixels_(pixels), full_(full) {}

  Picture read(Position /*position*/, const SideChooser& side) const override {
    if (pixels_.pixels.empty()) throw PhotoError("it has no pixels");
    const Size size = bounded(pixels_.size(), side({full_}));
    return {size == pixels_.size() ? pixels_ : resized(pixels_, size), full_};
  }

 private:
  const Image& pixels_;
  Size full_;
};

}  // namespace

Position Pictures::resolve(Position position) const {
  if (position.time) throw PhotoError("it is no video, and has no times");
  if (position.page > std::max(pages(), 1U))
    throw PhotoError(fmt::format("it has only {}", counted(std::max(pages(), 1U), "page")));
  return {pages() == 0 ? 0 : std::max(position.page, 1U)};
}

std::unique_ptr<Pictures> open_pictures(const MediaFile& file) {
  if (file.kind() == Kind::kVideo) return open_video(file);
  if (file.kind() == Kind::kRaw) return open_raw(file.bytes());
  const bool is_pdf = file.kind() == Kind::kDocument && file.tiff_pages().empty();
  std::unique_ptr<Pictures> pictures = is_pdf ? open_pdf(file.bytes()) : std::make_unique<Photos>(file);
  if (pictures->pages() > kMostPages)
    throw PhotoError(fmt::format("it is past the limit of {} pages", kMostPages), "split it");
  return pictures;
}

void check_pictures(std::string_view name, std::string_view bytes) {
  constexpr int kTinySide = 64;
  naming_lack_of_memory([&] {
    const MediaFile file(name, bytes);
    const auto pictures = open_pictures(file);
    pictures->read(pictures->resolve({}), any_picture_at(kTinySide));
  });
}

std::unique_ptr<Pictures> open_pixels(const Image& pixels, std::optional<Size> full) {
  return std::make_unique<Pixels>(pixels, full.value_or(pixels.size()));
}

}  // namespace bow
