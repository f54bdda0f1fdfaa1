#pragma once

// The libraries for photos, video, PDF and camera RAW are large, so each stands behind a shared module that
// is loaded when a file first needs it. A module has its own copy of the errors and refusals and nothing else
// of libbow, and exports one struct of functions.

#include <string_view>

#include "bow/base/api.h"

namespace bow {

/// The struct that the module `name` exports. Throws UnreadablePhoto, which speaks of the module for `what`.
const void* module_functions(std::string_view name, std::string_view what);

template <class Module>
const Module& load_module() {
  static const void* const functions = module_functions(Module::kName, Module::kReads);
  return *static_cast<const Module*>(functions);
}

}  // namespace bow
