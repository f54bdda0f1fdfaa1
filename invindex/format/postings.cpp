#include "bow/invindex/format/postings.h"

#include <algorithm>
#include <numeric>

namespace bow {
namespace {

/// Sorts the entries of all items by word. It calls `allocate(entries)` once, and then `place(item's data, i,
/// position)` for each entry.
template <class DataOf, class Allocate, class Place>
ItemLists invert(size_t items, size_t words, const DataOf& data_of, const Allocate& allocate,
                 const Place& place) {
  std::vector<uint32_t> starts(words + 1);
  for (size_t item = 0; item < items; ++item) {
    for (const WordId word : data_of(item).words) ++starts[word];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<LocalId> ids(starts.back());
  allocate(ids.size());
  for (size_t item = items; item-- > 0;) {
    const auto& data = data_of(item);
    for (size_t i = data.words.size(); i-- > 0;) {
      const uint32_t position = --starts[data.words[i]];
      ids[position] = static_cast<LocalId>(item);
      place(data, i, position);
    }
  }
  return {std::move(starts), std::move(ids)};
}

/// The first place in a list with an item that is not below `item`. It reads outwards from `guess`, and so
/// seldom more than one block.
size_t first_not_below(const Column<LocalId>& items, ListRange list, LocalId item, size_t guess) {
  for (size_t reach = 16;; reach *= 4) {
    size_t count = std::min<size_t>(2 * reach, list.count);
    const size_t from = std::min(guess - std::min(guess, reach), list.count - count);
    const std::span<const LocalId> near = items.read(list.first + from, count);
    if ((from > 0 && near.front() >= item) || (from + count < list.count && near.back() < item)) continue;
    // This binary search has no branch to mispredict.
    size_t low = 0;
    for (; count > 1; count -= count / 2)
      low += static_cast<size_t>(near[low + count / 2 - 1] < item) * (count / 2);
    return from + low;
  }
}

}  // namespace

ItemLists::ItemLists(std::vector<uint32_t> starts, std::vector<LocalId> items)
    : starts_(std::move(starts)), items_(std::move(items)), dense_(true) {}

ItemLists::ItemLists(const SectionFile& file, const std::string& prefix)
    : file_(&file),
      words_(file, prefix + "WORDS"),
      starts_(file, prefix + "STARTS"),
      items_(file, prefix + "IDS"),
      dense_(starts_.size() == size_t{file.header().words} + 1) {
  if (!dense_ && words_.size() > 0) file.array<uint32_t>(prefix + "STARTS", words_.size() + 1);
}

ListRange ItemLists::listed_range(WordId word) const {
  const auto words = words_.all();
  const auto found = std::ranges::lower_bound(words, word);
  if (found == words.end() || *found != word) return {};
  const auto ends = starts_.read(static_cast<size_t>(found - words.begin()), 2);
  return {ends[0], ends[1] - ends[0]};
}

std::vector<WordId> ItemLists::used_words() const {
  std::vector<WordId> words(words_.all().begin(), words_.all().end());
  if (dense_) {
    words.clear();
    for (WordId word = 0; word + 1 < starts_.size(); ++word) {
      if (range(word).count > 0) words.push_back(word);
    }
  } else if (std::ranges::adjacent_find(words, std::greater_equal()) != words.end() ||
             (!words.empty() && words.back() >= file_->header().words)) {
    file_->damaged("its words are out of order");
  }
  return words;
}

std::optional<std::vector<uint32_t>> ItemLists::find(LocalId item, size_t items,
                                                     std::span<const WordRun> runs) const {
  // Items are spread about evenly over a list.
  const uint64_t share = (uint64_t{item} << 16) / items;
  const auto guess = [&](ListRange list) { return static_cast<uint32_t>(list.count * share >> 16); };
  std::vector<ListRange> lists(runs.size());
  std::ranges::transform(runs, lists.begin(), [&](const WordRun& run) { return range(run.word); });
  std::vector<uint32_t> places(runs.size());
  for (size_t i = 0; i < runs.size(); ++i) {
    if (const size_t ahead = i + kPrefetchDistance; ahead < runs.size())
      prefetch(lists[ahead].first + guess(lists[ahead]));
    const size_t first = first_not_below(items_, lists[i], item, guess(lists[i]));
    const size_t last = first + std::max(runs[i].postings, 1U) - 1;
    if (last >= lists[i].count || items_.read(lists[i].first + last, 1)[0] != item) return std::nullopt;
    places[i] = lists[i].first + static_cast<uint32_t>(first);
  }
  return places;
}

Postings stored_postings(const SectionFile& file) {
  return {{file, "P"}, {file, "PSIGNS"}, {file, "PPOINTS"}};
}

Counts stored_counts(const SectionFile& file) { return {{file, ""}, {file, "COUNTS"}}; }

Postings invert_features(size_t items, size_t words,
                         const std::function<const LocalFeatures&(size_t)>& features_of) {
  std::vector<Signature> signatures;
  std::vector<PackedKeypoint> keypoints;
  ItemLists lists = invert(
      items, words, features_of,
      [&](size_t entries) {
        signatures.resize(entries);
        keypoints.resize(entries);
      },
      [&](const LocalFeatures& features, size_t i, uint32_t position) {
        signatures[position] = features.signatures[i];
        keypoints[position] = features.keypoints[i];
      });
  return {std::move(lists), Column(std::move(signatures)), Column(std::move(keypoints))};
}

Counts invert_bags(size_t items, size_t words, const std::function<const Bag&(size_t)>& bag_of) {
  std::vector<uint16_t> counts;
  ItemLists lists = invert(
      items, words, bag_of, [&](size_t entries) { counts.resize(entries); },
      [&](const Bag& bag, size_t i, uint32_t position) { counts[position] = bag.counts[i]; });
  return {std::move(lists), Column(std::move(counts))};
}

}  // namespace bow
