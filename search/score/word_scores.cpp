#include "bow/search/score/word_scores.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "bow/base/parallel.h"
#include "bow/base/support/buckets.h"
#include "bow/search/score/hits.h"
#include "bow/search/score/item_scores.h"

namespace bow {
namespace {

// In a large collection only the heaviest terms are looked for: as many as have this many postings, and at
// least this many terms.
constexpr float kPostingBudget = 8e6F;
constexpr float kLeastTerms = 3500;

constexpr size_t kTermsPerJob = 1024;
constexpr size_t kPhotosPerJob = 512;

/// How a query is scored. It follows from the live photos alone, not from their division into segments.
struct ScanPlan {
  const QueryTerms& query;
  std::vector<uint32_t> chosen;  ///< of its terms, ascending
  std::vector<float> rarities;   ///< of the word of each term that is chosen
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

ScanPlan plan_scan(const Snapshot& snapshot, const QueryTerms& query) {
  const std::vector<QueryTerm>& terms = query.terms;
  ScanPlan plan{query, terms_to_scan(snapshot, query), std::vector<float>(terms.size())};
  plan.least_cosine = least_vote_cosine(snapshot.vocabulary(), snapshot.size(), plan.chosen.size());

  std::vector<const Postings*> postings(snapshot.parts().size());
  parallel_for(postings.size(), [&](size_t i) { postings[i] = &snapshot.parts()[i].segment->postings(); });
  // This is parallel because, once photos have been removed, counting a word's postings means reading its
  // list.
  parallel_runs(plan.chosen.size(), kTermsPerJob, [&](size_t begin, size_t end) {
    for (const uint32_t i : std::span(plan.chosen).subspan(begin, end - begin)) {
      plan.rarities[i] = rarity_of(live_postings(snapshot, postings, terms[i].word), snapshot.size());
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
    for (size_t i = 0; i < hits.size(); ++i) {
      if (i + kPrefetchDistance < hits.size()) {
        postings_.keypoints.prefetch(hits[i + kPrefetchDistance].signature);
        postings_.lists.prefetch(hits[i + kPrefetchDistance].signature);
      }
      const Hit& hit = hits[i];
      const QueryTerm& term = plan_.query.terms[hit.term];
      votes[i] = {{term.keypoint, postings_.keypoints.read(hit.signature, 1)[0],
                   vote_weight(term.weight * plan_.rarities[hit.term], hit.cosine)},
                  postings_.lists.items({hit.signature, 1})[0]};
    }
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

Scores word_scores_of(const Snapshot& snapshot, const QueryTerms& query, std::span<const ItemId> items) {
  const ScanPlan plan = plan_scan(snapshot, query);
  QueryTerms chosen = query;
  chosen.terms = picked(query.terms, plan.chosen);
  const ItemScorer score(snapshot, chosen, picked(plan.rarities, plan.chosen), plan.least_cosine);
  Scores scores(snapshot.id_count(), NAN);
  parallel_for(items.size(), [&](size_t i) { scores[items[i]] = score(items[i]); });
  return scores;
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
