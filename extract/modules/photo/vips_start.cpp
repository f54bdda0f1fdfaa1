#include "bow/extract/modules/photo/vips_start.h"

#include <fmt/format.h>
#include <gmodule.h>
#include <vips/vips.h>

#include <mutex>

#include "bow/base/error.h"

namespace bow {
namespace {

PhotoSettings settings_at_start;
thread_local CodecWarnings* listener = nullptr;

void on_warning(const char* domain, GLogLevelFlags level, const char* message, void*) {
  if (listener != nullptr) {
    // This one follows any failure, and would hide the warning with the cause.
    if (g_str_has_prefix(message, "error in tile") == 0) listener->last = message;
  } else if (!settings_at_start.tuned) {
    g_log_default_handler(domain, level, message, nullptr);
  }
}

/// Returns the type of the format's loader, which is not built into libvips.
GType load_module(const PictureFormat& format) {
  std::string reason = "libvips was built without it";
  if (format.module != nullptr) {
    const std::string file = fmt::format(BOW_VIPS_LIBRARIES "/vips-modules-{}.{}/vips-{}", vips_version(0),
                                         vips_version(1), format.module);
    if (g_module_open(file.c_str(), G_MODULE_BIND_LAZY) == nullptr) reason = g_module_error();
  }
  const GType type = vips_type_find("VipsForeignLoad", format.loader);
  if (type == 0) {
    throw UnreadablePhoto(fmt::format("the decoder for {} cannot be loaded ({})", format.name, reason),
                          "install a libvips that has it, or allow more memory if it is installed");
  }
  return type;
}

bool has_flag(GType operation, VipsOperationFlags flag) {
  auto* type = static_cast<VipsOperationClass*>(g_type_class_ref(operation));
  const bool found = (type->flags & flag) != 0;
  g_type_class_unref(type);
  return found;
}

}  // namespace

CodecWarnings::CodecWarnings() { listener = this; }

CodecWarnings::~CodecWarnings() { listener = nullptr; }

void start_vips(const PhotoSettings& settings) {
  settings_at_start = settings;
  const bool started_by_host = g_type_from_name("VipsImage") != 0;
  if (VIPS_INIT("bow") != 0) throw Error(fmt::format("cannot start libvips: {}", vips_error_buffer()));
  if (settings.quiet && !started_by_host) g_log_set_handler("VIPS", G_LOG_LEVEL_WARNING, on_warning, nullptr);
  if (settings.tuned) {
    vips_concurrency_set(1);
    vips_cache_set_max(0);
  }
}

void require_loader(const PictureFormat& format) {
  // No thread may use a new loader before it is blocked.
  static std::mutex loading;
  const std::lock_guard lock(loading);
  GType type = vips_type_find("VipsForeignLoad", format.loader);
  if (type == 0) {
    type = load_module(format);
    // libvips applies this variable only to the loaders that it has as it starts.
    if (g_getenv("VIPS_BLOCK_UNTRUSTED") != nullptr && has_flag(type, VIPS_OPERATION_UNTRUSTED))
      vips_operation_block_set(g_type_name(type), TRUE);
  }
  if (has_flag(type, VIPS_OPERATION_BLOCKED)) {
    throw UnreadablePhoto(fmt::format("the decoder for {} is blocked in libvips", format.name),
                          "unset VIPS_BLOCK_UNTRUSTED if you trust the file, or convert it");
  }
}

}  // namespace bow
