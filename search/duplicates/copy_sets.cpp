#include "bow/search/duplicates/copy_sets.h"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>

namespace bow {
namespace {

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

void compare_with_best(std::span<const CopySet> sets, std::span<const MemberId> best, Relations& relations) {
  std::vector<Question> questions;
  for (size_t i = 0; i < sets.size(); ++i) {
    for (const MemberId photo : sets[i]) {
      if (photo != best[i]) questions.push_back({best[i], photo, {}});
    }
  }
  relations.ask(questions);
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
  std::vector<MemberId> best = tournament_winners({sets.begin(), sets.end()}, relations);
  compare_with_best(sets, best, relations);
  // Near ties can put the best out in an early round, so it gets a second chance.
  for (size_t i = 0; i < sets.size(); ++i) {
    const auto beats = [&](MemberId photo) {
      return relations.between(photo, best[i]) && relations.is_better(photo, best[i]);
    };
    if (const auto better = std::ranges::find_if(sets[i], beats); better != sets[i].end()) best[i] = *better;
  }
  compare_with_best(sets, best, relations);
  return best;
}

}  // namespace bow
