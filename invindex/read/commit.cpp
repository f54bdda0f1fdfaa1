#include "bow/invindex/read/commit.h"

#include <fmt/format.h>

#include "bow/base/support/wording.h"
#include "bow/invindex/format/damage.h"
#include "bow/invindex/sync/moves.h"

namespace bow {
namespace {

Snapshot open_generation(const Models& models, const Generation& generation, std::span<const Root> roots,
                         const Snapshot* earlier) {
  const bool same_vocabulary = earlier != nullptr && earlier->vocabulary().id() == generation.vocabulary;
  auto vocabulary =
      same_vocabulary ? earlier->shared_vocabulary() : open_vocabulary(models, generation.vocabulary);
  std::vector<LiveSegment> parts;
  for (const SegmentRef& ref : generation.segments) {
    std::shared_ptr<const Segment> segment;
    for (size_t i = 0; same_vocabulary && i < earlier->parts().size(); ++i) {
      const LiveSegment& open = earlier->parts()[i];
      if (open.segment->id() == ref.segment.id && open.is_intact()) segment = open.segment;
    }
    if (!segment) segment = open_segment(models, ref.segment.id);
    require_vocabulary(*segment, *vocabulary);
    parts.emplace_back(segment, open_file_table(models, *segment, ref, roots), ref);
  }
  return {std::move(vocabulary), std::move(parts), roots, generation.analysis};
}

}  // namespace

std::string read_manifest_bytes(const Models& models) {
  // The copy is written second, so it is looked for first.
  if (fs::exists(models.manifest_copy())) {
    require_present(models.manifest_file());
  } else if (!fs::exists(models.manifest_file())) {
    models.refuse_photos();
    for (fs::path folder = models.root().parent_path(); folder.has_relative_path();) {
      folder = folder.parent_path();
      const Models above(folder / models.root().filename());
      if (std::error_code error; fs::exists(above.manifest_file(), error)) {
        throw NoIndex(
            fmt::format("there is no index in {}", models.root().string()),
            worded("give --models {}, which has one, or run bow-build-index", above.root().string()));
      }
    }
    throw NoIndex(fmt::format("there is no index in {}", models.root().string()),
                  worded("run bow-build-index, or give --models the folder that has one"));
  }
  return read_file(models.manifest_file());
}

Manifest load_manifest(const fs::path& file, std::string_view bytes) {
  try {
    return parse_manifest(bytes, file.string());
  } catch (const DamageError& error) {
    throw_damaged_index(file, error.what());
  }
}

std::shared_ptr<const Vocabulary> open_vocabulary(const Models& models, uint64_t id) {
  const fs::path file = models.vocabulary_file(id);
  require_present(file);
  try {
    auto vocabulary = read_vocabulary(file);
    if (vocabulary->id() != id) throw DamageError("it is another vocabulary");
    return vocabulary;
  } catch (const DamageError& error) {
    throw_damaged_index(file, error.what());
  }
}

void require_vocabulary(const Segment& segment, const Vocabulary& vocabulary) {
  if (segment.vocabulary() != vocabulary.id() || segment.posting_lists() != vocabulary.posting_lists()) {
    segment.damaged("it belongs to another vocabulary");
  }
}

Commit open_commit(const Models& models, const Commit* earlier) {
  for (std::string bytes = read_manifest_bytes(models);;) {
    try {
      Manifest manifest = load_manifest(models.manifest_file(), bytes);
      Snapshot snapshot = open_generation(models, manifest.generations[0], manifest.places.roots,
                                          earlier != nullptr ? &earlier->snapshot : nullptr);
      follow_move(manifest.home, models, manifest.places, {&snapshot, 1});
      return {std::move(bytes), std::move(manifest), std::move(snapshot)};
    } catch (const Error&) {
      // A writer may have committed, and deleted what this manifest names, in the meantime.
      std::string now = read_manifest_bytes(models);
      if (now == bytes) throw;
      bytes = std::move(now);
    }
  }
}

Places committed_places(const Models& models) {
  if (!fs::exists(models.manifest_file())) return {};
  return load_manifest(models.manifest_file(), read_manifest_bytes(models)).places;
}

}  // namespace bow
