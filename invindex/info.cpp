#include "bow/invindex/info.h"

#include <fmt/format.h>

#include <algorithm>

#include "bow/base/text.h"
#include "bow/invindex/labels/label_store.h"
#include "bow/invindex/read/commit.h"
#include "bow/invindex/sync/training_folders.h"

namespace bow {

IndexInfo empty_index_info() {
  IndexInfo info;
  info.format = kManifestFile.version;
  info.advice = {"there is no index yet; add photos, or run bow-build-index"};
  return info;
}

std::string vocabulary_description(const IndexInfo& info) {
  return fmt::format("{} ({}, {} extractor{})", counted(info.words, "word"),
                     kMethodNames[static_cast<size_t>(info.method)],
                     kExtractorNames[static_cast<size_t>(info.extractor)], info.compact ? ", compact" : "");
}

std::vector<std::string> check_models(const Models& models, Interface interface) {
  const auto latest = [&] {
    try {
      return read_manifest_bytes(models);
    } catch (const DamageError&) {
      return std::string();
    }
  };
  while (true) {
    const std::string bytes = latest();
    std::vector<std::string> damage;
    const auto check = [&](const auto& step) {
      try {
        step();
      } catch (const Error& error) {
        const std::string line = error.message().in(interface);
        if (std::ranges::count(damage, line) == 0) damage.push_back(line);
      }
    };
    Manifest manifest;
    check([&] { models.trained_vocabulary(); });
    check([&] { starting_folders(models); });
    check([&] { read_labels(models); });
    if (const fs::path copy = models.manifest_copy(); fs::exists(copy)) {
      check([&] { manifest = load_manifest(copy, read_file(copy)); });
    }
    check([&] { manifest = load_manifest(models.manifest_file(), read_manifest_bytes(models)); });
    for (const Generation& generation : manifest.generations) {
      check([&] { open_vocabulary(models, generation.vocabulary); });
      for (const SegmentRef& ref : generation.segments) {
        std::shared_ptr<const Segment> segment;
        check([&] { (segment = open_segment(models, ref.segment.id))->storage()->check(); });
        if (segment && ref.file_table.id != 0)
          check([&] { open_file_table(models, *segment, ref, {})->storage()->check(); });
      }
    }
    // A file that a writer has merged away in the meantime is no damage.
    if (damage.empty() || latest() == bytes) return damage;
  }
}

}  // namespace bow
