#pragma once

// Where the files of one segment lie. A segment holds the table that it was written with. After a rename or a
// change of permissions, the manifest names a newer table in a file of its own, and the postings stay as they
// are.

#include <memory>

#include "bow/invindex/format/record.h"
#include "bow/invindex/format/section_file.h"

namespace bow {

constexpr FileKind kFileTableFile{"BOWFILES", 2};

class FileTable {
 public:
  virtual ~FileTable() = default;

  virtual FileRow row(size_t file) const = 0;
  /// The file that holds the table, or null if it has yet to be written.
  virtual const SectionFile* storage() const { return nullptr; }
};

/// The table of `files` rows in a segment, or in a file of its own.
std::shared_ptr<const FileTable> stored_file_table(std::shared_ptr<const SectionFile> file, size_t files);

std::shared_ptr<const FileTable> file_table_of(std::vector<FileRow> rows);

constexpr size_t kFileTableSections = 2;

void write_file_rows(SectionWriter& out, std::span<const FileRow> rows);

}  // namespace bow
