#include "bow/invindex/format/file_table.h"

#include "bow/base/io/bytes.h"

namespace bow {
namespace {

struct FileEntry {
  uint64_t stamp;
  uint64_t bytes;
  uint64_t path_offset;
  uint32_t path_size;
  RootId root;
};
static_assert(std::has_unique_object_representations_v<FileEntry>);

class StoredTable final : public FileTable {
 public:
  StoredTable(std::shared_ptr<const SectionFile> file, size_t files)
      : file_(std::move(file)),
        entries_(file_->array<FileEntry>("FILES", files)),
        paths_(file_->section("PATHS")) {}

  FileRow row(size_t file) const override {
    const FileEntry entry = file_->read<FileEntry>(entries_, file, 1)[0];
    return {entry.root, std::string(bytes_of(file_->read<char>(paths_, entry.path_offset, entry.path_size))),
            entry.stamp, entry.bytes};
  }
  const SectionFile* storage() const override { return file_.get(); }

 private:
  std::shared_ptr<const SectionFile> file_;
  Section entries_;
  Section paths_;
};

class TableInMemory final : public FileTable {
 public:
  explicit TableInMemory(std::vector<FileRow> rows) : rows_(std::move(rows)) {}

  FileRow row(size_t file) const override { return rows_.at(file); }

 private:
  std::vector<FileRow> rows_;
};

}  // namespace

std::shared_ptr<const FileTable> stored_file_table(std::shared_ptr<const SectionFile> file, size_t files) {
  return std::make_shared<StoredTable>(std::move(file), files);
}

std::shared_ptr<const FileTable> file_table_of(std::vector<FileRow> rows) {
  return std::make_shared<TableInMemory>(std::move(rows));
}

void write_file_rows(SectionWriter& out, std::span<const FileRow> rows) {
  out.section("FILES", [&] {
    uint64_t offset = 0;
    for (const FileRow& row : rows) {
      out.put(bytes_of_value(
          FileEntry{row.stamp, row.bytes, offset, static_cast<uint32_t>(row.path.size()), row.root}));
      offset += row.path.size();
    }
  });
  out.section("PATHS", [&] {
    for (const FileRow& row : rows) out.put(row.path);
  });
}

}  // namespace bow
