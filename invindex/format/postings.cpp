#include "bow/invindex/format/postings.h"

#include <algorithm>

#include "bow/base/io/bytes.h"

namespace bow {
namespace {

std::vector<WordId> words_of_any(std::span<const Renumbering> sources) {
  std::vector<WordId> all;
  for (const Renumbering& from : sources) {
    std::vector<WordId> both;
    std::ranges::set_union(all, from.source->used_words(), std::back_inserter(both));
    all = std::move(both);
  }
  return all;
}

/// Writes one of the three arrays, which without `values_of` is that of the new ids. Returns where the list
/// of each of `used` starts.
template <class T>
std::vector<uint32_t> write_lists(SectionWriter& out, std::string_view tag,
                                  std::span<const Renumbering> sources, std::span<const WordId> used,
                                  std::span<const T> (ItemSource::*values_of)(ItemList) const) {
  std::vector<uint32_t> starts = {0};
  std::vector<T> kept;
  out.section(tag, [&] {
    for (const WordId word : used) {
      kept.clear();
      for (const Renumbering& from : sources) {
        const auto items = from.source->items_with(word);
        const std::span<const T> values =
            values_of != nullptr ? (from.source->*values_of)(items) : std::span<const T>();
        for (size_t i = 0; i < items.size(); ++i) {
          const LocalId id = from.new_ids[items[i]];
          if (id != Renumbering::kLeftOut) kept.push_back(values_of != nullptr ? values[i] : T{id});
        }
      }
      starts.push_back(starts.back() + static_cast<uint32_t>(kept.size()));
      out.put(bytes_of(kept));
    }
  });
  return starts;
}

}  // namespace

Postings::Postings(const SectionFile& file)
    : file_(file),
      words_(file.section("WORDS")),
      starts_(file.section("STARTS")),
      items_(file.section("IDS")),
      counts_(file.section("COUNTS")),
      signatures_(file.section("SIGNS")),
      dense_(starts_.size == (uint64_t{file.header().words} + 1) * sizeof(uint32_t)) {
  if (!dense_) file.array<uint32_t>("STARTS", words_.size / sizeof(WordId) + 1);
}

Postings::Bounds Postings::bounds(WordId word) const {
  size_t entry = word;
  if (!dense_) {
    const auto words = listed_words();
    const auto found = std::ranges::lower_bound(words, word);
    if (found == words.end() || *found != word) return {};
    entry = static_cast<size_t>(found - words.begin());
  }
  const auto ends = file_.read<uint32_t>(starts_, entry, 2);
  return {ends[0], ends[1] - ends[0]};
}

std::vector<WordId> Postings::used_words() const {
  if (dense_) return words_with_postings(file_.read<uint32_t>(starts_, 0, size_t{file_.header().words} + 1));
  std::vector<WordId> words(listed_words().begin(), listed_words().end());
  if (std::ranges::adjacent_find(words, std::greater_equal()) != words.end() ||
      (!words.empty() && words.back() >= file_.header().words))
    file_.damaged("its words are out of order");
  return words;
}

std::vector<WordId> words_with_postings(std::span<const uint32_t> starts) {
  std::vector<WordId> words;
  for (WordId word = 0; word + 1 < starts.size(); ++word) {
    if (starts[word] != starts[word + 1]) words.push_back(word);
  }
  return words;
}

void write_postings(SectionWriter& out, std::span<const Renumbering> sources, size_t words) {
  const std::vector<WordId> used = words_of_any(sources);

  const std::vector<uint32_t> starts = write_lists<LocalId>(out, "IDS", sources, used, nullptr);
  write_lists<uint16_t>(out, "COUNTS", sources, used, &ItemSource::counts_of);
  write_lists<Signature>(out, "SIGNS", sources, used, &ItemSource::signatures_of);
  // A dense table saves a binary search for each word, and is worth its room once a quarter of it is used.
  if (4 * used.size() < words) {
    out.section("WORDS", [&] { out.put(bytes_of(used)); });
    out.section("STARTS", [&] { out.put(bytes_of(starts)); });
    return;
  }
  std::vector<uint32_t> dense(words + 1);
  for (size_t word = 0, next = 0; word <= words; ++word) {
    dense[word] = starts[next];
    if (next < used.size() && used[next] == word) ++next;
  }
  out.section("STARTS", [&] { out.put(bytes_of(dense)); });
}

}  // namespace bow
