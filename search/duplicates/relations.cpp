#include "bow/search/duplicates/relations.h"

#include <fmt/format.h>

#include <algorithm>

#include "bow/base/parallel.h"
#include "bow/search/index_state.h"

namespace bow {

void Relations::ask(std::span<const Question> questions) {
  std::vector<Question::Key> open;
  for (const Question& question : questions) {
    // A related pair is compared again only as whole pictures, which may show that they are copies.
    const auto known = between(question.first, question.second);
    if (known && (known->are_copies() || question.lead.by_features)) continue;
    if (contents_.is_present(question.first) && contents_.is_present(question.second) &&
        asked_.insert(question.key()).second)
      open.push_back(question.key());
  }
  std::ranges::sort(open);
  const std::span<const ItemId> photos = contents_.photos();
  const auto path_of = [&](MemberId photo) { return snapshot_of(index_).path(photos[photo]); };
  const auto compare = [&](size_t i) -> Finish {
    const auto [first, second, by_features, mirrored] = open[i];
    PhotoComparison found;
    std::optional<Error> failure;
    try {
      monitor_.reading(path_of(second));
      found = compare_photos(index_, specimens_, photos[first], photos[second], {by_features, mirrored});
    } catch (const PhotoError& error) {
      failure = error;
    } catch (const ChangedPhoto& error) {
      failure = error;
    }
    return [&, i, pair = std::pair(first, second), found, failure] {
      if (failure) {
        monitor_.notice(fmt::format("cannot compare {} with {}: {}", path_of(pair.first),
                                    path_of(pair.second), failure->message().in(monitor_.interface)));
      }
      if (found.are_copies()) related_[pair] = found;
      if (found.first.relation || found.second.relation) related_.try_emplace(pair, found);
      monitor_.progress("Comparing", i + 1, open.size());
    };
  };
  parallel_ordered(open.size(), compare, monitor_.cancelled);
  monitor_.throw_if_cancelled();
}

std::optional<PhotoComparison> Relations::between(MemberId first, MemberId second) const {
  const auto known = related_.find(std::minmax(first, second));
  if (known == related_.end()) return std::nullopt;
  return first < second ? known->second : known->second.reversed();
}

bool Relations::are_copies(MemberId first, MemberId second) const {
  const auto found = between(first, second);
  return found && found->are_copies();
}

bool Relations::is_better(MemberId a, MemberId b) const {
  if (contents_.is_protected(a) != contents_.is_protected(b)) return contents_.is_protected(a);
  const auto found = between(a, b);
  return found && found->merit != 0 ? found->merit > 0 : contents_.goes_before(a, b);
}

}  // namespace bow
