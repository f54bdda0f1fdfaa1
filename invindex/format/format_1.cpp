#include "bow/invindex/format/format_1.h"

#include <cstring>
#include <map>

#include "bow/base/io/archive.h"
#include "bow/base/io/bytes.h"

namespace bow::format_1 {
namespace {

static_assert(sizeof(PhotoEntry) == 48);

using Moves = std::vector<std::pair<std::string, std::string>>;

/// The id, the stamp, the removed photos and the moves.
using StoredSegment = std::tuple<uint64_t, uint64_t, std::vector<LocalId>, Moves>;

struct StoredManifest {
  std::string home;
  PathSet folders;
  PathSet mounts;
  PathSet excluded;
  PathSet lost;
  std::vector<std::pair<uint64_t, std::vector<StoredSegment>>> generations;  ///< each with its vocabulary
};

void describe(auto& fields, StoredManifest& stored) {
  fields(stored.home, stored.folders, stored.mounts, stored.excluded, stored.lost, stored.generations);
}

class PhotoTable final : public FileTable {
 public:
  PhotoTable(std::shared_ptr<const SectionFile> segment, Moves moves, std::span<const Root> roots)
      : segment_(std::move(segment)),
        entries_(segment_->section("PHOTOS")),
        paths_(segment_->section("PATHS")),
        moves_(std::move(moves)) {
    for (const Root& root : roots) {
      root_paths_.insert(root.path);
      root_ids_[root.path] = root.id;
    }
  }

  FileRow row(size_t file) const override {
    const PhotoEntry entry = segment_->read<PhotoEntry>(entries_, file, 1)[0];
    std::string path(bytes_of(segment_->read<char>(paths_, entry.path_offset, entry.path_size)));
    for (const auto& [from, to] : moves_) path = moved_path(path, from, to);
    const auto root = root_ids_.find(path.substr(0, nearest_cover(root_paths_, path)));
    if (root == root_ids_.end()) return {kSystemRoot, name_under(path, "/"), entry.stamp};
    return {root->second, rest_under(path, root->first), entry.stamp};
  }

 private:
  std::shared_ptr<const SectionFile> segment_;
  Section entries_;
  Section paths_;
  Moves moves_;
  PathSet root_paths_;
  std::map<std::string, RootId> root_ids_;
};

}  // namespace

Layout::Layout(std::string_view bytes) : count(take_varint(bytes)) {
  if (bytes.size() < count * (sizeof(Signature) + sizeof(PackedKeypoint)))
    throw DamageError("the features of a photo end too soon");
  signatures = bytes.substr(0, count * sizeof(Signature));
  keypoints = bytes.substr(signatures.size(), count * sizeof(PackedKeypoint));
  word_list = bytes.substr(signatures.size() + keypoints.size());
}

LocalFeatures Layout::features(size_t words, std::span<const uint8_t> wanted) const {
  LocalFeatures features{std::vector<WordId>(count), std::vector<Signature>(count),
                         std::vector<PackedKeypoint>(count)};
  size_t read = 0;
  size_t kept = 0;
  for (const WordRun run : unpack_words(word_list, words)) {
    if (run.postings > count - read) throw DamageError("a photo has more words than features");
    for (const size_t end = read + run.postings; read < end; ++read) {
      features.words[kept] = run.word;
      std::memcpy(&features.signatures[kept], &signatures[read * sizeof(Signature)], sizeof(Signature));
      std::memcpy(&features.keypoints[kept].bits, &keypoints[read * sizeof(PackedKeypoint)],
                  sizeof(PackedKeypoint));
      kept += static_cast<size_t>(wanted.empty() || wanted[run.word] != 0);
    }
  }
  features.words.resize(kept);
  features.signatures.resize(kept);
  features.keypoints.resize(kept);
  return features;
}

Manifest parse_manifest(std::string_view payload) {
  auto stored = deserialise<StoredManifest>(payload);
  Manifest manifest{1, stored.home, {stored.folders, {}, {}, std::move(stored.lost)}, {}};
  PathSet roots = std::move(stored.mounts);
  roots.merge(stored.folders);
  roots.insert(joined(stored.home, "uploads"));
  for (const std::string& path : roots)
    manifest.places.roots.push_back({static_cast<RootId>(manifest.places.roots.size() + 1), path, {}});
  for (const std::string& path : stored.excluded)
    manifest.places.exclusions.push_back({path, kSystemRoot, {}});
  for (auto& [vocabulary, segments] : stored.generations) {
    Generation& generation = manifest.generations.emplace_back(Generation{vocabulary, 1, {}});
    for (auto& [id, stamp, removed, moves] : segments)
      generation.segments.push_back({{id, stamp}, {}, std::move(removed), std::move(moves)});
  }
  return manifest;
}

std::shared_ptr<const FileTable> file_table(std::shared_ptr<const SectionFile> segment, const SegmentRef& ref,
                                            std::span<const Root> roots) {
  return std::make_shared<PhotoTable>(std::move(segment), ref.moves, roots);
}

}  // namespace bow::format_1
