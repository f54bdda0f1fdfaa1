#pragma once

// Changes to the collection. Each would survive a kill once it returns, and throws BusyError during a build.

#include "bow/tools/serve/collection.h"

namespace bow::serve {

struct Change {
  std::string path;
  size_t images = 0;     ///< in the index afterwards
  bool changed = false;  ///< false for an upload that was there already
};

/// Keeps `bytes` as store_upload does, and indexes them. Doing it twice does no harm.
Change add_upload(Collection& collection, const std::string& name, std::string_view bytes);

/// Takes a photo out of the index. Its file is deleted only if it is an upload.
Change remove_photo(Collection& collection, const std::string& path);

bool is_upload(const Models& models, const std::string& path);

}  // namespace bow::serve
