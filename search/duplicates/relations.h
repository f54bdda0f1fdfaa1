#pragma once

// The comparisons that have been made between photos, so that none is made twice.

#include <map>
#include <set>

#include "bow/search/duplicates/comparison.h"
#include "bow/search/duplicates/contents.h"

namespace bow {

/// Two photos to compare, and how to align them.
struct Question {
  /// It is the same for either order of the photos.
  using Key = std::tuple<MemberId, MemberId, bool, bool>;
  Key key() const {
    return {std::min(first, second), std::max(first, second), lead.by_features, lead.mirrored};
  }

  MemberId first;
  MemberId second;
  Lead lead;
};

class Relations {
 public:
  Relations(const Index& index, Contents& contents, const Monitor& monitor)
      : index_(index), contents_(contents), monitor_(monitor), specimens_(index) {}

  /// Compares the pairs that have not been compared in that way, on all threads.
  void ask(std::span<const Question> questions);

  /// The comparison of two photos, if one has found them related.
  std::optional<PhotoComparison> between(MemberId first, MemberId second) const;
  bool are_copies(MemberId first, MemberId second) const;
  /// Whether `a` would be the better keeper.
  bool is_better(MemberId a, MemberId b) const;

  /// The related pairs, each with the smaller member first.
  const std::map<std::pair<MemberId, MemberId>, PhotoComparison>& all() const { return related_; }

 private:
  const Index& index_;
  Contents& contents_;
  const Monitor& monitor_;
  Specimens specimens_;
  std::set<Question::Key> asked_;
  std::map<std::pair<MemberId, MemberId>, PhotoComparison> related_;
};

}  // namespace bow
