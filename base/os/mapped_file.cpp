#include "bow/base/os/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <atomic>
#include <csignal>
#include <mutex>

#include "bow/base/error.h"
#include "bow/base/io/files.h"

namespace bow {

/// What the signal handler knows of one mapping. Ranges are reused and never freed, so it needs no lock.
struct MappedRange {
  std::atomic<char*> start = nullptr;
  std::atomic<size_t> size = 0;  ///< zero while the range is unused
  std::atomic<bool> broken = false;
  MappedRange* next = nullptr;
};

namespace {

std::atomic<MappedRange*> ranges = nullptr;
struct sigaction host_action;

void on_bus_error(int signal, siginfo_t* info, void* context) {
  const auto address = reinterpret_cast<uintptr_t>(info->si_addr);
  const bool is_fault = info->si_code > 0;  // and not sent by kill()
  for (MappedRange* range = ranges; is_fault && range != nullptr; range = range->next) {
    if (address - reinterpret_cast<uintptr_t>(range->start.load()) >= range->size) continue;
    range->broken = true;
    if (::mmap(range->start, range->size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) !=
        MAP_FAILED)
      return;
  }
  // Any other SIGBUS goes where it would have gone without bow.
  if ((host_action.sa_flags & SA_SIGINFO) != 0) return host_action.sa_sigaction(signal, info, context);
  if (host_action.sa_handler != SIG_DFL && host_action.sa_handler != SIG_IGN)
    return host_action.sa_handler(signal);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

MappedRange* watch(char* start, size_t size) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (ranges == nullptr) {
    struct sigaction action {};
    action.sa_sigaction = on_bus_error;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    ::sigaction(SIGBUS, &action, &host_action);
  }
  MappedRange* range = ranges;
  while (range != nullptr && range->size != 0) range = range->next;
  if (range == nullptr) ranges = range = new MappedRange{.next = ranges};
  range->broken = false;
  range->start = start;
  range->size = size;
  return range;
}

}  // namespace

MappedFile::MappedFile(fs::path path) : path_(std::move(path)) {
  const File file(path_, O_RDONLY);
  struct stat status {};
  if (::fstat(file.handle(), &status) != 0)
    throw system_failure("read", path_, {errno, std::generic_category()});
  inode_ = status.st_ino;
  const auto size = static_cast<size_t>(status.st_size);
  if (size == 0) return;
  void* address = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file.handle(), 0);
  if (address == MAP_FAILED) throw system_failure("map", path_, {errno, std::generic_category()});
  bytes_ = {static_cast<const char*>(address), size};
  range_ = watch(static_cast<char*>(address), size);
}

MappedFile::~MappedFile() {
  if (range_ == nullptr) return;
  range_->size = 0;
  ::munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

bool MappedFile::is_intact() const {
  if (range_ == nullptr) return true;
  // Within its last page, a shortened file reads as zeros without any signal.
  struct stat status {};
  if (::stat(path_.c_str(), &status) == 0 && status.st_ino == inode_ &&
      static_cast<size_t>(status.st_size) < bytes_.size())
    range_->broken = true;
  return !range_->broken;
}

void MappedFile::require_intact() const {
  if (!is_intact())
    throw BusyError(path_.string() + " was shortened or taken away while it was in use", "try again");
}

}  // namespace bow
