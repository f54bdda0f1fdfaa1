#include "bow/invindex/format/segment.h"

#include <fmt/format.h>

#include <numeric>
#include <tuple>
#include <utility>

#include "bow/base/io/bytes.h"
#include "bow/invindex/format/format_1.h"
#include "bow/invindex/models.h"

namespace bow {

static_assert(std::has_unique_object_representations_v<Content> &&
              std::has_unique_object_representations_v<ItemEntry> &&
              std::has_unique_object_representations_v<SpanEntry> &&
              std::has_unique_object_representations_v<ItemLocation>);

Segment::Segment(const fs::path& path)
    : file_(std::make_shared<const SectionFile>(path, kSegmentFile)),
      postings_(stored_postings(*file_)),
      counts_(stored_counts(*file_)) {
  if (size() > kMaxSegmentItems) damaged("it claims too many items");
  if (is_format_1()) {
    files_ = size();
    entries_ = file_->array<format_1::PhotoEntry>("PHOTOS", size());
    word_lists_ = file_->section("LAYOUTS");
  } else {
    contents_ = file_->section("CONTENTS");
    files_ = contents_.size / sizeof(Content);
    if (files_ > size()) damaged("it claims more files than items");
    entries_ = file_->array<ItemEntry>("ITEMS", size());
    if (file_->section("WHERE").size > 0) locations_ = file_->array<ItemLocation>("WHERE", size());
    spans_ = file_->section("SPANS");
    feature_counts_ = file_->array<uint16_t>("NFEATS", size());
    word_lists_ = file_->section("BYITEM");
  }
  appearances_ = file_->array<Appearance>("LOOKS", size());
  embedding_model_ = file_->section("EMBMODEL");
  embeddings_ = file_->section("EMBEDS");
  if (embeddings_.size > size() * kMostEmbeddingBytes ||
      embeddings_.size % std::max<size_t>(1, size() * kEmbeddingStep) != 0)
    damaged("its embeddings have the wrong size");
}

template <class Parse>
auto Segment::parsing(const Parse& parse) const {
  try {
    return parse();
  } catch (const DamagedIndex&) {
    throw;
  } catch (const DamageError& error) {
    damaged(error.what());
  }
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

std::vector<FrameSpan> Segment::timeline(size_t file) const {
  const size_t count = spans_.size / sizeof(SpanEntry);
  const auto entry = [&](size_t i) { return file_->read<SpanEntry>(spans_, i, 1)[0]; };
  size_t at = 0;
  for (size_t end = count; at < end;) {
    const size_t middle = std::midpoint(at, end);
    std::tie(at, end) = entry(middle).file < file ? std::pair(middle + 1, end) : std::pair(at, middle);
  }
  std::vector<FrameSpan> spans;
  for (const size_t frames = content(file).items; at < count && entry(at).file == file; ++at) {
    spans.push_back(entry(at).span);
    if (spans.back().frame >= frames) damaged("a video names a frame that is not there");
  }
  return spans;
}

size_t Segment::file_of(size_t item) const {
  const size_t file = entry(item).file;
  if (file >= files_) damaged("an item names a file that is not there");
  return file;
}

ItemLocation Segment::location(size_t item) const {
  if (holds_only_photos()) return {};
  const ItemLocation location = file_->read<ItemLocation>(locations_, item, 1)[0];
  if (static_cast<size_t>(location.kind) >= kKindNames.size()) damaged("an item is of no known kind");
  return location;
}

const Appearance& Segment::appearance(size_t item) const {
  return file_->read<Appearance>(appearances_, item, 1)[0];
}

uint64_t Segment::embedding_model() const {
  return embeddings_.size == 0 ? 0 : file_->read<uint64_t>(embedding_model_, 0, 1)[0];
}

std::span<const int8_t> Segment::embeddings(size_t begin, size_t end, uint64_t model) const {
  if (model == 0 || model != embedding_model()) return {};
  const size_t bytes = embeddings_.size / size();
  return file_->read<int8_t>(embeddings_, begin * bytes, (end - begin) * bytes);
}

std::span<const int8_t> Segment::embedding(size_t item, uint64_t model) const {
  const std::span<const int8_t> values = embeddings(item, item + 1, model);
  return std::ranges::any_of(values, [](int8_t value) { return value != 0; }) ? values : values.first(0);
}

std::string_view Segment::stored_words(size_t item) const {
  const ItemEntry at = entry(item);
  return bytes_of(file_->read<char>(word_lists_, at.words_offset, at.words_size));
}

std::string_view Segment::word_list(size_t item) const {
  if (!is_format_1()) return stored_words(item);
  return parsing([&] { return format_1::Layout(stored_words(item)).word_list; });
}

size_t Segment::feature_count(size_t item) const {
  if (!is_format_1()) return file_->read<uint16_t>(feature_counts_, item, 1)[0];
  return parsing([&] { return format_1::Layout(stored_words(item)).count; });
}

const Postings& Segment::postings() const {
  if (!is_format_1()) return postings_;
  return inverted_layouts_.get([&] {
    // Both passes of the inversion must see the same words, even if the file is cut short between them.
    std::vector<LocalFeatures> all(size());
    for (size_t item = 0; item < size(); ++item) all[item] = features(item);
    return invert_features(size(), posting_lists(),
                           [&](size_t item) -> const LocalFeatures& { return all[item]; });
  });
}

std::vector<uint32_t> Segment::find(const ItemLists& lists, size_t item,
                                    std::span<const WordRun> runs) const {
  std::optional<std::vector<uint32_t>> places = lists.find(static_cast<LocalId>(item), size(), runs);
  if (!places) damaged("an item is missing from the list of its word");
  return std::move(*places);
}

LocalFeatures Segment::features(size_t item, std::span<const uint8_t> wanted) const {
  if (is_format_1())
    return parsing([&] { return format_1::Layout(stored_words(item)).features(posting_lists(), wanted); });
  std::vector<WordRun> runs = parsing([&] { return unpack_words(word_list(item), posting_lists()); });
  size_t kept = 0;
  size_t count = 0;
  for (const WordRun run : runs) {
    const uint32_t postings =
        wanted.empty() ? run.postings : run.postings * static_cast<uint32_t>(wanted[run.word] != 0);
    runs[kept] = run;
    kept += static_cast<size_t>(postings > 0);
    count += postings;
  }
  runs.resize(kept);
  const std::vector<uint32_t> places = find(postings_.lists, item, runs);
  // With all places known beforehand, the reads from memory overlap.
  LocalFeatures features{std::vector<WordId>(count), std::vector<Signature>(count),
                         std::vector<PackedKeypoint>(count)};
  std::vector<uint32_t> postings(count);
  for (size_t r = 0, at = 0; r < runs.size(); ++r) {
    for (uint32_t i = 0; i < runs[r].postings; ++i, ++at) {
      features.words[at] = runs[r].word;
      postings[at] = places[r] + i;
    }
  }
  for (size_t i = 0; i < count; ++i) {
    if (i + kPrefetchDistance < count) {
      postings_.signatures.prefetch(postings[i + kPrefetchDistance]);
      postings_.keypoints.prefetch(postings[i + kPrefetchDistance]);
    }
    features.signatures[i] = postings_.signatures.read(postings[i], 1)[0];
    features.keypoints[i] = postings_.keypoints.read(postings[i], 1)[0];
  }
  return features;
}

Bag Segment::bag(size_t item, size_t words) const {
  std::vector<WordRun> runs = parsing([&] { return unpack_words(word_list(item), posting_lists()); });
  std::erase_if(runs, [&](const WordRun& run) { return run.word >= words; });
  Bag bag;
  for (WordRun& run : runs) {
    bag.words.push_back(run.word);
    bag.counts.push_back(static_cast<uint16_t>(std::exchange(run.postings, 1)));
  }
  if (counts_.lists.empty()) return bag;
  const std::vector<uint32_t> places = find(counts_.lists, item, runs);
  for (size_t i = 0; i < places.size(); ++i) bag.counts[i] = counts_.counts.read(places[i], 1)[0];
  return bag;
}

std::string segment_name(uint64_t id) { return fmt::format("segment-{:016x}.bow", id); }

}  // namespace bow
