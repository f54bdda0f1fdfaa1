#include "bow/extract/formats/vips_uncached.h"

#include <utility>

namespace bow {
namespace {

thread_local UncachedOperations* uncached_on_this_thread = nullptr;

}  // namespace

UncachedOperations::UncachedOperations() {
  if (vips_cache_get_max() == 0) return;
  // A signal exists once its class does.
  [[maybe_unused]] static void* const object_class = g_type_class_ref(VIPS_TYPE_OBJECT);
  signal_ = g_signal_lookup("postbuild", VIPS_TYPE_OBJECT);
  hook_ = g_signal_add_emission_hook(signal_, 0, on_built, this, nullptr);
  uncached_on_this_thread = this;
}

UncachedOperations::~UncachedOperations() {
  if (hook_ == 0) return;
  uncached_on_this_thread = nullptr;
  g_signal_remove_emission_hook(signal_, hook_);
  evict_last();
}

gboolean UncachedOperations::on_built(GSignalInvocationHint*, guint, const GValue* arguments,
                                      gpointer owner) {
  // Every thread runs every hook, and another thread's owner may be gone already.
  if (owner != uncached_on_this_thread) return TRUE;
  void* built = g_value_get_object(arguments);
  if (VIPS_IS_OPERATION(built)) {
    uncached_on_this_thread->evict_last();
    uncached_on_this_thread->last_ = VIPS_OPERATION(g_object_ref(built));
  }
  return TRUE;
}

void UncachedOperations::evict_last() {
  VipsOperation* operation = std::exchange(last_, nullptr);
  if (operation == nullptr) return;
  // The cache never returns an invalid operation, and drops it when it is looked up.
  vips_operation_invalidate(operation);
#if VIPS_MAJOR_VERSION == 8 && VIPS_MINOR_VERSION < 15  // Later versions withdraw the look-up.
  if (VipsOperation* equal = vips_cache_operation_lookup(operation)) {
    vips_object_unref_outputs(VIPS_OBJECT(equal));
    g_object_unref(equal);
  }
#endif
  g_object_unref(operation);
}

}  // namespace bow
