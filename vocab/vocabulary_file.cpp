#include <algorithm>

#include "bow/base/io/archive.h"
#include "bow/base/io/bytes.h"
#include "bow/base/io/embed.h"
#include "bow/base/io/envelope.h"
#include "bow/base/os/mapped_file.h"
#include "bow/vocab/kmeans.h"
#include "bow/vocab/vocabulary.h"

BOW_EMBED(builtin_vocabulary_file, "models/builtin.bow")

namespace bow {

void describe(auto& fields, ForestNode& node) {
  fields(node.word, node.right, node.low, node.median, node.high);
}

void describe(auto& fields, VocabularyParts& parts) {
  ExtractorSettings& settings = parts.extractor;
  auto extractor = static_cast<uint32_t>(settings.extractor);
  fields(extractor, settings.max_side, settings.max_features, settings.contrast, settings.scale_preference);
  if (extractor != static_cast<uint32_t>(settings.extractor))
    settings.extractor = static_cast<Extractor>(extractor);
  fields(parts.centres, parts.axes, parts.cells.centres, parts.cells.ends);
  fields(parts.forest.roots, parts.forest.nodes, parts.forest.directions);
}

namespace {

constexpr FileKind kVocabularyFile{"BOWVOCAB", 1};

bool is_sound(const ExtractorSettings& settings) {
  return static_cast<size_t>(settings.extractor) < kExtractorNames.size() &&
         settings.max_side >= kLeastMaxSide && settings.max_side <= kMostMaxSide &&
         settings.max_features > 0 && settings.max_features <= kMostFeatures && settings.contrast >= 0 &&
         settings.contrast <= kMostContrast && settings.scale_preference >= 0 &&
         settings.scale_preference <= kMostScalePreference;
}

bool is_sound(const Cells& cells, size_t words) {
  return cells.centres.size() == cells.ends.size() * kDescriptorSize &&
         std::is_sorted(cells.ends.begin(), cells.ends.end()) &&
         (cells.ends.empty() || cells.ends.back() == words);
}

/// Whether the nodes are trees, one after another and depth first, whose leaves are the words in order.
bool is_sound(const Forest& forest, size_t words) {
  size_t next = 0;
  size_t leaves = 0;
  for (const uint32_t root : forest.roots) {
    for (std::vector<size_t> pending = {root}; !pending.empty(); ++next) {
      if (pending.back() != next || next >= forest.nodes.size()) return false;
      pending.pop_back();
      const ForestNode& node = forest.nodes[next];
      if (node.word == ForestNode::kSplit) {
        if (node.low > node.median || node.median > node.high) return false;
        pending.insert(pending.end(), {next + node.right, next + 1});
      } else if (node.word != leaves++) {
        return false;
      }
    }
  }
  return next == forest.nodes.size() && forest.directions.size() == next * kDescriptorSize &&
         (next == 0 || leaves == words);
}

}  // namespace

Vocabulary::Vocabulary(VocabularyParts parts) : parts_(std::move(parts)), id_(checksum(serialise(parts_))) {}

Vocabulary::Vocabulary(std::string_view file, const std::string& name) {
  const std::string_view payload = unseal(kVocabularyFile, file, name).payload;
  parts_ = deserialise<VocabularyParts>(payload);
  id_ = checksum(payload);
  if (size() == 0 || size() > kMaxWords || parts_.centres.size() % kDescriptorSize != 0 ||
      parts_.axes.size() != kDescriptorSize * kDescriptorSize || !is_sound(parts_.extractor) ||
      !is_sound(parts_.cells, size()) || !is_sound(parts_.forest, size())) {
    throw DamageError("its parts do not fit together");
  }
}

std::string Vocabulary::save() const { return seal(kVocabularyFile, serialise(parts_)); }

std::shared_ptr<const Vocabulary> read_vocabulary(const fs::path& file) {
  return read_mapped(
      file, [&](std::string_view bytes) { return std::make_shared<const Vocabulary>(bytes, file.string()); });
}

std::shared_ptr<const Vocabulary> builtin_vocabulary() {
  static const auto vocabulary =
      std::make_shared<const Vocabulary>(builtin_vocabulary_file(), "the built-in vocabulary");
  return vocabulary;
}

}  // namespace bow
