#include "bow/invindex/write/crash_journal.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <climits>

#include "bow/base/io/bytes.h"
#include "bow/base/os/child_process.h"
#include "bow/base/os/file_status.h"
#include "bow/base/support/random.h"
#include "bow/extract/features.h"
#include "bow/extract/media/pictures.h"

namespace bow {
namespace {

// Both kinds of file hold paths that end in NUL, one in each slot.
constexpr std::string_view kReadingPrefix = "reading-";
constexpr std::string_view kCrashedPrefix = "crashed-";
constexpr size_t kSlotBytes = PATH_MAX;

constexpr std::chrono::seconds kLongestTrialDecode(30);

/// The paths in a journal, or nothing if a running process has locked it.
std::optional<PathSet> paths_left_in(const fs::path& journal) {
  try {
    const File file(journal, O_RDWR);
    if (!file.try_lock()) return std::nullopt;
    std::string bytes;
    file.read_up_to(bytes, file.size());
    PathSet paths;
    for (size_t at = 0; at < bytes.size(); at += kSlotBytes) paths.insert(bytes.c_str() + at);
    return paths;
  } catch (const Error&) {
    return std::nullopt;  // another process has dealt with it
  }
}

/// It starts no thread, since it runs in a child process.
void decode_all(const std::string& path) {
  const MediaFile file(path);
  const SideChooser side = any_picture_at(static_cast<int>(ExtractorSettings().max_side));
  if (file.kind() == Kind::kVideo) {
    for (const auto video = open_frames(file, 1); video->skim();) video->sketch({8, 8});
    return;
  }
  const auto pictures = open_pictures(file);
  for (uint32_t page = 1; page <= std::max(pictures->pages(), 1U); ++page)
    pictures->read(pictures->resolve({page}), side);
}

bool crashes_its_decoder(const std::string& path) {
  return stamp_of(path) != 0 && crashes([&] { decode_all(path); }, kLongestTrialDecode);
}

}  // namespace

CrashJournal::CrashJournal(const Models& models, const PathSet& to_read)
    : folder_(models.root()), path_(folder_ / fmt::format("{}{:016x}", kReadingPrefix, random_id())) {
  std::error_code error;
  const std::vector<fs::path> files(fs::directory_iterator(folder_, error), {});
  for (const fs::path& file : files) {
    const bool has_crashed = file.filename().native().starts_with(kCrashedPrefix);
    if (!has_crashed && !file.filename().native().starts_with(kReadingPrefix)) continue;
    const std::optional<PathSet> paths = paths_left_in(file);
    if (!paths) continue;
    bool is_needed = false;
    for (const std::string& path : *paths) {
      const bool can_wait = has_crashed && !to_read.contains(path) && stamp_of(path) != 0;
      if (!can_wait && !crashing_.contains(path) && !crashes_its_decoder(path)) continue;
      crashing_.insert(path);
      is_needed = has_crashed;
      if (!has_crashed)
        write_atomically(folder_ / fmt::format("{}{:016x}", kCrashedPrefix, checksum(path)), path + '\0');
    }
    if (!is_needed) fs::remove(file, error);
  }
}

CrashJournal::~CrashJournal() {
  if (file_) ::unlink(path_.c_str());
  if (made_folder_) ::rmdir(folder_.c_str());  // only if the work has left it empty
}

void CrashJournal::note(const std::string& path) const {
  const std::lock_guard lock(mutex_);
  try {
    if (!file_) {
      std::error_code error;
      made_folder_ |= fs::create_directory(folder_, error);
      file_.emplace(path_, O_RDWR | O_CREAT).lock();
    }
    const size_t slot = slots_.try_emplace(std::this_thread::get_id(), slots_.size()).first->second;
    file_->write_at(slot * kSlotBytes, path + '\0');
  } catch (const Error&) {
    // A disk that is full or read-only is reported by the work itself, if that has anything to write.
  }
}

Monitor CrashJournal::guarding(Monitor monitor) const {
  monitor.reading = [this, inner = monitor.reading](const std::string& path) {
    if (crashing_.contains(path))
      throw UnreadablePhoto("it crashes its decoder", "save it again with another program");
    note(path);
    inner(path);
  };
  return monitor;
}

}  // namespace bow
