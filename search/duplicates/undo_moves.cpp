#include <algorithm>

#include "bow/base/os/file_status.h"
#include "bow/base/os/move_file.h"
#include "bow/base/support/wording.h"
#include "bow/invindex/update.h"
#include "bow/search/duplicates.h"
#include "bow/search/duplicates/move_journal.h"

namespace bow {
namespace {

/// A folder that was deleted is made again, but not in the place of a drive that is unplugged.
void restore_folder_of(const PlannedMove& move) {
  const fs::path folder = fs::path(move.from).parent_path();
  fs::path nearest = folder;
  while (!fs::exists(nearest)) nearest = nearest.parent_path();
  if (nearest == folder) return;
  if (identity_of(nearest).volume != move.volume)
    throw Error(fmt::format("{} is missing, as if its drive were unplugged", folder.string()),
                "plug it in, or create that folder");
  make_folder(folder);
}

/// Returns whether the file was aside.
bool put_back(const PlannedMove& move, const fs::path& aside) {
  std::error_code ignored;
  for (const fs::path& end : {aside, fs::path(move.from)}) fs::remove(unfinished_move(end), ignored);
  if (!is_taken(aside)) return false;
  if (!is_taken(move.from)) {
    restore_folder_of(move);
    move_file(aside, move.from);
    return true;
  }
  // A move between drives that was killed leaves the file in both places.
  const bool is_back = fs::is_regular_file(fs::symlink_status(move.from)) &&
                       real_path(move.from) != real_path(aside) && have_same_bytes(move.from, aside);
  if (!is_back)
    throw Error(fmt::format("another file has taken its place at {}", move.from),
                "move that away, and undo again");
  fs::remove(aside);
  return true;
}

void remove_empty_folders(const fs::path& folder, const std::string& within) {
  std::error_code error;
  for (fs::path inner = fs::path(within).parent_path();
       !inner.empty() && fs::is_directory(fs::symlink_status(folder / inner, error)) &&
       fs::remove(folder / inner, error);)
    inner = inner.parent_path();
}

}  // namespace

MoveReport undo_moves(const Models& models, const std::string& name, const Monitor& monitor) {
  require_exists(name);
  const fs::path folder = fs::canonical(name);
  if (!MoveJournal::exists(folder)) {
    if (fs::is_empty(folder)) return {};
    throw Error(fmt::format("no duplicates were moved to {}, or they are all back", name),
                worded("name the folder that --move-to was given"));
  }
  MoveJournal journal(folder);
  MoveReport report;
  PathSet indexed;
  for (size_t done = 0; const PlannedMove& move : journal.moves()) {
    monitor.throw_if_cancelled();
    try {
      if (put_back(move, folder / move.to)) {
        ++report.moved;
        report.bytes += status_of(move.from).bytes;
      }
      if (move.is_indexed != 0 && stamp_of(move.from) != 0) indexed.insert(move.from);
    } catch (const Error& error) {
      monitor.skip(folder / move.to, error);
      ++report.skipped;
    }
    monitor.progress("Moving back", ++done, journal.moves().size());
  }
  for (const PlannedMove& move : journal.moves()) remove_empty_folders(folder, move.to);
  // The journal outlasts this, so that a run that is killed here can be repeated.
  if (!indexed.empty() && fs::exists(models.manifest_file()))
    update_index(models, {.photos = {indexed.begin(), indexed.end()}, .adopt_vocabulary = false}, monitor);
  monitor.throw_if_cancelled();
  if (report.skipped == 0) journal.clear();
  return report;
}

}  // namespace bow
