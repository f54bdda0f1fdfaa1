#pragma once

#include <vips/vips.h>

namespace bow {

/// While it lives, the libvips operations that this thread builds do not stay in the operation cache.
///
/// The cache belongs to the host program. An operation in it would keep a decoder's memory and a pointer to
/// the caller's bytes, and would push out the host's own. libvips has no switch for one caller, and its
/// loaders cache operations of their own, so each is taken out as soon as the next one has been built.
class UncachedOperations {
 public:
  UncachedOperations();
  UncachedOperations(const UncachedOperations&) = delete;
  UncachedOperations& operator=(const UncachedOperations&) = delete;
  ~UncachedOperations();

 private:
  static gboolean on_built(GSignalInvocationHint*, guint, const GValue* arguments, gpointer owner);
  void evict_last();

  guint signal_ = 0;
  gulong hook_ = 0;
  VipsOperation* last_ = nullptr;  ///< owned; libvips caches it just after it is built
};

}  // namespace bow
