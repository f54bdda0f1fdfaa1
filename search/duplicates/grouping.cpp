#include "bow/search/duplicates/grouping.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <numeric>
#include <set>

#include "bow/base/parallel.h"
#include "bow/search/index_state.h"
#include "bow/search/verify/polygon.h"

namespace bow {
namespace {

/// Members of a set of copies that are no copy of its keeper get another keeper, up to this many times.
constexpr int kMostKeepersOfASet = 4;

constexpr float kLeastRelativeShare = 0.55F;

struct Question {
  MemberId first;
  MemberId second;
  Lead lead;
};

class Grouper {
 public:
  Grouper(const Index& index, std::span<const ItemId> photos, Standing& standing, const Monitor& monitor)
      : index_(index),
        photos_(photos),
        standing_(standing),
        monitor_(monitor),
        specimens_(index),
        sets_(photos.size()),
        keepers_(photos.size()) {
    std::iota(keepers_.begin(), keepers_.end(), 0);
  }

  std::vector<PhotoGroup> run() {
    const std::vector<std::vector<LeadTo>> leads = find_leads(snapshot_of(index_), photos_, monitor_);
    join_copies(leads);
    std::map<size_t, std::vector<MemberId>> by_set;
    for (const MemberId photo : copied_) by_set[sets_.find_set(size_t{photo})].push_back(photo);
    std::vector<std::vector<MemberId>> sets;
    sets.reserve(by_set.size());
    for (auto& [root, set] : by_set) sets.push_back(std::move(set));
    for (int round = 0; round < kMostKeepersOfASet && !sets.empty(); ++round) sets = group_copies(sets);
    add_versions();
    std::vector<PhotoGroup> groups;
    groups.reserve(groups_.size());
    for (auto& [keeper, members] : groups_) groups.push_back({keeper, std::move(members)});
    return groups;
  }

 private:
  using Key = std::tuple<MemberId, MemberId, bool, bool>;

  static Key key_of(const Question& question) {
    const auto [first, second] = std::minmax(question.first, question.second);
    return {first, second, question.lead.by_features, question.lead.mirrored};
  }

  /// Two photos that are related under one lead need no other.
  std::optional<PhotoComparison> relation_of(MemberId first, MemberId second) const {
    const auto known = related_.find(std::minmax(first, second));
    if (known == related_.end()) return std::nullopt;
    return first < second ? known->second : known->second.reversed();
  }

  /// Compares the pairs that have not been compared in that way, on all threads.
  void ask(std::span<const Question> questions) {
    std::vector<Key> open;
    for (const Question& question : questions) {
      const auto known = relation_of(question.first, question.second);
      if (known && (known->are_copies() || question.lead.by_features)) continue;
      if (standing_.is_present(question.first) && standing_.is_present(question.second) &&
          asked_.insert(key_of(question)).second)
        open.push_back(key_of(question));
    }
    std::ranges::sort(open);
    const auto compare = [&](size_t i) -> Finish {
      const auto [first, second, by_features, mirrored] = open[i];
      PhotoComparison found;
      std::optional<Error> failure;
      try {
        monitor_.reading(snapshot_of(index_).path(photos_[second]));
        found = compare_photos(index_, specimens_, photos_[first], photos_[second], {by_features, mirrored});
      } catch (const PhotoError& error) {
        failure = error;
      } catch (const ChangedPhoto& error) {
        failure = error;
      }
      return [&, i, pair = std::pair(first, second), found, failure] {
        if (failure) name_failure(pair.first, pair.second, *failure);
        if (found.are_copies()) related_[pair] = found;
        if (found.first.relation || found.second.relation) related_.try_emplace(pair, found);
        monitor_.progress("Comparing", i + 1, open.size());
      };
    };
    parallel_ordered(open.size(), compare, monitor_.cancelled);
    monitor_.throw_if_cancelled();
  }

  void name_failure(MemberId first, MemberId second, const Error& error) const {
    const Snapshot& snapshot = snapshot_of(index_);
    monitor_.notice(fmt::format("cannot compare {} with {}: {}", snapshot.path(photos_[first]),
                                snapshot.path(photos_[second]), error.message().in(monitor_.interface)));
  }

