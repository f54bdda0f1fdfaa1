#include "bow/extract/modules/photo/vips_uncached.h"

#include <utility>

namespace bow {
namespace {

thread_local UncachedOperations* uncached_on_this_thread = nullptr;

#if VIPS_MAJOR_VERSION == 8 && VIPS_MINOR_VERSION < 15

void* copy_input(VipsObject* from, GParamSpec* property, VipsArgumentClass* argument,
                 VipsArgumentInstance* instance, void* to, void*) {
  if ((argument->flags & VIPS_ARGUMENT_INPUT) != 0 && instance->assigned != 0) {
    GValue value = G_VALUE_INIT;
    g_object_get_property(G_OBJECT(from), property->name, g_value_init(&value, property->value_type));
    g_object_set_property(G_OBJECT(to), property->name, &value);
    g_value_unset(&value);
  }
  return nullptr;
}

/// The cache drops an invalid operation when it is asked for an equal one that is not built yet.
void drop_invalid(VipsOperation* operation) {
  if (operation->found_hash == 0 || (vips_operation_get_flags(operation) & VIPS_OPERATION_NOCACHE) != 0)
    return;
  auto* twin = static_cast<VipsOperation*>(g_object_new(G_OBJECT_TYPE(operation), nullptr));
  vips_argument_map(VIPS_OBJECT(operation), copy_input, twin, nullptr);
  // The hash is that of the inputs before the build, which may have changed them.
  twin->hash = operation->hash;
  twin->found_hash = TRUE;
  if (VipsOperation* of_another_thread = vips_cache_operation_lookup(twin)) {
    vips_object_unref_outputs(VIPS_OBJECT(of_another_thread));
    g_object_unref(of_another_thread);
  }
  g_object_unref(twin);
}

#else

/// Later versions withdraw the look-up, so an invalid operation stays until the cache is trimmed.
void drop_invalid(VipsOperation*) {}

#endif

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
  vips_operation_invalidate(operation);
  drop_invalid(operation);
  g_object_unref(operation);
}

}  // namespace bow
