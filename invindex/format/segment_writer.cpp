#include "bow/invindex/format/segment_writer.h"

#include <algorithm>

#include "bow/base/io/bytes.h"
#include "bow/base/support/random.h"
#include "bow/invindex/format/batch.h"
#include "bow/invindex/format/file_table.h"
#include "bow/invindex/format/postings_writer.h"
#include "bow/invindex/format/segment.h"

namespace bow {
namespace {

/// An item of the new segment.
struct SourceItem {
  const ItemSource* source;
  size_t item;    ///< in the source
  uint32_t file;  ///< in the new segment
};

constexpr size_t kItemSections = 9;

void write_items(SectionWriter& out, std::span<const Content> contents, std::span<const SourceItem> items) {
  const auto for_each_item = [&](std::string_view tag, const auto& put) {
    out.section(tag, [&] {
      for (const SourceItem& item : items) put(*item.source, item.item, item.file);
    });
  };
  out.section("CONTENTS", [&] { out.put(bytes_of(contents)); });
  ItemEntry entry{};
  for_each_item("ITEMS", [&](const ItemSource& source, size_t item, uint32_t file) {
    entry = {entry.words_offset + entry.words_size, static_cast<uint32_t>(source.word_list(item).size()),
             file, source.item_size(item)};
    out.put(bytes_of_value(entry));
  });
  const auto is_photo = [](const SourceItem& item) {
    return item.source->location(item.item) == ItemLocation();
  };
  if (!std::ranges::all_of(items, is_photo))
    for_each_item("WHERE", [&](const ItemSource& source, size_t item, uint32_t) {
      out.put(bytes_of_value(source.location(item)));
    });
  for_each_item("NFEATS", [&](const ItemSource& source, size_t item, uint32_t) {
    out.put(bytes_of_value(static_cast<uint16_t>(source.feature_count(item))));
  });
  for_each_item("LOOKS", [&](const ItemSource& source, size_t item, uint32_t) {
    out.put(bytes_of_value(source.appearance(item)));
  });
  for_each_item("BYITEM",
                [&](const ItemSource& source, size_t item, uint32_t) { out.put(source.word_list(item)); });
}

void write_embeddings(SectionWriter& out, std::span<const std::span<const int8_t>> embeddings,
                      uint64_t model) {
  size_t bytes = 0;
  for (const auto embedding : embeddings) bytes = std::max(bytes, embedding.size());
  if (bytes == 0) return;
  const std::string missing(bytes, '\0');
  out.section("EMBMODEL", [&] { out.put(bytes_of_value(model)); });
  out.section("EMBEDS", [&] {
    for (const auto embedding : embeddings)
      out.put(embedding.size() == bytes ? bytes_of(embedding) : missing);
  });
}

}  // namespace

fs::path write_segment(const fs::path& folder, const Vocabulary& vocabulary,
                       std::span<const Selection> selections, uint64_t embedding_model) {
  std::vector<FileRow> rows;
  std::vector<Content> contents;
  std::vector<SourceItem> items;
  std::vector<SpanEntry> spans;
  std::vector<std::span<const int8_t>> embeddings;
  std::vector<Renumbering> renumberings;
  uint64_t postings = 0;
  for (const Selection& from : selections) {
    rows.insert(rows.end(), from.rows.begin(), from.rows.end());
    Renumbering& renumbering = renumberings.emplace_back(Renumbering{from.source});
    for (const LocalId file : from.files) {
      const Content content = from.source->content(file);
      if (items.size() + content.items > kMaxSegmentItems) throw Error("too many items for one segment");
      for (const FrameSpan& span : from.source->timeline(file))
        spans.push_back({static_cast<uint32_t>(contents.size()), span});
      contents.push_back({content.checksum, static_cast<uint32_t>(items.size()), content.items});
      for (size_t item = content.first_item; item < content.first_item + content.items; ++item) {
        renumbering.new_ids[item] = static_cast<LocalId>(items.size());
        items.push_back({from.source, item, static_cast<uint32_t>(contents.size() - 1)});
        const auto added = from.embeddings.find(item);
        embeddings.push_back(added != from.embeddings.end() ? std::span(added->second.values)
                                                            : from.source->embedding(item, embedding_model));
        // A word takes at least a byte of the list, so this bounds the counts too.
        postings += std::max(from.source->feature_count(item), from.source->word_list(item).size());
      }
    }
  }
  if (postings > UINT32_MAX) throw Error("too many postings for one segment");

  const SectionHeader header{random_id(), vocabulary.id(), static_cast<uint32_t>(items.size()),
                             static_cast<uint32_t>(vocabulary.posting_lists()), 0};
  fs::path file = folder / segment_name(header.id);
  SectionWriter out(file, kSegmentFile, header, kFileTableSections + kItemSections + kPostingSections);
  write_file_rows(out, rows);
  write_items(out, contents, items);
  if (!spans.empty()) out.section("SPANS", [&] { out.put(bytes_of(spans)); });
  write_embeddings(out, embeddings, embedding_model);
  write_postings(out, renumberings, vocabulary);
  out.commit();
  return file;
}

fs::path write_segment(const fs::path& folder, const Vocabulary& vocabulary, std::vector<FileRecord> records,
                       uint64_t embedding_model) {
  Selection all{nullptr, {}, {}};
  for (FileRecord& record : records) {
    all.files.push_back(static_cast<LocalId>(all.rows.size()));
    all.rows.push_back(std::move(record.row));
  }
  const Batch batch(std::move(records), vocabulary);
  all.source = &batch;
  return write_segment(folder, vocabulary, {&all, 1}, embedding_model);
}

}  // namespace bow
