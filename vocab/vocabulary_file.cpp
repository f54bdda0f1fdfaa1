#include <algorithm>

#include "bow/base/io/archive.h"
#include "bow/base/io/bytes.h"
#include "bow/base/io/envelope.h"
#include "bow/base/os/embed.h"
#include "bow/base/os/mapped_file.h"
#include "bow/vocab/kmeans.h"
#include "bow/vocab/vocabulary.h"

BOW_EMBED(builtin_vocabulary_file, "models/builtin.bow")

namespace bow {

void describe(auto& fields, ForestNode& node) {
  fields(node.word, node.right, node.low, node.median, node.high);
}

namespace {

constexpr FileKind kVocabularyFile{"BOWVOCAB", 2};

/// The payload of one version of the file. Version 2 appends to version 1.
template <uint32_t kVersion>
struct StoredParts : VocabularyParts {};

template <uint32_t kVersion>
void describe(auto& fields, StoredParts<kVersion>& parts) {
  ExtractorSettings& settings = parts.extractor;
  const auto as_number = [&]<class T>(T& value) {
    auto number = static_cast<uint32_t>(value);
    fields(number);
    value = static_cast<T>(number);
  };
  as_number(settings.extractor);
  fields(settings.max_side, settings.max_features, settings.contrast, settings.scale_preference);
  fields(parts.centres, parts.axes, parts.cells.centres, parts.cells.ends);
  fields(parts.forest.roots, parts.forest.nodes, parts.forest.directions);
  if (kVersion == 1) return;
  as_number(settings.variant);
  as_number(parts.compact);
  fields(parts.whitening.directions, parts.whitening.mean);
}

/// A vocabulary of version 1 is written as it was read, since an index knows it by the hash of its payload.
uint32_t version_of(const VocabularyParts& parts) { return parts.is_whitened() || parts.compact ? 2 : 1; }

std::string payload_of(const VocabularyParts& parts) {
  StoredParts<1> first{parts};
  return version_of(parts) == 1 ? serialise(first) : serialise(StoredParts<2>{std::move(first)});
}

bool is_sound(const ExtractorSettings& settings) {
  return static_cast<size_t>(settings.extractor) < kExtractorNames.size() &&
         static_cast<size_t>(settings.variant) < kSiftVariantNames.size() &&
         settings.max_side >= kLeastMaxSide && settings.max_side <= kMostMaxSide &&
         settings.max_features > 0 && settings.max_features <= kMostFeatures && settings.contrast >= 0 &&
         settings.contrast <= kMostContrast && settings.scale_preference >= 0 &&
         settings.scale_preference <= kMostScalePreference;
}

bool is_sound(const Cells& cells, size_t words, size_t dimension) {
  return cells.centres.size() == cells.ends.size() * dimension &&
         std::is_sorted(cells.ends.begin(), cells.ends.end()) &&
         (cells.ends.empty() || cells.ends.back() == words);
}

/// Whether the nodes are trees, one after another and depth first, whose leaves are the words in order.
bool is_sound(const Forest& forest, size_t words, size_t dimension) {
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
  return next == forest.nodes.size() && forest.directions.size() == next * dimension &&
         (next == 0 || leaves == words);
}

bool is_sound(const VocabularyParts& parts) {
  const size_t dimension = parts.dimension();
  const size_t words = parts.centres.size() / dimension;
  const bool has_map = parts.is_whitened()
                           ? parts.whitening.mean.size() == kDescriptorSize &&
                                 parts.whitening.directions.size() == kMappedSize * kDescriptorSize
                           : parts.axes.size() == kDescriptorSize * kDescriptorSize;
  return words > 0 && words <= kMaxWords && parts.centres.size() % dimension == 0 && has_map &&
         is_sound(parts.extractor) && is_sound(parts.cells, words, dimension) &&
         is_sound(parts.forest, words, dimension);
}

}  // namespace

Vocabulary::Vocabulary(VocabularyParts parts)
    : parts_(std::move(parts)), size_(centres().size()), id_(checksum(payload_of(parts_))) {}

Vocabulary::Vocabulary(std::string_view file, const std::string& name) {
  const auto [version, payload] = unseal(kVocabularyFile, file, name);
  parts_ = version == 1 ? VocabularyParts(deserialise<StoredParts<1>>(payload))
                        : deserialise<StoredParts<2>>(payload);
  size_ = centres().size();
  id_ = checksum(payload);
  if (!is_sound(parts_) || version != version_of(parts_)) throw DamageError("its parts do not fit together");
}

std::string Vocabulary::save() const {
  return seal({kVocabularyFile.magic, version_of(parts_)}, payload_of(parts_));
}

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
