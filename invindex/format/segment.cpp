#include "bow/invindex/format/segment.h"

#include <fmt/format.h>

#include "bow/base/io/bytes.h"
#include "bow/invindex/format/format_1.h"

namespace bow {

static_assert(std::has_unique_object_representations_v<Content> &&
              std::has_unique_object_representations_v<ItemEntry> &&
              std::has_unique_object_representations_v<ItemLocation>);

Segment::Segment(const fs::path& path)
    : file_(std::make_shared<const SectionFile>(path, kSegmentFile)), postings_(*file_) {
  if (size() > kMaxSegmentItems) damaged("it claims too many items");
  if (is_format_1()) {
    files_ = size();
    entries_ = file_->array<format_1::PhotoEntry>("PHOTOS", size());
  } else {
    contents_ = file_->section("CONTENTS");
    files_ = contents_.size / sizeof(Content);
    if (files_ > size()) damaged("it claims more files than items");
    entries_ = file_->array<ItemEntry>("ITEMS", size());
    if (file_->section("WHERE").size > 0) locations_ = file_->array<ItemLocation>("WHERE", size());
  }
  word_counts_ = file_->array<uint32_t>("NWORDS", size());
  appearances_ = file_->array<Appearance>("LOOKS", size());
  layouts_ = file_->section("LAYOUTS");
}

ItemEntry Segment::entry(size_t item) const {
  if (!is_format_1()) return file_->read<ItemEntry>(entries_, item, 1)[0];
  const format_1::PhotoEntry& photo = file_->read<format_1::PhotoEntry>(entries_, item, 1)[0];
  return {photo.layout_offset, photo.layout_size, static_cast<uint32_t>(item), photo.size};
}

Content Segment::content(size_t file) const {
  if (is_format_1())
    return {file_->read<format_1::PhotoEntry>(entries_, file, 1)[0].content, static_cast<uint32_t>(file), 1};
  const Content content = file_->read<Content>(contents_, file, 1)[0];
  if (content.items == 0 || uint64_t{content.first_item} + content.items > size())
    damaged("a file names items that are not there");
  return content;
}

size_t Segment::file_of(size_t item) const {
  const size_t file = entry(item).file;
  if (file >= files_) damaged("an item names a file that is not there");
  return file;
}

ItemLocation Segment::location(size_t item) const {
  return holds_only_photos() ? ItemLocation() : file_->read<ItemLocation>(locations_, item, 1)[0];
}

const Appearance& Segment::appearance(size_t item) const {
  return file_->read<Appearance>(appearances_, item, 1)[0];
}

std::string_view Segment::layout(size_t item) const {
  const ItemEntry at = entry(item);
  return bytes_of(file_->read<char>(layouts_, at.layout_offset, at.layout_size));
}

std::span<const uint32_t> Segment::word_counts() const {
  return file_->read<uint32_t>(word_counts_, 0, size());
}

std::string segment_name(uint64_t id) { return fmt::format("segment-{:016x}.bow", id); }

}  // namespace bow
