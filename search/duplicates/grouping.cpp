#include "bow/search/duplicates/grouping.h"

#include <algorithm>
#include <numeric>

#include "bow/search/duplicates/copy_sets.h"
#include "bow/search/index_state.h"
#include "bow/search/verify/polygon.h"

namespace bow {
namespace {

/// Members of a set of copies that are no copy of its keeper get another keeper, up to this many times.
constexpr int kMostKeepersOfASet = 4;

/// A source takes a version only if that shows at least this much of it, relative to any other source.
constexpr float kLeastRelativeShare = 0.55F;

class Grouper {
 public:
  Grouper(const Index& index, Contents& contents, const Monitor& monitor)
      : snapshot_(snapshot_of(index)),
        contents_(contents),
        monitor_(monitor),
        relations_(index, contents, monitor),
        keepers_(contents.photos().size()) {
    std::iota(keepers_.begin(), keepers_.end(), 0);
  }

  std::vector<PhotoGroup> run() {
    std::vector<CopySet> sets = join_copies(find_leads(snapshot_, contents_.photos(), monitor_), relations_);
    for (int round = 0; round < kMostKeepersOfASet && !sets.empty(); ++round) sets = group_copies(sets);
    add_versions();
    std::vector<PhotoGroup> groups;
    groups.reserve(groups_.size());
    for (auto& [keeper, members] : groups_) groups.push_back({keeper, std::move(members)});
    return groups;
  }

 private:
  /// Gives each set a keeper, and lists the keeper's copies with it. Returns what is left of the sets.
  std::vector<CopySet> group_copies(std::span<const CopySet> sets) {
    const std::vector<MemberId> best = choose_keepers(sets, relations_);
    std::vector<CopySet> rest(sets.size());
    for (size_t i = 0; i < sets.size(); ++i) {
      for (const MemberId photo : sets[i]) {
        const auto found = relations_.between(best[i], photo);
        if (found && found->are_copies()) {
          enlist(best[i], photo, *found);
        } else if (photo != best[i]) {
          rest[i].push_back(photo);
        }
      }
    }
    std::erase_if(rest, [](const CopySet& set) { return set.size() < 2; });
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
    for (const auto& [pair, found] : relations_.all()) {
      const MemberId first = keepers_[pair.first];
      const MemberId second = keepers_[pair.second];
      if (first == second || found.are_copies()) continue;
      const std::vector<Point>& corners = found.second.in_keeper;
      const bool mirrored = (corners[1].x - corners[0].x) * (corners[3].y - corners[0].y) <
                            (corners[1].y - corners[0].y) * (corners[3].x - corners[0].x);
      questions.push_back({first, second, {true, mirrored}});
    }
    relations_.ask(questions);
    std::vector<std::pair<MemberId, MemberId>> pairs;
    for (const auto& [pair, found] : relations_.all()) {
      const auto [first, second] = pair;
      if (keepers_[first] != first || keepers_[second] != second || found.are_copies()) continue;
      // Where either could be the source, the one that has copies is likelier to be.
      const bool first_is_source =
          !found.first.relation || (found.second.relation && (has_copies(first) != has_copies(second)
                                                                  ? has_copies(first)
                                                                  : relations_.is_better(first, second)));
      pairs.push_back(first_is_source ? pair : std::pair(second, first));
    }
    return pairs;
  }

  /// How much of the source a version shows.
  float share_of(MemberId source, MemberId version) const {
    const Size size = snapshot_.item_size(contents_.photos()[source]);
    return std::min(1.0F, area_of(relations_.between(source, version)->second.in_keeper) /
                              area_of(corners_of(whole_of(size))));
  }

  bool has_copies(MemberId photo) { return groups_.contains(photo) || contents_.has_twins(photo); }

  /// Lists each crop and edit with its source. The sources that have the fewest sources of their own go
  /// first.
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
      const auto found = relations_.between(source, version);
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
    relations_.ask(questions);
    for (const Question& question : questions) take(question.first, question.second);
  }

  const Snapshot& snapshot_;
  Contents& contents_;
  const Monitor& monitor_;
  Relations relations_;
  std::vector<MemberId> keepers_;  ///< of each photo, or the photo itself
  std::map<MemberId, std::vector<PhotoGroup::Member>> groups_;
};

}  // namespace

std::vector<PhotoGroup> group_photos(const Index& index, Contents& contents, const Monitor& monitor) {
  return Grouper(index, contents, monitor).run();
}

}  // namespace bow