  /// Each set of copies follows its likeliest lead, and the sets that turn out to be copies join (as in
  /// Boruvka's algorithm). A lead between two sets is followed only once in each way, so many copies of a
  /// photo cost no more each than a few. Later rounds follow ever more leads at once.
  void join_copies(std::span<const std::vector<LeadTo>> leads) {
    constexpr int kCarefulRounds = 8;
    std::vector<std::pair<size_t, Question>> waiting;
    for (MemberId photo = 0; photo < leads.size(); ++photo) {
      for (size_t rank = 0; rank < leads[photo].size(); ++rank)
        waiting.push_back({rank, {photo, leads[photo][rank].other, leads[photo][rank].lead}});
    }
    std::ranges::stable_sort(waiting, {}, [](const auto& entry) { return entry.first; });
    std::set<Key> between_sets;
    for (int round = 0; !waiting.empty(); ++round) {
      std::vector<Question> questions;
      std::map<MemberId, size_t> followed;
      std::erase_if(waiting, [&](const auto& entry) {
        const Question& question = entry.second;
        const Question of_sets{set_of(question.first), set_of(question.second), question.lead};
        if (of_sets.first == of_sets.second) return true;
        if (followed[of_sets.first] >> std::max(0, round - kCarefulRounds) != 0) return false;
        ++followed[of_sets.first];
        if (between_sets.insert(key_of(of_sets)).second) questions.push_back(question);
        return true;
      });
      ask(questions);
      for (const Question& question : questions) {
        const auto found = relation_of(question.first, question.second);
        if (!found || !found->are_copies()) continue;
        sets_.union_set(size_t{question.first}, size_t{question.second});
        copied_.insert({question.first, question.second});
      }
    }
  }

  MemberId set_of(MemberId photo) { return static_cast<MemberId>(sets_.find_set(size_t{photo})); }

  bool is_better(MemberId a, MemberId b) {
    if (standing_.is_protected(a) != standing_.is_protected(b)) return standing_.is_protected(a);
    const auto found = relation_of(a, b);
    return found && found->merit != 0 ? found->merit > 0 : standing_.goes_before(a, b);
  }

  /// The best of each set, by rounds of pairs.
  std::vector<MemberId> best_of_each(std::vector<std::vector<MemberId>> sets) {
    while (true) {
      std::vector<Question> questions;
      for (const std::vector<MemberId>& set : sets) {
        for (size_t i = 0; i + 1 < set.size(); i += 2) questions.push_back({set[i], set[i + 1], {}});
      }
      if (questions.empty()) break;
      ask(questions);
      for (std::vector<MemberId>& set : sets) {
        for (size_t i = 0; i < set.size(); i += 2)
          set[i / 2] = i + 1 == set.size() || is_better(set[i], set[i + 1]) ? set[i] : set[i + 1];
        set.resize((set.size() + 1) / 2);
      }
    }
    std::vector<MemberId> best(sets.size());
    std::ranges::transform(sets, best.begin(), [](const std::vector<MemberId>& set) { return set[0]; });
    return best;
  }

  void compare_with_best(std::span<const std::vector<MemberId>> sets, std::span<const MemberId> best) {
    std::vector<Question> questions;
    for (size_t i = 0; i < sets.size(); ++i) {
      for (const MemberId photo : sets[i]) {
        if (photo != best[i]) questions.push_back({best[i], photo, {}});
      }
    }
    ask(questions);
  }

  /// Gives each set a keeper, and that its copies. Returns what is left of the sets.
  std::vector<std::vector<MemberId>> group_copies(const std::vector<std::vector<MemberId>>& sets) {
    std::vector<MemberId> best = best_of_each(sets);
    compare_with_best(sets, best);
    // Near ties can put the best out in an early round, so it gets a second chance.
    for (size_t i = 0; i < sets.size(); ++i) {
      const auto beats = [&](MemberId photo) {
        return photo != best[i] && relation_of(photo, best[i]) && is_better(photo, best[i]);
      };
      if (const auto better = std::ranges::find_if(sets[i], beats); better != sets[i].end())
        best[i] = *better;
    }
    compare_with_best(sets, best);
    std::vector<std::vector<MemberId>> rest(sets.size());
    for (size_t i = 0; i < sets.size(); ++i) {
      for (const MemberId photo : sets[i]) {
        const auto found = relation_of(best[i], photo);
        if (found && found->are_copies()) {
          enlist(best[i], photo, *found);
        } else if (photo != best[i]) {
          rest[i].push_back(photo);
        }
      }
    }
    std::erase_if(rest, [](const std::vector<MemberId>& set) { return set.size() < 2; });
    return rest;
  }

  void enlist(MemberId keeper, MemberId photo, const PhotoComparison& comparison) {
    groups_[keeper].push_back({photo, comparison.second, comparison.detail < 0});
    keepers_[photo] = keeper;
  }

