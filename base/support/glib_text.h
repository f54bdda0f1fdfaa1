#pragma once

#include <glib.h>

#include <memory>

namespace bow {

struct GlibFree {
  void operator()(char* text) const { g_free(text); }
};

/// Owns text that GLib has allocated.
using GlibText = std::unique_ptr<char, GlibFree>;

}  // namespace bow
