#include <algorithm>

#include "bow/base/os/move_file.h"
#include "bow/base/support/wording.h"
#include "bow/extract/media/media_file.h"
#include "bow/invindex/update.h"
#include "bow/invindex/write/write_lock.h"
#include "bow/search/duplicates.h"
#include "bow/search/duplicates/companions.h"
#include "bow/search/duplicates/move_journal.h"
#include "bow/search/index_state.h"

namespace bow {
namespace {

/// Files that go together or not at all: those with one name but for the extension, and their sidecars.
struct Parcel {
  std::vector<std::pair<const Duplicate*, const DuplicateFile*>> files;  ///< each with its keeper
  std::vector<PlannedMove> moves;                                        ///< the sidecars last
};

void require_own_folder(const Index& index, const std::string& name, const std::string& folder) {
  if (is_under(folder, real_path(index.models().root())))
    throw UsageError(fmt::format("{} lies in the models folder", name), "name a folder of its own");
  const auto is_there = [&](ItemId photo) { return is_taken(snapshot_of(index).path(photo)); };
  for (const std::string& spelling : {folder, known_path(index, name)}) {
    if (std::ranges::any_of(index.photos_at(spelling), is_there))
      throw UsageError(fmt::format("{} holds indexed files", name), "name a folder of its own");
  }
}

std::vector<Parcel> parcels_of(std::span<const DuplicateGroup> groups) {
  std::map<std::string, Parcel> by_stem;
  PathSet leaving;
  PathSet keepers;
  for (const DuplicateGroup& group : groups) keepers.insert(group.keep.path);
  for (const DuplicateGroup& group : groups) {
    for (const Duplicate& file : group.others) {
      if (file.is_movable() && !keepers.contains(file.path) && leaving.insert(file.path).second)
        by_stem[without_extension(file.path)].files.emplace_back(&file, &group.keep);
    }
  }
  Companions companions;
  std::vector<Parcel> parcels;
  for (auto& [stem, parcel] : by_stem) {
    PathSet sidecars;
    for (const auto& [file, keeper] : parcel.files) {
      parcel.moves.push_back({file->path, "", identity_of(fs::path(file->path).parent_path()).volume, 1});
      const bool all_leave =
          std::ranges::all_of(companions.namesakes_of(file->path),
                              [&](const std::string& path) { return leaving.contains(path); });
      for (std::string& sidecar : companions.sidecars_of(file->path, all_leave))
        sidecars.insert(std::move(sidecar));
    }
    for (const std::string& sidecar : sidecars) {
      if (fs::is_regular_file(fs::symlink_status(sidecar)))
        parcel.moves.push_back({sidecar, "", parcel.moves[0].volume, 0});
    }
    parcels.push_back(std::move(parcel));
  }
  return parcels;
}

/// Files keep their paths from the indexed folder. Where an earlier run has taken one, the parcel goes under
/// "again-2", and so on.
void choose_places(std::span<Parcel> parcels, const std::string& root, const fs::path& folder,
                   const MoveJournal& journal) {
  std::map<std::string, std::string> planned;
  for (const PlannedMove& move : journal.moves()) planned.try_emplace(move.to, move.from);
  const auto is_free = [&](const PlannedMove& move) {
    return !is_taken(folder / move.to) && (!planned.contains(move.to) || planned[move.to] == move.from);
  };
  for (Parcel& parcel : parcels) {
    for (int attempt = 1; attempt == 1 || !std::ranges::all_of(parcel.moves, is_free); ++attempt) {
      for (PlannedMove& move : parcel.moves)
        move.to = fs::path(attempt == 1 ? "" : fmt::format("again-{}", attempt)) /
                  fs::path(name_under(move.from, root)).relative_path();
      if (attempt > 1000)
        throw Error(fmt::format("there is no free place in {}", folder.string()), "name another folder");
    }
    for (const PlannedMove& move : parcel.moves) planned[move.to] = move.from;
  }
}

/// Throws an Error with the reason unless the keeper can stand in for the file at this very moment.
void require_dispensable(const Duplicate& file, const DuplicateFile& keeper) {
  try {
    if (MediaFile(keeper.path).checksum() != keeper.checksum) throw Error("it has changed");
  } catch (const Error& error) {
    throw Error(worded("its keeper {} cannot be relied on: {}", keeper.path, error.cause()));
  }
  if (fs::is_symlink(file.path) || device_and_inode(file.path) == device_and_inode(keeper.path))
    throw Error("it is a link, or its keeper is a link to it");
  const bool is_unchanged = file.relation == Relation::kIdentical
                                ? have_same_bytes(file.path, keeper.path)
                                : MediaFile(file.path).checksum() == file.checksum;
  if (!is_unchanged) throw Error("it has changed since it was indexed");
}

void move_parcel(const Parcel& parcel, const fs::path& folder, MoveReport& report, const Monitor& monitor) {
  const std::string* path = &parcel.moves[0].from;
  try {
    for (const auto& [file, keeper] : parcel.files) {
      path = &file->path;
      require_dispensable(*file, *keeper);
    }
    for (const PlannedMove& move : parcel.moves) {
      path = &move.from;
      const uint64_t bytes = status_of(move.from).bytes;
      make_folder((folder / move.to).parent_path());
      move_file(move.from, folder / move.to);
      ++report.moved;
      report.sidecars += static_cast<size_t>(move.is_indexed == 0);
      report.bytes += bytes;
    }
  } catch (const Error& error) {
    monitor.skip(*path, error);
    ++report.skipped;
  }
}

/// Drops every moved file of the journal, including those that an earlier, killed run left in the index.
void drop_from_index(const Index& index, const MoveJournal& journal, const fs::path& folder) {
  Update update{.adopt_vocabulary = false, .rescan = false};
  const Index latest(index.models(), &index);
  for (const PlannedMove& move : journal.moves()) {
    if (!is_taken(move.from) && is_taken(folder / move.to) && latest.find_exact(move.from))
      update.drop_unplugged.push_back(move.from);
  }
  if (!update.drop_unplugged.empty()) update_index(index.models(), update);
}

}  // namespace

MoveReport move_duplicates(const Index& index, std::span<const DuplicateGroup> groups,
                           const std::string& name, const Monitor& monitor) {
  const std::string folder = fs::weakly_canonical(absolute_path(name));
  require_own_folder(index, name, folder);
  std::vector<Parcel> parcels = parcels_of(groups);
  if (parcels.empty() && !MoveJournal::exists(folder)) return {};
  // No build runs meanwhile, and an index that cannot be changed shows before any file has moved.
  std::optional<WriteLock> lock(std::in_place, index.models());
  MoveJournal journal(folder);
  if (!parcels.empty()) choose_places(parcels, common_folder(index), folder, journal);
  std::vector<PlannedMove> moves;
  for (const Parcel& parcel : parcels) moves.insert(moves.end(), parcel.moves.begin(), parcel.moves.end());
  journal.add(moves);

  MoveReport report;
  for (size_t done = 0; done < parcels.size() && !monitor.cancelled(); ++done) {
    move_parcel(parcels[done], folder, report, monitor);
    monitor.progress("Moving", done + 1, parcels.size());
  }
  if (report.sidecars > 0) {
    monitor.notice(
        fmt::format("{} went along; keep {} if they hold ratings, edits or dates that the keepers lack",
                    counted(report.sidecars, "sidecar"), name));
  }
  lock.reset();
  drop_from_index(index, journal, folder);
  monitor.throw_if_cancelled();
  return report;
}

}  // namespace bow
