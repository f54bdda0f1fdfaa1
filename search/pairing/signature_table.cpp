#include "bow/search/pairing/signature_table.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "bow/base/os/huge_pages.h"
#include "bow/base/parallel.h"
#include "bow/base/support/buckets.h"
#include "bow/search/score/hits.h"
#include "bow/search/score/prepared_query.h"
#include "bow/search/score/votes.h"
#include "bow/vocab/reconstruct.h"

namespace bow {
namespace {

/// A feature takes 20 bytes.
constexpr size_t kMostTableFeatures = 70'000'000;
constexpr size_t kWordsPerJob = 256;

/// The threshold of a vote rises until a window holds no more than this many by chance.
constexpr float kChanceVotesPerWindow = 5;
/// A feature with more hits than twice this is in a clump of copies. It votes for this many of the closest,
/// and for as many spread over the rest, which keeps the clump tied to other views.
constexpr ptrdiff_t kClosestHits = 12;
constexpr size_t kWindowInAClump = 192;

/// In a larger collection, a photo with only one vote is ignored, since chance gives many photos one.
constexpr size_t kMostPhotosForLoneVotes = 5000;

constexpr size_t kFlippedWords = 2;

/// The first dimensions have the widest spread, so their signs are the most stable and sort first.
uint64_t sort_key(Signature signature) { return __builtin_bswap64(signature); }

/// `hits` are grouped by term.
void thin_clumps(std::vector<Hit>& hits) {
  auto kept = hits.begin();
  for (auto first = hits.begin(), end = first; first != hits.end(); first = end) {
    end = std::find_if(first, hits.end(), [&](const Hit& hit) { return hit.term != first->term; });
    if (end - first > 2 * kClosestHits) {
      std::nth_element(first, first + kClosestHits, end,
                       [](const Hit& a, const Hit& b) { return a.cosine > b.cosine; });
      for (ptrdiff_t i = 0; i < kClosestHits; ++i)
        first[kClosestHits + i] = first[kClosestHits + i * (end - first - kClosestHits) / kClosestHits];
    }
    for (auto hit = first; hit != first + std::min(end - first, 2 * kClosestHits); ++hit) *kept++ = *hit;
  }
  hits.erase(kept, hits.end());
}

/// Calls `visit(item, keypoint, posting)` for each posting of a word.
template <class Visit>
void visit_list(const LiveSegment& part, WordId word, const Visit& visit) {
  const Postings& postings = part.segment->postings();
  const ListRange range = postings.lists.range(word);
  const auto items = postings.lists.items(range);
  const auto keypoints = postings.keypoints.read(range.first, range.count);
  for (uint32_t i = 0; i < range.count; ++i) {
    if (items[i] >= part.segment->size()) part.segment->damaged("a list names a photo that is not there");
    visit(items[i], keypoints[i], range.first + i);
  }
}

}  // namespace

void sort_scored(std::span<Scored> scored) {
  std::ranges::sort(scored, [](const Scored& a, const Scored& b) {
    return std::tie(b.score, a.member) < std::tie(a.score, b.member);
  });
}

void for_each_member(size_t members, std::string_view stage, const Monitor& monitor,
                     const std::function<void(MemberId)>& work) {
  const auto job = [&](size_t i) -> Finish {
    work(static_cast<MemberId>(i));
    return [&, i] { monitor.progress(stage, i + 1, members); };
  };
  parallel_ordered(members, job, monitor.cancelled);
  monitor.throw_if_cancelled();
}

SignatureTable::SignatureTable(const Snapshot& snapshot, std::span<const ItemId> members, Effort effort,
                               const Monitor& monitor)
    : snapshot_(snapshot),
      members_(members),
      window_(effort.window),
      flipped_features_(effort.flipped_features),
      items_(snapshot.id_count()) {
  for (const ItemId item : members) {
    items_[item].member = static_cast<MemberId>(photos_.size());
    photos_.push_back({Extent(snapshot.item_size(item)), size_factor(snapshot.feature_count(item))});
  }
  choose_scales(std::min(effort.features, kMostTableFeatures / std::max<size_t>(members.size(), 1)));
  fill(monitor);
  list_places();

  // A feature lies in a long list more often than in a short one.
  double compared = 0;
  size_t whole = 0;
  for (size_t word = 0; word < rarities_.size(); ++word) {
    const size_t length = list_starts_[word + 1] - list_starts_[word];
    compared +=
        static_cast<double>(length * std::min(length, window_)) / static_cast<double>(signatures_.size() + 1);
    whole += length <= window_ ? length : 0;
  }
  is_exhaustive_ &= 10 * whole >= 9 * signatures_.size();
  const Vocabulary& vocabulary = snapshot.vocabulary();
  least_cosine_ = std::max(least_vote_cosine(vocabulary, members.size(), vocabulary.extractor().max_features),
                           cosine_of_chance(kChanceVotesPerWindow / static_cast<float>(compared + 1)));
}

void SignatureTable::choose_scales(size_t features) {
  constexpr int kSteps = 64;
  const size_t words = snapshot_.vocabulary().posting_lists();
  std::vector<std::atomic<uint32_t>> postings(words);
  std::vector<std::atomic<uint32_t>> kept(words);
  std::atomic<bool> holds_all = true;
  parallel_for(snapshot_.parts().size(), [&](size_t number) {
    const LiveSegment& part = snapshot_.parts()[number];
    const std::span items = std::span(items_).subspan(part.first, part.segment->size());
    const std::vector<WordId> used = part.segment->postings().lists.used_words();
    std::vector<std::array<uint16_t, kSteps>> counts(items.size());
    for (const WordId word : used)
      visit_list(part, word,
                 [&](LocalId item, PackedKeypoint point, uint32_t) { ++counts[item][point.scale_step()]; });
    for (size_t item = 0; item < items.size(); ++item) {
      if (items[item].member == UINT32_MAX) continue;
      int step = kSteps;
      for (size_t count = 0; step > 0 && count + counts[item][step - 1] <= features;)
        count += counts[item][--step];
      items[item].finest_scale = step;
      if (step > 0) holds_all = false;
    }
    for (const WordId word : used) {
      uint32_t all = 0;
      uint32_t coarse = 0;
      visit_list(part, word, [&](LocalId item, PackedKeypoint point, uint32_t) {
        all += static_cast<uint32_t>(items[item].member != UINT32_MAX);
        coarse += static_cast<uint32_t>(point.scale_step() >= items[item].finest_scale);
      });
      postings[word] += all;
      kept[word] += coarse;
    }
  });
  is_exhaustive_ = holds_all;
  list_starts_ = {0};
  for (size_t word = 0; word < words; ++word) {
    rarities_.push_back(rarity_of(postings[word], members_.size()));
    list_starts_.push_back(list_starts_.back() + kept[word]);
  }
}

void SignatureTable::fill(const Monitor& monitor) {
  reserve_on_huge_pages(signatures_, list_starts_.back());
  reserve_on_huge_pages(owners_, list_starts_.back());
  signatures_.resize(list_starts_.back());
  owners_.resize(list_starts_.back());
  std::vector<uint32_t> ends = list_starts_;
  // One segment is read at a time, so each is read from the disk only once.
  for (size_t done = 0; const LiveSegment& part : snapshot_.parts()) {
    monitor.throw_if_cancelled();
    const Postings& postings = part.segment->postings();
    const std::vector<WordId> used = postings.lists.used_words();
    parallel_runs(used.size(), kWordsPerJob, [&](size_t begin, size_t end) {
      for (const WordId word : std::span(used).subspan(begin, end - begin)) {
        visit_list(part, word, [&](LocalId local, PackedKeypoint point, uint32_t posting) {
          const Item item = items_[part.first + local];
          if (point.scale_step() < item.finest_scale || ends[word] == list_starts_[word + 1]) return;
          signatures_[ends[word]] = postings.signatures.read(posting, 1)[0];
          owners_[ends[word]++] = {item.member, point};
        });
      }
    });
    monitor.progress("Reading features", ++done, snapshot_.parts().size());
  }
  snapshot_.require_intact();
  parallel_runs(rarities_.size(), kWordsPerJob, [&](size_t begin, size_t end) {
    std::vector<std::pair<uint64_t, uint64_t>> list;
    for (size_t word = begin; word < end; ++word) {
      list.clear();
      for (size_t at = list_starts_[word]; at < list_starts_[word + 1]; ++at)
        list.emplace_back(sort_key(signatures_[at]),
                          uint64_t{owners_[at].member} << 32 | owners_[at].keypoint.bits);
      std::ranges::sort(list);
      for (size_t at = list_starts_[word]; const auto& [key, owner] : list) {
        signatures_[at] = sort_key(key);  // it is its own inverse
        owners_[at++] = {static_cast<MemberId>(owner >> 32), {static_cast<uint32_t>(owner)}};
      }
    }
  });
}

void SignatureTable::list_places() {
  Buckets by_member(owners_.size(), members_.size(), [&](size_t at) { return owners_[at].member; });
  place_starts_ = std::move(by_member.starts);
  places_ = std::move(by_member.members);
}

QueryTerms SignatureTable::terms_of_member(MemberId member) const {
  LocalFeatures features;
  auto list = list_starts_.begin();
  for (size_t i = place_starts_[member]; i < place_starts_[member + 1]; ++i) {
    features.signatures.push_back(signatures_[places_[i]]);
    features.keypoints.push_back(owners_[places_[i]].keypoint);
  }
  for (size_t i = place_starts_[member]; i < place_starts_[member + 1]; ++i) {
    // The next list is seldom far.
    ptrdiff_t reach = 64;
    while (reach < list_starts_.end() - list && list[reach] <= places_[i]) reach *= 2;
    list = std::upper_bound(list, list + std::min(reach, list_starts_.end() - list), places_[i]) - 1;
    features.words.push_back(static_cast<WordId>(list - list_starts_.begin()));
  }
  return terms_of(features, snapshot_.item_size(members_[member]), snapshot_.vocabulary());
}

std::vector<Hit> SignatureTable::hits_of(std::span<const QueryTerm> terms, size_t window) const {
  std::vector<TermList> lists;
  for (const QueryTerm& term : terms) {
    const size_t first = list_starts_[term.word];
    const size_t end = list_starts_[term.word + 1];
    size_t from = first;
    if (end - first > window) {
      size_t low = first;
      for (size_t count = end - first; count > window / 4; count -= count / 2)
        low += sort_key(signatures_[low + count / 2]) < sort_key(term.residual.signs) ? count / 2 : 0;
      from = std::clamp(low + window / 8, first + window / 2, end - window / 2) - window / 2;
    }
    lists.push_back({&term.residual, std::span(signatures_).subspan(from, std::min(window, end - from)),
                     static_cast<uint32_t>(lists.size()), static_cast<uint32_t>(from)});
  }
  std::vector<Hit> hits;
  find_hits(lists, least_cosine_, SIZE_MAX, hits);
  return hits;
}

std::vector<Scored> SignatureTable::scan(const QueryTerms& query, MemberId own) const {
  // A few terms tell whether the photo lies in a large clump, where a wide window would find nothing new.
  const std::span first_terms =
      std::span(query.terms).first(window_ > kWindowInAClump ? std::min<size_t>(query.terms.size(), 16) : 0);
  const bool is_in_clump = hits_of(first_terms, window_).size() > first_terms.size() * kWindowInAClump / 2;
  std::vector<Hit> hits = hits_of(query.terms, is_in_clump ? kWindowInAClump : window_);
  thin_clumps(hits);
  for (const Hit& hit : hits) __builtin_prefetch(&owners_[hit.signature]);
  std::vector<uint32_t> voted_for(hits.size());
  std::ranges::transform(hits, voted_for.begin(),
                         [&](const Hit& hit) { return owners_[hit.signature].member; });

  const std::vector<uint32_t> order = order_of(voted_for);
  VoteCounter counter{Extent(query.size)};
  std::vector<Scored> scored;
  std::vector<Vote> votes;
  for (size_t i = 0; i < order.size();) {
    const MemberId member = voted_for[order[i]];
    if (members_.size() > kMostPhotosForLoneVotes &&
        (i + 1 == order.size() || voted_for[order[i + 1]] != member)) {
      ++i;
      continue;
    }
    for (votes.clear(); i < order.size() && voted_for[order[i]] == member; ++i) {
      const Hit& hit = hits[order[i]];
      const QueryTerm& term = query.terms[hit.term];
      votes.push_back({term.keypoint, owners_[hit.signature].keypoint,
                       vote_weight(term.weight * rarities_[term.word], hit.cosine)});
    }
    if (member != own)
      scored.push_back({member, counter.score(votes, photos_[member].extent) * photos_[member].size_factor});
  }
  sort_scored(scored);
  return scored;
}

std::vector<Scored> SignatureTable::similar_to(MemberId member) const {
  return scan(terms_of_member(member), member);
}

std::vector<Scored> SignatureTable::similar_to(MemberId member, QueryTransform flip) const {
  const Vocabulary& vocabulary = snapshot_.vocabulary();
  const Features features = reconstruct_features(terms_of_member(member), vocabulary, flipped_features_);
  if (features.keypoints.empty()) return {};
  std::vector<Scored> scored = scan(variant_of(features, flip, vocabulary, kFlippedWords).terms, member);
  for (Scored& other : scored) other.transform = flip;
  return scored;
}

}  // namespace bow
