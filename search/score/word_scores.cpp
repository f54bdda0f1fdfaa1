#include "bow/search/score/word_scores.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "bow/base/parallel.h"
#include "bow/base/support/buckets.h"
#include "bow/search/score/hits.h"
#include "bow/search/score/votes.h"

namespace bow {
namespace {

// In a large collection only the heaviest terms are looked for: as many as have this many postings, and at
// least this many terms.
constexpr float kPostingBudget = 8e6F;
constexpr float kLeastTerms = 3500;

// The threshold of a vote is set so that an unrelated photo gets one for every kTermsPerChanceVote terms, or
// fewer if all photos together would get more than kVoteBudget.
constexpr float kTermsPerChanceVote = 500;
constexpr float kVoteBudget = 100'000;
/// Unrelated features of one word have a cosine above kCosineOfOnePercent once in a hundred, and half as
/// often for each further kCosinePerHalving.
constexpr float kCosineOfOnePercent = 0.437F;
constexpr float kCosinePerHalving = 0.045F;
constexpr float kLeastCosine = 0.35F;
constexpr float kMostCosine = 0.6F;

/// A vote is worth nothing at this cosine, and one at twice as much.
constexpr float kWorthlessCosine = 0.25F;

/// A score is divided by this power of the photo's number of features, since more of them get more votes by
/// chance.
constexpr float kSizeExponent = 0.35F;

constexpr size_t kTermsPerJob = 1024;
constexpr size_t kPhotosPerJob = 512;

/// How a query is scored. It follows from the live photos alone, not from their division into segments.
struct ScanPlan {
  const QueryTerms& query;
  std::vector<uint32_t> chosen;  ///< of its terms, ascending
  std::vector<float> weights;    ///< of each term that is chosen, with the rarity of its word
  float least_cosine = 0;
  size_t most_hits = 0;
};

size_t live_postings(const Snapshot& snapshot, std::span<const Postings* const> postings, WordId word) {
  size_t count = 0;
  for (size_t i = 0; i < postings.size(); ++i) {
    const std::vector<uint8_t>& removed = snapshot.parts()[i].removed;
    const ListRange range = postings[i]->lists.range(word);
    count += range.count;
    if (removed.empty()) continue;
    for (const LocalId item : postings[i]->lists.items(range)) count -= removed[item];
  }
  return count;
}

float postings_per_photo_and_word(const Vocabulary& vocabulary) {
  return static_cast<float>(vocabulary.extractor().max_features) /
         static_cast<float>(vocabulary.posting_lists());
}

ScanPlan plan_scan(const Snapshot& snapshot, const QueryTerms& query) {
  const std::vector<QueryTerm>& terms = query.terms;
  const auto photos = static_cast<float>(std::max<size_t>(snapshot.size(), 1));
  const float postings_per_photo = postings_per_photo_and_word(snapshot.vocabulary());
  ScanPlan plan{query, terms_to_scan(snapshot, query), std::vector<float>(terms.size())};
  const float votes_per_term =
      std::min(1 / kTermsPerChanceVote, kVoteBudget / photos / static_cast<float>(plan.chosen.size() + 1));
  plan.least_cosine = std::clamp(
      kCosineOfOnePercent - kCosinePerHalving * std::log2(100 * votes_per_term / postings_per_photo),
      kLeastCosine, kMostCosine);

  std::vector<const Postings*> postings(snapshot.parts().size());
  parallel_for(postings.size(), [&](size_t i) { postings[i] = &snapshot.parts()[i].segment->postings(); });
  // This is parallel because, once photos have been removed, counting a word's postings means reading its
  // list.
  parallel_runs(plan.chosen.size(), kTermsPerJob, [&](size_t begin, size_t end) {
    for (const uint32_t i : std::span(plan.chosen).subspan(begin, end - begin)) {
      const auto count = static_cast<float>(live_postings(snapshot, postings, terms[i].word));
      plan.weights[i] = terms[i].weight * std::log(1 + 2 * (photos + 1) / (count + 1));
    }
  });
  return plan;
}

/// Scores the items of one segment.
class SegmentScan {
 public:
  SegmentScan(const Segment& segment, const ScanPlan& plan, std::span<float> scores)
      : segment_(segment), postings_(segment.postings()), plan_(plan), scores_(scores) {}

  void run(size_t first, size_t end) const {
    std::vector<ItemVotes> jobs((plan_.chosen.size() + kTermsPerJob - 1) / kTermsPerJob);
    const size_t most_hits = end - first > 1 ? plan_.most_hits / std::max<size_t>(jobs.size(), 1) : SIZE_MAX;
    std::atomic<bool> complete = true;
    parallel_runs(plan_.chosen.size(), kTermsPerJob, [&](size_t begin, size_t stop) {
      const std::vector<TermList> lists =
          lists_of(std::span(plan_.chosen).subspan(begin, stop - begin), first, end);
      std::vector<Hit> hits;
      if (complete && find_hits(lists, plan_.least_cosine, most_hits, hits)) {
        jobs[begin / kTermsPerJob] = votes_of(hits);
      } else {
        complete = false;
      }
    });
    if (complete) return count(jobs, first, end);
    jobs.clear();
    run(first, std::midpoint(first, end));
    run(std::midpoint(first, end), end);
  }

