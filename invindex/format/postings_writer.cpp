#include "bow/invindex/format/postings_writer.h"

#include <algorithm>

#include "bow/base/io/bytes.h"

namespace bow {
namespace {

/// Joins the Postings, or the Counts, of several sources.
template <class Inverted>
class ListMerger {
 public:
  ListMerger(SectionWriter& out, std::span<const Renumbering> sources,
             const Inverted& (ItemSource::*inverted_of)() const)
      : out_(out), sources_(sources) {
    for (const Renumbering& from : sources) {
      inverted_.push_back(&(from.source->*inverted_of)());
      std::vector<WordId> both;
      std::ranges::set_union(used_, inverted_.back()->lists.used_words(), std::back_inserter(both));
      used_ = std::move(both);
    }
  }

  template <class T>
  void write_column(std::string_view tag, Column<T> Inverted::*column) {
    write_entries<T>(tag, [&](const Inverted& from, ListRange range) {
      return
          [values = (from.*column).read(range.first, range.count)](size_t i, LocalId) { return values[i]; };
    });
  }

  /// `words` is the number of posting lists.
  void write_lists(const std::string& prefix, size_t words) {
    std::vector<uint32_t> starts = write_entries<LocalId>(
        prefix + "IDS", [](const Inverted&, ListRange) { return [](size_t, LocalId id) { return id; }; });
    // A dense table saves a binary search for each word, and is worth its room once a quarter of it is used.
    if (4 * used_.size() < words) {
      out_.section(prefix + "WORDS", [&] { out_.put(bytes_of(used_)); });
    } else {
      std::vector<uint32_t> dense(words + 1);
      for (size_t word = 0, next = 0; word <= words; ++word) {
        dense[word] = starts[next];
        if (next < used_.size() && used_[next] == word) ++next;
      }
      starts = std::move(dense);
    }
    out_.section(prefix + "STARTS", [&] { out_.put(bytes_of(starts)); });
  }

 private:
  /// `reader_of(source, range)` gives a function from an entry's place in the range and its new item to its
  /// value. Returns where the list of each used word starts.
  template <class T, class ReaderOf>
  std::vector<uint32_t> write_entries(std::string_view tag, const ReaderOf& reader_of) {
    std::vector<uint32_t> starts = {0};
    std::vector<T> kept;
    out_.section(tag, [&] {
      for (const WordId word : used_) {
        size_t count = 0;
        for (size_t s = 0; s < sources_.size(); ++s) {
          const ListRange range = inverted_[s]->lists.range(word);
          const auto items = inverted_[s]->lists.items(range);
          const auto value_of = reader_of(*inverted_[s], range);
          kept.resize(std::max(kept.size(), count + items.size()));
          for (size_t i = 0; i < items.size(); ++i) {
            const LocalId id = sources_[s].new_ids[items[i]];
            kept[count] = value_of(i, id);
            count += static_cast<size_t>(id != Renumbering::kLeftOut);
          }
        }
        starts.push_back(starts.back() + static_cast<uint32_t>(count));
        out_.put(bytes_of(std::span(kept).first(count)));
      }
    });
    return starts;
  }

  SectionWriter& out_;
  std::span<const Renumbering> sources_;
  std::vector<const Inverted*> inverted_;
  std::vector<WordId> used_;
};

}  // namespace

void write_postings(SectionWriter& out, std::span<const Renumbering> sources, const Vocabulary& vocabulary) {
  ListMerger<Postings> postings(out, sources, &ItemSource::postings);
  postings.write_lists("P", vocabulary.posting_lists());
  postings.write_column("PSIGNS", &Postings::signatures);
  postings.write_column("PPOINTS", &Postings::keypoints);
  if (vocabulary.method() != Method::kForest) return;
  ListMerger<Counts> counts(out, sources, &ItemSource::counts);
  counts.write_lists("", vocabulary.posting_lists());
  counts.write_column("COUNTS", &Counts::counts);
}

}  // namespace bow
