#include "bow/extract/formats/refusal.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <initializer_list>

#include "bow/base/os/names.h"

namespace bow {
namespace {

/// Codecs give a cause only in words. `phrases` are in lower case.
bool mentions(std::string_view reason, std::initializer_list<std::string_view> phrases) {
  std::string lower(reason);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return std::ranges::any_of(phrases, [&](auto phrase) { return lower.find(phrase) != std::string::npos; });
}

/// Whether the libheif that libvips has loaded is older than 1.18.
bool libheif_is_old() {
  void* library = ::dlopen(kHeifLibrary, RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) return false;
  const auto version = reinterpret_cast<uint32_t (*)()>(::dlsym(library, "heif_get_version_number"));
  const bool old = version != nullptr && version() < 0x01'12'00'00;
  ::dlclose(library);
  return old;
}

}  // namespace

bool has_room_to_decode(size_t pixel_bytes) {
  const size_t bytes = 6 * pixel_bytes + (size_t{64} << 20);
  void* room =
      ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return room != MAP_FAILED && ::munmap(room, bytes) == 0;
}

PhotoError damaged_photo(std::string_view reason) {
  return PhotoError(reason.empty() ? "it is cut off or damaged"
                                   : fmt::format("it is cut off or damaged ({})", reason));
}

void refuse_photo(const CodecFailure& failure, size_t pixel_bytes) {
  const std::string_view reason = failure.what();
  if (failure.refused_memory || mentions(reason, {"out of memory", "insufficient memory", "not enough memory",
                                                  "error creating thread"}))
    throw out_of_memory();
  if (mentions(reason, {"metadata not correctly assigned", "too many auxiliary image"}) && libheif_is_old()) {
    throw UnreadablePhoto(fmt::format("this libheif is too old for HEIC as iOS 18 writes it ({})", reason),
                          "install libheif 1.18 or later, which Debian 12 has in bookworm-backports");
  }
  if (mentions(reason, {"unsupported codec", "no decoding plugin"})) {
    throw UnreadablePhoto(fmt::format("libheif has no decoder for it ({})", reason),
                          "install its plugins, such as libheif-plugin-libde265 and libheif-plugin-dav1d");
  }
  if (mentions(reason, {"security limit", "security policy", "exceeds limit", "resources exhausted"}))
    throw UnreadablePhoto(fmt::format("it is past a limit of its decoder ({})", reason),
                          "reduce it, or convert it");
  // libjpeg calls any stray byte an unsupported marker.
  if (mentions(reason, {"unsupported", "not supported", "not configured", "not implemented"}) &&
      !mentions(reason, {"unsupported marker"})) {
    throw UnreadablePhoto(fmt::format("bow cannot decode this variant of its format ({})", reason),
                          "save it again as a plain PNG, JPEG or TIFF");
  }
  // Some decoders work on threads of their own, and report a failed allocation as a bad file.
  if (!mentions(reason, {"premature end", "truncated"}) && !has_room_to_decode(pixel_bytes))
    throw out_of_memory();
  throw damaged_photo(reason);
}

}  // namespace bow
