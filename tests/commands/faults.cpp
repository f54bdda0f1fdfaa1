// Faults that no ordinary file system or file gives on demand. Tests load this with LD_PRELOAD, and choose
// one by a variable of the environment.

#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

// It needs FILE and size_t before it.
#include <jpeglib.h>

namespace {

template <class Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

long setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::atol(value) : -1;
}

/// FAULT_KILL_AT=N kills the process before its Nth step that changes or syncs a file.
void count_step() {
  static std::atomic<long> steps = 0;
  if (++steps == setting("FAULT_KILL_AT")) std::raise(SIGKILL);
}

/// FAULT_INODE=N gives that inode number to every folder whose name starts with "subvolume".
template <class Inode>
void share_inode(const char* path, Inode& inode) {
  const char* name = std::strrchr(path, '/');
  if (setting("FAULT_INODE") > 0 && std::strncmp(name != nullptr ? name + 1 : path, "subvolume", 9) == 0)
    inode = setting("FAULT_INODE");
}

}  // namespace

extern "C" {

int fsync(int handle) {
  count_step();
  return original<int(int)>("fsync")(handle);
}

int rename(const char* from, const char* to) {
  count_step();
  return original<int(const char*, const char*)>("rename")(from, to);
}

int renameat2(int from_folder, const char* from, int to_folder, const char* to, unsigned flags) {
  count_step();
  return original<int(int, const char*, int, const char*, unsigned)>("renameat2")(from_folder, from,
                                                                                  to_folder, to, flags);
}

int unlink(const char* path) {
  count_step();
  return original<int(const char*)>("unlink")(path);
}

int remove(const char* path) {
  count_step();
  return original<int(const char*)>("remove")(path);
}

int statx(int folder, const char* path, int flags, unsigned mask, struct statx* status) {
  const int result = original<int(int, const char*, int, unsigned, struct statx*)>("statx")(
      folder, path, flags, mask, status);
  share_inode(path, status->stx_ino);
  return result;
}

/// FAULT_CRASH_WIDTH=N crashes the decoder on every JPEG of that width. FAULT_NAME_DECODED=1 prints a
/// line for each JPEG that is decoded.
boolean jpeg_start_decompress(j_decompress_ptr jpeg) {
  if (setting("FAULT_NAME_DECODED") > 0) std::fputs("decoding\n", stderr);
  if (jpeg->image_width == setting("FAULT_CRASH_WIDTH")) std::raise(SIGSEGV);
  // A library that Python has loaded is not among those that RTLD_NEXT searches.
  Dl_info caller{};
  ::dladdr(__builtin_return_address(0), &caller);
  void* start = ::dlsym(::dlopen(caller.dli_fname, RTLD_LAZY | RTLD_NOLOAD), "jpeg_start_decompress");
  return reinterpret_cast<boolean (*)(j_decompress_ptr)>(start)(jpeg);
}
}