 private:
  struct ItemVote {
    Vote vote;
    LocalId item;
  };
  using ItemVotes = std::vector<ItemVote>;

  /// The postings of the items from `first` to `end` under each term.
  std::vector<TermList> lists_of(std::span<const uint32_t> terms, size_t first, size_t end) const {
    std::vector<TermList> lists;
    lists.reserve(terms.size());
    for (const uint32_t i : terms) {
      const QueryTerm& term = plan_.query.terms[i];
      ListRange range = postings_.lists.range(term.word);
      if (end - first < segment_.size()) {
        const auto items = postings_.lists.items(range);
        const auto from = std::ranges::lower_bound(items, first);
        range = {range.first + static_cast<uint32_t>(from - items.begin()),
                 static_cast<uint32_t>(std::lower_bound(from, items.end(), end) - from)};
      }
      if (range.count > 0)
        lists.push_back(
            {&term.residual, postings_.signatures.read(range.first, range.count), i, range.first});
    }
    return lists;
  }

  ItemVotes votes_of(std::span<const Hit> hits) const {
    ItemVotes votes(hits.size());
    std::ranges::transform(hits, votes.begin(), [&](const Hit& hit) {
      const float closeness = hit.cosine / kWorthlessCosine - 1;
      return ItemVote{{plan_.query.terms[hit.term].keypoint, postings_.keypoints.read(hit.signature, 1)[0],
                       plan_.weights[hit.term] * closeness * std::sqrt(closeness)},
                      postings_.lists.items({hit.signature, 1})[0]};
    });
    return votes;
  }

  /// An item's votes stay in the order of the terms, so its score does not depend on the other items.
  void count(std::span<const ItemVotes> jobs, size_t first, size_t end) const {
    std::vector<uint32_t> starts(end - first + 2);
    for (const ItemVotes& job : jobs) {
      for (const ItemVote& cast : job) {
        if (cast.item < first || cast.item >= end) segment_.damaged("a list names a photo that is not there");
        ++starts[cast.item - first + 2];
      }
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Vote> votes(starts.back());
    for (const ItemVotes& job : jobs) {
      for (const ItemVote& cast : job) votes[starts[cast.item - first + 1]++] = cast.vote;
    }
    parallel_runs(end - first, kPhotosPerJob, [&](size_t begin, size_t stop) {
      VoteCounter counter{Extent(plan_.query.size)};
      for (size_t i = begin; i < stop; ++i) {
        if (starts[i] == starts[i + 1]) continue;
        const float score = counter.score(std::span(votes).subspan(starts[i], starts[i + 1] - starts[i]),
                                          Extent(segment_.item_size(first + i)));
        scores_[first + i] = score * size_factor(segment_.feature_count(first + i));
      }
    });
  }

  static float size_factor(size_t features) {
    constexpr size_t kStep = 16;
    constexpr float kUsualFeatures = kRetrievalSettings.max_features;
    constexpr float kUsualIdf = 2.5F;
    static const auto factors = [] {
      std::array<float, kMostFeatures / kStep + 1> table{};
      for (size_t i = 0; i < table.size(); ++i)
        table[i] = kScoreOfAVote / kUsualIdf *
                   std::pow(kUsualFeatures / static_cast<float>(i * kStep + 100), kSizeExponent);
      return table;
    }();
    return factors[std::min<size_t>(features, kMostFeatures) / kStep];
  }

  const Segment& segment_;
  const Postings& postings_;
  const ScanPlan& plan_;
  std::span<float> scores_;
};

}  // namespace

std::vector<uint32_t> terms_to_scan(const Snapshot& snapshot, const QueryTerms& query) {
  const float list_length =
      static_cast<float>(snapshot.size() + 1) * postings_per_photo_and_word(snapshot.vocabulary());
  const auto affordable = static_cast<size_t>(std::max(kLeastTerms, kPostingBudget / list_length));
  std::vector<uint32_t> chosen(query.terms.size());
  std::iota(chosen.begin(), chosen.end(), 0);
  if (chosen.size() <= affordable) return chosen;
  chosen = descending_order(chosen.size(), [&](size_t i) { return query.terms[i].weight; });
  chosen.resize(affordable);
  return picked(chosen, order_of(chosen));
}

Scores word_scores(const Snapshot& snapshot, const QueryTerms& query, Shard shard, size_t most_hits) {
  ScanPlan plan = plan_scan(snapshot, query);
  plan.most_hits = most_hits;
  Scores scores(snapshot.id_count());
  parallel_for(snapshot.parts().size(), [&](size_t index) {
    if (index % shard.count != shard.first) return;
    const LiveSegment& part = snapshot.parts()[index];
    SegmentScan(*part.segment, plan, std::span(scores).subspan(part.first)).run(0, part.segment->size());
  });
  return scores;
}

}  // namespace bow
