#pragma once

// The module that decodes video and BMP with FFmpeg.

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "bow/extract/image.h"

namespace bow {

struct VideoInput {
  uint64_t size = 0;
  /// Fills as much of the span as the file has from that offset, and returns how much. It may throw.
  std::function<size_t(uint64_t offset, std::span<char>)> read;
  int threads = 1;
  bool quiet = false;  ///< whether FFmpeg's log is turned off, which holds for the whole process
};

/// The main picture track of a video. Times are in seconds, as a player shows them.
class VideoDecoder {
 public:
  virtual ~VideoDecoder() = default;

  /// What the header says, or zero.
  virtual double duration() const = 0;

  /// Goes to the next frame, unless there is none. It passes over frames that no other is predicted from and
  /// that are too small to show anything new, and may leave small artefacts.
  virtual bool skim() = 0;
  /// Goes to the frame that is shown at `time`, unless there is none.
  virtual bool seek(double time) = 0;

  /// Once skim() has returned false: when the last frame ends.
  virtual double end() const = 0;
  /// Once skim() has returned false: what was wrong with the file, if anything.
  virtual std::string defect() const = 0;

  // These concern the current frame.
  virtual double time() const = 0;
  /// With square pixels, before it is turned.
  virtual Size size() const = 0;
  /// How a player turns it, as an EXIF orientation.
  virtual int orientation() const = 0;
  /// In sRGB, before it is turned.
  virtual Image pixels(Size size) = 0;
  /// A rough and very small grey picture, which costs far less.
  virtual Image sketch(Size size) = 0;
};

struct VideoModule {
  static constexpr std::string_view kName = "video";
  static constexpr std::string_view kReads = "video and BMP";

  /// Throws PhotoError with the cause alone, as the decoder's calls do.
  std::unique_ptr<VideoDecoder> (*open)(const VideoInput& input);
  /// Gives RGB or RGBA, for a file whose header has been checked.
  Image (*decode_bmp)(std::string_view bytes);
};

}  // namespace bow
