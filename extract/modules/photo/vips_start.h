#pragma once

#include <string>

#include "bow/extract/modules/photo.h"

namespace bow {

void start_vips(const PhotoSettings& settings);

/// Makes the loader of `format` ready, from its module if need be. Throws UnreadablePhoto if the loader is
/// missing or blocked.
void require_loader(const PictureFormat& format);

/// While it lives, the warnings that libvips gives on this thread are kept here. It sees them only after
/// quiet_codecs().
struct CodecWarnings {
  CodecWarnings();
  CodecWarnings(const CodecWarnings&) = delete;
  CodecWarnings& operator=(const CodecWarnings&) = delete;
  ~CodecWarnings();

  std::string last;
};

}  // namespace bow
