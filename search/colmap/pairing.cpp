#include "bow/search/colmap/pairing.h"

#include <boost/pending/disjoint_sets.hpp>
#include <set>

#include "bow/base/parallel.h"
#include "bow/base/support/recent_values.h"
#include "bow/search/colmap/retrieval.h"

namespace bow::colmap {
namespace {

/// Pairs are matched in strips of this many first images, which fit the cache together.
constexpr ImageId kBlock = 24;
/// Each takes about 3.5 MB.
constexpr size_t kCachedImages = 64;

struct PreparedImage {
  View view;
  DescriptorIndex descriptors;
};

PreparedImage prepare_image(const Database& database, ImageId image) {
  View view = database.view(image);
  std::vector<Descriptor> descriptors = database.descriptors(image);
  if (descriptors.size() != view.points.size())
    throw DamageError("the keypoints and the descriptors in " + database.file().string() + " do not agree",
                      "write a new database");
  return {std::move(view), DescriptorIndex(descriptors)};
}

/// Leaves out the pairs that the database has.
void match_pairs(const std::set<ImagePair>& wanted, std::string_view stage, Database& database,
                 const Monitor& monitor) {
  const std::map<ImagePair, bool> matched = database.pairs();
  std::vector<ImagePair> pairs;
  std::ranges::copy_if(wanted, std::back_inserter(pairs),
                       [&](ImagePair pair) { return !matched.contains(pair); });
  std::ranges::stable_sort(pairs, {},
                           [](ImagePair pair) { return std::tuple(pair.first / kBlock, pair.second); });

  RecentValues<ImageId, PreparedImage> cache(kCachedImages);
  const auto prepared = [&](ImageId image) {
    return cache.get(image, [&] { return prepare_image(database, image); });
  };
  const auto job = [&](size_t i) -> Finish {
    const auto first = prepared(pairs[i].first);
    const auto second = prepared(pairs[i].second);
    std::vector<Match> matches = match_features(first->descriptors, second->descriptors);
    PairGeometry geometry = verify_pair(first->view, second->view, matches);
    if (matches.size() < kLeastInliers) matches.clear();
    return [&, i, matches = std::move(matches), geometry = std::move(geometry)] {
      database.add(pairs[i], matches, geometry);
      monitor.progress(stage, i + 1, pairs.size());
    };
  };
  parallel_ordered(pairs.size(), job, monitor.cancelled);
  monitor.throw_if_cancelled();
}

}  // namespace

void pair_images(const std::string& folder, size_t top, Database& database, const Monitor& monitor) {
  StoredImages images = database.images();
  // Another program's features may be of any kind.
  std::erase_if(images, [](const auto& image) { return !image.second.version; });
  std::set<ImageId> fresh;
  for (const auto& [name, image] : images) {
    if (!image.is_paired) fresh.insert(image.id);
  }
  const auto with_fresh = [&](std::set<ImagePair> pairs) {
    std::erase_if(
        pairs, [&](ImagePair pair) { return !fresh.contains(pair.first) && !fresh.contains(pair.second); });
    return pairs;
  };

  if (fresh.empty() || images.size() <= 2 * top) {
    std::set<ImagePair> pairs;
    for (const auto& [name, image] : images) {
      for (const ImageId other : fresh) {
        if (other != image.id) pairs.insert(std::minmax(image.id, other));
      }
    }
    match_pairs(pairs, "Matching", database, monitor);
  } else {
    const Retrieval retrieval(folder, images, top, retrieval_folder(database.file()), monitor);
    const std::set<ImagePair> similar = retrieval.similar_pairs();
    match_pairs(with_fresh(similar), "Matching", database, monitor);
    // The bridges of a run that was killed do not count, so that the next run chooses the same ones.
    std::map<ImagePair, bool> known = database.pairs();
    std::erase_if(known, [&](const auto& entry) {
      const ImagePair pair = entry.first;
      return (fresh.contains(pair.first) || fresh.contains(pair.second)) && !similar.contains(pair);
    });
    match_pairs(with_fresh(retrieval.bridges(connected_parts(images, known))), "Connecting", database,
                monitor);
  }
  database.mark_all_paired();
  fs::remove_all(retrieval_folder(database.file()));
}

std::map<ImageId, ImageId> connected_parts(const StoredImages& images,
                                           const std::map<ImagePair, bool>& pairs) {
  std::map<ImageId, ImageId> parts;
  for (const auto& [name, image] : images) parts[image.id] = image.id;
  if (parts.empty()) return parts;
  boost::disjoint_sets_with_storage<> sets(parts.rbegin()->first + size_t{1});
  for (const auto& [pair, is_verified] : pairs) {
    if (is_verified && parts.contains(pair.first) && parts.contains(pair.second))
      sets.union_set(size_t{pair.first}, size_t{pair.second});
  }
  for (auto& [image, part] : parts) part = static_cast<ImageId>(sets.find_set(size_t{image}));
  return parts;
}

}  // namespace bow::colmap