  /// The pairs of keepers, or of single photos, that are versions of each other. The better of each comes
  /// first.
  std::vector<std::pair<MemberId, MemberId>> sources_and_versions() {
    std::vector<Question> questions;
    for (const auto& [pair, found] : related_) {
      const MemberId first = keepers_[pair.first];
      const MemberId second = keepers_[pair.second];
      if (first == second || found.are_copies()) continue;
      const std::vector<Point>& corners = found.second.in_keeper;
      const bool mirrored = (corners[1].x - corners[0].x) * (corners[3].y - corners[0].y) <
                            (corners[1].y - corners[0].y) * (corners[3].x - corners[0].x);
      questions.push_back({first, second, {true, mirrored}});
    }
    ask(questions);
    std::vector<std::pair<MemberId, MemberId>> pairs;
    for (const auto& [pair, found] : related_) {
      const auto [first, second] = pair;
      if (keepers_[first] != first || keepers_[second] != second || found.are_copies()) continue;
      // Where either could be the source, the one that has copies is likelier to be.
      const bool first_is_source =
          !found.first.relation ||
          (found.second.relation &&
           (has_copies(first) != has_copies(second) ? has_copies(first) : is_better(first, second)));
      pairs.push_back(first_is_source ? pair : std::pair(second, first));
    }
    return pairs;
  }

  /// How much of the source a version shows.
  float share_of(MemberId source, MemberId version) const {
    const Size size = snapshot_of(index_).item_size(photos_[source]);
    return std::min(
        1.0F, area_of(relation_of(source, version)->second.in_keeper) / area_of(corners_of(whole_of(size))));
  }

  bool has_copies(MemberId photo) { return groups_.contains(photo) || standing_.has_twins(photo); }

  /// Sources take their versions, starting with those that fewest others are a source of.
  void add_versions() {
    std::map<MemberId, std::vector<MemberId>> versions;
    std::map<MemberId, int> sources;
    const std::vector<std::pair<MemberId, MemberId>> pairs = sources_and_versions();
    std::map<MemberId, float> largest_shares;
    for (const auto& [source, version] : pairs)
      largest_shares[version] = std::max(largest_shares[version], share_of(source, version));
    for (const auto& [source, version] : pairs) {
      // A crop of a photo is a far smaller part of a collage that holds that photo.
      if (has_copies(version) || share_of(source, version) < kLeastRelativeShare * largest_shares[version])
        continue;
      versions[source].push_back(version);
      ++sources[version];
    }
    std::vector<MemberId> order;
    order.reserve(versions.size());
    for (const auto& [source, taken] : versions) order.push_back(source);
    std::ranges::stable_sort(order, {}, [&](MemberId source) {
      return std::pair(sources[source], -std::ssize(versions[source]));
    });
    const auto take = [&](MemberId source, MemberId version) {
      const auto found = relation_of(source, version);
      if (keepers_[version] == version && !has_copies(version) && found && found->second.relation)
        enlist(source, version, *found);
    };
    for (const MemberId source : order) {
      if (keepers_[source] != source) continue;
      for (const MemberId version : versions[source]) take(source, version);
    }
    // A version of a version may have had no lead to the keeper.
    std::vector<Question> questions;
    for (const MemberId source : order) {
      for (const MemberId version : versions[source]) {
        if (keepers_[version] != version || keepers_[source] == source || keepers_[source] == version)
          continue;
        for (const bool mirrored : {false, true})
          questions.push_back({keepers_[source], version, {true, mirrored}});
      }
    }
    ask(questions);
    for (const Question& question : questions) take(question.first, question.second);
  }

  const Index& index_;
  std::span<const ItemId> photos_;
  Standing& standing_;
  const Monitor& monitor_;
  Specimens specimens_;
  std::set<Key> asked_;
  std::map<std::pair<MemberId, MemberId>, PhotoComparison> related_;
  boost::disjoint_sets_with_storage<> sets_;  ///< of photos that copies connect
  std::set<MemberId> copied_;                 ///< the members of those that have more than one
  std::vector<MemberId> keepers_;             ///< of each photo, or the photo itself
  std::map<MemberId, std::vector<PhotoGroup::Member>> groups_;
};

}  // namespace

std::vector<PhotoGroup> group_photos(const Index& index, std::span<const ItemId> photos, Standing& standing,
                                     const Monitor& monitor) {
  return Grouper(index, photos, standing, monitor).run();
}

}  // namespace bow
