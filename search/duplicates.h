#pragma once

// Finding the duplicates in a collection, and moving them aside without losing anything.

#include "bow/search/index.h"

namespace bow {

/// What a file is to the keeper of its group.
enum class Relation {
  kIdentical,  ///< the same bytes
  kCopy,       ///< the same whole picture with nothing added: resized, recompressed, converted or turned by
               ///< quarters
  kCrop,       ///< a part of it
  kEdit,       ///< the same exposure, changed: mirrored, recoloured, retouched, captioned or framed
};
constexpr std::array<std::string_view, 4> kRelationNames = {"identical", "copy", "crop", "edit"};

constexpr std::string_view name_of(Relation relation) {
  return kRelationNames[static_cast<size_t>(relation)];
}

struct DuplicateFile {
  std::string path;
  Size size;  ///< as a viewer shows it
  uint64_t bytes = 0;
  uint64_t checksum = 0;
};

struct Duplicate : DuplicateFile {
  /// Whether move_duplicates takes it.
  bool is_movable() const { return relation <= Relation::kCopy && spared.empty(); }

  Relation relation = Relation::kIdentical;
  std::string spared = {};            ///< why an identical file or a copy stays where it is, if it does
  std::vector<Point> in_keeper = {};  ///< the corners of a crop or an edit, in the keeper
  std::vector<Rect> changes = {};     ///< the places where an edit shows something else
};

struct DuplicateGroup {
  DuplicateFile keep;
  std::vector<Duplicate> others;  ///< by relation, and then by path
};

/// A file with a label of this key takes no part.
constexpr std::string_view kNotADuplicate = "not-a-duplicate";

/// A file with a label of this key is kept, as by DuplicatesOptions::keep.
constexpr std::string_view kChosenKeeper = "keep-this-copy";

struct DuplicatesOptions {
  std::vector<std::string> under = {};    ///< if there are any, only the files in these folders take part
  std::vector<std::string> protect = {};  ///< folders whose files are preferred as keepers, and never moved
  std::vector<std::string> keep = {};     ///< files that take the place of the keeper that they are a copy of
  /// If there are any, only these files and those with their bytes take part, and only these are moved.
  std::vector<std::string> files = {};
};

BOW_API Options options_of(DuplicatesOptions& options);

/// The groups, by the paths of their keepers. No file is in two, and each relation was found between that
/// file and the keeper itself. Files that are out of reach, or have changed since they were indexed, take no
/// part.
BOW_API std::vector<DuplicateGroup> find_duplicates(const Index& index, const DuplicatesOptions& options = {},
                                                    const Monitor& monitor = {});

/// The bytes of the files that move_duplicates would take.
BOW_API uint64_t movable_bytes(std::span<const DuplicateGroup> groups);

struct MoveReport {
  size_t moved = 0;  ///< files, sidecars included
  uint64_t bytes = 0;
  size_t skipped = 0;   ///< the monitor is told why
  size_t sidecars = 0;  ///< among the files that were moved aside
};

/// Moves the movable files and their sidecars into `folder`, and drops them from the index. It deletes
/// nothing and overwrites nothing. Just before each move it checks the bytes of the file and of its keeper.
BOW_API MoveReport move_duplicates(const Index& index, std::span<const DuplicateGroup> groups,
                                   const std::string& folder, const Monitor& monitor = {});

/// Puts back all that was moved into `folder`, even by a run that was killed, and indexes it again if
/// `models` has an index. A file whose place has been taken stays, and a later call tries it again.
BOW_API MoveReport undo_moves(const Models& models, const std::string& folder, const Monitor& monitor = {});

/// A self-contained page that shows the first groups, and where their files differ. Paths start at the
/// indexed `folders`.
BOW_API std::string duplicates_page(std::span<const DuplicateGroup> groups,
                                    std::span<const std::string> folders = {});

/// For example "3.1 MB".
BOW_API std::string readable_bytes(uint64_t bytes);

}  // namespace bow
