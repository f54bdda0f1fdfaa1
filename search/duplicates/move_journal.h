#pragma once

#include <optional>
#include <vector>

#include "bow/base/io/files.h"

namespace bow {

struct PlannedMove {
  std::string from;
  std::string to;           ///< within the folder
  uint64_t volume = 0;      ///< of the folder that it came from
  uint32_t is_indexed = 0;  ///< one, unless it is a sidecar
};

/// The moves into one folder. Each run is written down before its first move, so which of its moves were made
/// is told by the disk alone. Only one process has a folder's journal open at a time.
class MoveJournal {
 public:
  /// Whether anything was ever to be moved into that folder.
  static bool exists(const fs::path& folder);

  /// Creates the folder if need be. Throws BusyError if another process has it.
  explicit MoveJournal(const fs::path& folder);

  /// The latest first.
  const std::vector<PlannedMove>& moves() const { return moves_; }
  void add(const std::vector<PlannedMove>& moves);
  /// Deletes the journal, once nothing is left to undo.
  void clear();

 private:
  fs::path folder_;
  std::optional<File> lock_;
  size_t runs_ = 0;
  std::vector<PlannedMove> moves_;
};

}  // namespace bow
