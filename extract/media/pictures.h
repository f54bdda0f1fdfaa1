#pragma once

#include <memory>

#include "bow/extract/decode.h"
#include "bow/extract/media/media_file.h"
#include "bow/extract/modules/video.h"

namespace bow {

/// The pictures of one file, of whatever kind. Its calls throw PhotoError with the cause alone.
class Pictures {
 public:
  virtual ~Pictures() = default;

  /// Zero unless it is a document.
  virtual uint32_t pages() const { return 0; }
  /// In seconds. Zero unless it is a video whose header tells.
  virtual double duration() const { return 0; }
  /// What is wrong with a document that could be opened all the same, if anything.
  virtual std::string defect() const { return ""; }

  /// Completes a user's position, so that it has a page in a document and a time in a video. Throws if
  /// the file has no such place.
  virtual Position resolve(Position position) const;

  /// As decode() gives it. `position` is resolved. The pages of a document may be read on several threads.
  virtual Picture read(Position position, const SideChooser& side) const = 0;
};

/// `file` must outlive them.
std::unique_ptr<Pictures> open_pictures(const MediaFile& file);
std::unique_ptr<Pictures> open_pdf(std::string_view bytes);
std::unique_ptr<Pictures> open_raw(std::string_view bytes);
std::unique_ptr<Pictures> open_video(const MediaFile& file);
/// `pixels` must outlive them. They may be reduced from a picture of the size `full`.
std::unique_ptr<Pictures> open_pixels(const Image& pixels, std::optional<Size> full = {});

/// How many threads a video may be decoded with here.
size_t decoding_threads();

/// The frames of a video, in their order. With fewer than two `threads`, the decoder starts no thread.
std::unique_ptr<VideoDecoder> open_frames(const MediaFile& file, size_t threads = decoding_threads());
/// The error for a video of which nothing can be decoded.
inline PhotoError no_frame() { return PhotoError("it is cut off or damaged: no frame can be decoded"); }
/// The frame at which `video` stands.
Picture current_picture(VideoDecoder& video, const SideChooser& side);

}  // namespace bow
