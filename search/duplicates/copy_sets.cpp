#include "bow/search/duplicates/copy_sets.h"

#include <algorithm>
#include <bit>
#include <boost/pending/disjoint_sets.hpp>

namespace bow {
namespace {

/// A large set is handled in blocks that stay decoded. With a power of two, each block is one whole branch of
/// the set's tournament.
constexpr size_t kPhotosInABlock = Specimens::kMostRecent;
static_assert(std::has_single_bit(kPhotosInABlock));

/// The block that starts at `first`. It is empty beyond the end of the set.
CopySet block_at(const CopySet& set, size_t first) {
  const auto at = [&](size_t i) { return set.begin() + static_cast<ptrdiff_t>(std::min(i, set.size())); };
  return {at(first), at(first + kPhotosInABlock)};
}

/// The best of each set, by a knockout tournament. All sets play each round together.
std::vector<MemberId> tournament_winners(std::vector<CopySet> sets, Relations& relations) {
  while (true) {
    std::vector<Question> questions;
    for (const CopySet& set : sets) {
      for (size_t i = 0; i + 1 < set.size(); i += 2) questions.push_back({set[i], set[i + 1], {}});
    }
    if (questions.empty()) break;
    relations.ask(questions);
    for (CopySet& set : sets) {
      for (size_t i = 0; i < set.size(); i += 2)
        set[i / 2] = i + 1 == set.size() || relations.is_better(set[i], set[i + 1]) ? set[i] : set[i + 1];
      set.resize((set.size() + 1) / 2);
    }
  }
  std::vector<MemberId> winners(sets.size());
  std::ranges::transform(sets, winners.begin(), [](const CopySet& set) { return set[0]; });
  return winners;
}

/// A set that fits one block, and has the same winner. Each block plays all its rounds before the next one
/// starts, so that its photos are decoded once.
CopySet finalists_of(CopySet set, Relations& relations) {
  while (set.size() > kPhotosInABlock) {
    CopySet winners;
    for (size_t first = 0; first < set.size(); first += kPhotosInABlock)
      winners.push_back(tournament_winners({block_at(set, first)}, relations)[0]);
    set = std::move(winners);
  }
  return set;
}

void compare_with_best(std::span<const CopySet> sets, std::span<const MemberId> best, Relations& relations) {
  std::vector<Question> questions;
  for (size_t i = 0; i < sets.size(); ++i) {
    for (const MemberId photo : sets[i]) {
      if (photo != best[i]) questions.push_back({best[i], photo, {}});
    }
  }
  relations.ask(questions);
}

/// Near ties can put the best photo out in an early round, so the first member that beats its set's winner
/// takes its place. The blocks after that member are not compared with the winner.
std::vector<MemberId> after_second_chance(std::span<const CopySet> sets, std::span<const MemberId> winners,
                                          Relations& relations) {
  std::vector<MemberId> best(winners.begin(), winners.end());
  for (size_t first = 0;; first += kPhotosInABlock) {
    std::vector<CopySet> blocks(sets.size());
    for (size_t i = 0; i < sets.size(); ++i) {
      if (best[i] == winners[i]) blocks[i] = block_at(sets[i], first);
    }
    if (std::ranges::all_of(blocks, [](const CopySet& block) { return block.empty(); })) return best;
    compare_with_best(blocks, winners, relations);
    for (size_t i = 0; i < sets.size(); ++i) {
      const auto beats = [&](MemberId photo) {
        return relations.between(photo, winners[i]) && relations.is_better(photo, winners[i]);
      };
      if (const auto better = std::ranges::find_if(blocks[i], beats); better != blocks[i].end())
        best[i] = *better;
    }
  }
}

}  // namespace

// Each set follows its likeliest lead, and the sets that turn out to be copies join, as in Boruvka's
// algorithm. A lead between two sets is followed only once in each way, so many copies of a photo cost no
// more each than a few. Later rounds follow ever more leads at once.
std::vector<CopySet> join_copies(std::span<const std::vector<LeadTo>> leads, Relations& relations) {
  constexpr int kCarefulRounds = 8;
  std::vector<std::pair<size_t, Question>> waiting;
  for (MemberId photo = 0; photo < leads.size(); ++photo) {
    for (size_t rank = 0; rank < leads[photo].size(); ++rank)
      waiting.push_back({rank, {photo, leads[photo][rank].other, leads[photo][rank].lead}});
  }
  std::ranges::stable_sort(waiting, {}, [](const auto& entry) { return entry.first; });
  boost::disjoint_sets_with_storage<> joined(leads.size());
  const auto set_of = [&](MemberId photo) { return static_cast<MemberId>(joined.find_set(size_t{photo})); };
  std::set<MemberId> copied;
  std::set<Question::Key> between_sets;
  for (int round = 0; !waiting.empty(); ++round) {
    std::vector<Question> questions;
    std::map<MemberId, size_t> followed;
    std::erase_if(waiting, [&](const auto& entry) {
      const Question& question = entry.second;
      const Question of_sets{set_of(question.first), set_of(question.second), question.lead};
      if (of_sets.first == of_sets.second) return true;
      if (followed[of_sets.first] >> std::max(0, round - kCarefulRounds) != 0) return false;
      ++followed[of_sets.first];
      if (between_sets.insert(of_sets.key()).second) questions.push_back(question);
      return true;
    });
    relations.ask(questions);
    for (const Question& question : questions) {
      if (!relations.are_copies(question.first, question.second)) continue;
      joined.union_set(size_t{question.first}, size_t{question.second});
      copied.insert({question.first, question.second});
    }
  }
  std::map<MemberId, CopySet> by_root;
  for (const MemberId photo : copied) by_root[set_of(photo)].push_back(photo);
  std::vector<CopySet> sets;
  sets.reserve(by_root.size());
  for (auto& [root, set] : by_root) sets.push_back(std::move(set));
  return sets;
}

std::vector<MemberId> choose_keepers(std::span<const CopySet> sets, Relations& relations) {
  std::vector<CopySet> finalists;
  finalists.reserve(sets.size());
  for (const CopySet& set : sets) finalists.push_back(finalists_of(set, relations));
  std::vector<MemberId> best =
      after_second_chance(sets, tournament_winners(std::move(finalists), relations), relations);
  compare_with_best(sets, best, relations);
  return best;
}

}  // namespace bow
