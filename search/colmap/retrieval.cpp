#include "bow/search/colmap/retrieval.h"

#include "bow/invindex/update.h"
#include "bow/search/index_state.h"
#include "bow/search/pairing/neighbours.h"

namespace bow::colmap {
namespace {

constexpr SignatureTable::Effort kRetrievalEffort{.features = 1500, .window = 768, .flipped_features = 0};

/// An image keeps this many partners beyond its nearest, and tries up to kBridges of them.
constexpr size_t kFurther = 200;
constexpr size_t kBridges = 3;

}  // namespace

fs::path retrieval_folder(const fs::path& database) { return database.string() + ".bow-retrieval"; }

Retrieval::Retrieval(const std::string& folder, const StoredImages& images, size_t top,
                     const fs::path& models, const Monitor& monitor) {
  // The photos that cannot be read have been named already.
  Monitor quiet = monitor;
  quiet.skipped = [](const auto&...) {};
  quiet.notice = [](const auto&) {};
  update_index(Models(models), {.photos = {folder}, .kinds = kinds_of({Kind::kPhoto})}, quiet);
  monitor.throw_if_cancelled();

  const Index index{Models(models)};
  std::vector<ItemId> members;
  std::vector<ImageId> ids;
  for (const auto& [name, image] : images) {
    by_name_.push_back(image.id);
    if (const std::optional<ItemId> item = index.find_exact(joined(folder, name))) {
      members.push_back(*item);
      ids.push_back(image.id);
      further_[image.id] = {};
    }
  }
  const SignatureTable table(snapshot_of(index), members, kRetrievalEffort, monitor);
  const auto keep_ranking = [&](MemberId member, std::span<const Scored> ranking) {
    std::vector<ImageId>& further = further_.at(ids[member]);
    // Up to `top` of these turn out to be among the nearest.
    for (const Scored& other : ranking.first(std::min(ranking.size(), top + kFurther)))
      further.push_back(ids[other.member]);
  };
  const auto neighbours = find_neighbours(table, top, false, monitor, keep_ranking);
  for (MemberId member = 0; member < members.size(); ++member) {
    std::vector<ImageId>& further = further_.at(ids[member]);
    for (const Scored& other : neighbours[member]) {
      nearest_[ids[member]].push_back(ids[other.member]);
      std::erase(further, ids[other.member]);
    }
    further.resize(std::min(further.size(), kFurther));
  }
  snapshot_of(index).require_intact();
}

std::set<ImagePair> Retrieval::similar_pairs() const {
  std::set<ImagePair> pairs;
  for (const auto& [image, others] : nearest_) {
    for (const ImageId other : others) pairs.insert(std::minmax(image, other));
  }
  return pairs;
}

std::set<ImagePair> Retrieval::bridges(const std::map<ImageId, ImageId>& parts) const {
  std::set<ImagePair> pairs;
  for (size_t i = 1; i < by_name_.size(); ++i) {
    if (parts.at(by_name_[i - 1]) != parts.at(by_name_[i]))
      pairs.insert(std::minmax(by_name_[i - 1], by_name_[i]));
  }
  for (const auto& [image, others] : further_) {
    size_t tried = 0;
    for (const ImageId other : others) {
      if (parts.at(other) != parts.at(image) && tried++ < kBridges) pairs.insert(std::minmax(image, other));
    }
  }
  return pairs;
}

}  // namespace bow::colmap
