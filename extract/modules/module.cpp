#include "bow/extract/modules/module.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>

#include "bow/base/error.h"
#include "bow/base/os/names.h"

namespace bow {

const void* module_functions(std::string_view name, std::string_view what) {
  Dl_info library{};
  ::dladdr(reinterpret_cast<const void*>(&module_functions), &library);
  const std::filesystem::path file = std::filesystem::path(library.dli_fname).parent_path() /
                                     BOW_MODULE_FOLDER / fmt::format("{}{}", name, kModuleSuffix);
  void* module = ::dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
  const void* functions = module != nullptr ? ::dlsym(module, "bow_module") : nullptr;
  if (functions == nullptr) {
    throw UnreadablePhoto(fmt::format("the module for {} cannot be loaded ({})", what, ::dlerror()),
                          "install what is missing, or allow more memory");
  }
  return functions;
}

}  // namespace bow
