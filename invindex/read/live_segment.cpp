#include "bow/invindex/read/live_segment.h"

#include "bow/invindex/format/damage.h"
#include "bow/invindex/format/format_1.h"

namespace bow {
namespace {

std::shared_ptr<const FileTable> own_file_table(const Segment& segment, const SegmentRef& ref,
                                                std::span<const Root> roots) {
  return segment.is_format_1() ? format_1::file_table(segment.storage(), ref, roots)
                               : stored_file_table(segment.storage(), segment.files());
}

}  // namespace

LiveSegment::LiveSegment(std::shared_ptr<const Segment> segment, std::shared_ptr<const FileTable> table,
                         SegmentRef ref)
    : segment(std::move(segment)),
      table(std::move(table)),
      ref(std::move(ref)),
      live_items(this->segment->size()) {
  const std::vector<LocalId>& files = this->ref.removed;
  if (files.empty()) return;
  if (std::ranges::adjacent_find(files, std::greater_equal()) != files.end() ||
      files.back() >= this->segment->files())
    this->segment->damaged("it lacks a removed file");
  removed.resize(kMaxSegmentItems + 1);
  for (const LocalId file : files) {
    const Content content = this->segment->content(file);
    std::fill_n(removed.begin() + content.first_item, content.items, 1);
  }
  live_items -= static_cast<size_t>(
      std::count(removed.begin(), removed.begin() + static_cast<ptrdiff_t>(live_items), 1));
}

std::vector<FileRow> LiveSegment::rows() const {
  std::vector<FileRow> all;
  all.reserve(segment->files());
  for (size_t file = 0; file < segment->files(); ++file) all.push_back(table->row(file));
  return all;
}

bool LiveSegment::is_intact() const {
  return segment->storage()->map().is_intact() &&
         (table_file() == nullptr || table_file()->map().is_intact());
}

LiveSegment new_live_segment(std::shared_ptr<const Segment> segment) {
  SegmentRef ref{{segment->id(), stamp_of(segment->storage()->map().path())}, {}, {}};
  auto table = own_file_table(*segment, ref, {});
  return {std::move(segment), std::move(table), std::move(ref)};
}

std::shared_ptr<const Segment> open_segment(const Models& models, uint64_t id) {
  require_present(models.segment_file(id));
  auto segment = std::make_shared<const Segment>(models.segment_file(id));
  if (segment->id() != id) segment->damaged("it is another segment");
  return segment;
}

std::shared_ptr<const FileTable> open_file_table(const Models& models, const Segment& segment,
                                                 const SegmentRef& ref, std::span<const Root> roots) {
  if (ref.file_table.id == 0) return own_file_table(segment, ref, roots);
  const fs::path path = models.file_table_file(ref.file_table.id);
  require_present(path);
  auto file = std::make_shared<const SectionFile>(path, kFileTableFile);
  if (file->header().id != ref.file_table.id || file->header().owner != segment.id())
    file->damaged("it is another file table");
  return stored_file_table(std::move(file), segment.files());
}

}  // namespace bow
