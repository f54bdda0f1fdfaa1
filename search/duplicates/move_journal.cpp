#include "bow/search/duplicates/move_journal.h"

#include <fcntl.h>
#include <fmt/format.h>

#include "bow/base/io/archive.h"
#include "bow/base/io/envelope.h"
#include "bow/extract/media/folder_listing.h"

namespace bow {

constexpr FileKind kMovesFile{"BOWMOVES", 1};

void describe(auto& fields, PlannedMove& move) { fields(move.from, move.to, move.volume, move.is_indexed); }

namespace {

fs::path run_file(const fs::path& journal, size_t run) { return journal / fmt::format("{}.bow", run); }

}  // namespace

bool MoveJournal::exists(const fs::path& folder) { return fs::is_directory(folder / kSetAsideMarker); }

MoveJournal::MoveJournal(const fs::path& folder) : folder_(folder / kSetAsideMarker) {
  make_folder(folder_);
  if (!lock_.emplace(folder_, O_RDONLY | O_DIRECTORY).try_lock())
    throw BusyError(fmt::format("another process is moving files in {}", folder.string()),
                    "wait until it is done");
  for (; fs::exists(run_file(folder_, runs_)); ++runs_) {
    const fs::path file = run_file(folder_, runs_);
    try {
      const auto run =
          deserialise<std::vector<PlannedMove>>(unseal(kMovesFile, read_file(file), file.string()).payload);
      moves_.insert(moves_.begin(), run.rbegin(), run.rend());
    } catch (const DamageError& error) {
      throw DamageError(fmt::format("{} is damaged: {}", file.string(), error.what()),
                        "move the files back by hand; they have their old names and folders");
    }
  }
}

void MoveJournal::add(const std::vector<PlannedMove>& moves) {
  if (moves.empty()) return;
  write_atomically(run_file(folder_, runs_++), seal(kMovesFile, serialise(moves)));
  moves_.insert(moves_.begin(), moves.rbegin(), moves.rend());
}

void MoveJournal::clear() {
  while (runs_ > 0) fs::remove(run_file(folder_, --runs_));
  fs::remove_all(folder_);
  moves_.clear();
}

}  // namespace bow
