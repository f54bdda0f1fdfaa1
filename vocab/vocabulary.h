#pragma once

#include <memory>
#include <string>

#include "bow/base/support/lazy.h"
#include "bow/extract/features.h"
#include "bow/vocab/quantise/centroid_index.h"
#include "bow/vocab/quantise/descriptor_map.h"
#include "bow/vocab/quantise/forest.h"

namespace bow {

using WordId = uint32_t;

/// The features that a compact index keeps of a photo. With its appearance, they take under 8 KB.
constexpr uint32_t kCompactFeatures = 380;

/// All that a vocabulary file holds.
struct VocabularyParts {
  /// The words of format 1 lie among the descriptors themselves, and later ones among whitened descriptors.
  bool is_whitened() const { return !whitening.mean.empty(); }
  size_t dimension() const { return is_whitened() ? kMappedSize : kDescriptorSize; }

  ExtractorSettings extractor;
  LearnedWhitening whitening;
  std::vector<uint8_t> centres;  ///< the centre of each word
  Cells cells = {};
  Forest forest = {};              ///< empty for a k-means vocabulary
  std::vector<uint8_t> axes = {};  ///< instead of a whitening, format 1 has 128 orthogonal directions
  bool compact = false;            ///< an index with it keeps at most kCompactFeatures of a photo
};

/// The words of some descriptors.
struct Assignments {
  std::vector<uint8_t> points;  ///< the mapped descriptors
  /// As many for each descriptor as were asked for, nearest first. A missing one has the id UINT32_MAX.
  std::vector<Neighbour> nearest;
  std::vector<Arrival> counted;  ///< what a histogram counts: the nearest word, or every leaf that is reached
};

/// Maps descriptors to words, each of which has a centre.
class Vocabulary {
 public:
  explicit Vocabulary(VocabularyParts parts);
  /// Reads the bytes of a vocabulary file. Throws DamageError, whose message does not name the file.
  Vocabulary(std::string_view file, const std::string& name);

  /// The bytes of its file.
  std::string save() const;

  /// A hash of everything in it.
  uint64_t id() const { return id_; }
  const VocabularyParts& parts() const { return parts_; }
  size_t size() const { return size_; }
  /// An upright feature has its word plus size(), so that it meets only other upright ones. A histogram
  /// counts the oriented features alone, and so does not depend on how its photo is turned.
  bool has_upright_words() const {
    return parts_.extractor.extractor == Extractor::kFast &&
           parts_.extractor.variant == SiftVariant::kRetrieval;
  }
  /// One past the last word that a feature can have.
  size_t posting_lists() const { return has_upright_words() ? 2 * size() : size(); }
  Method method() const { return parts_.forest.roots.empty() ? Method::kKMeans : Method::kForest; }
  bool is_compact() const { return parts_.compact; }
  /// How a photo is read for an index.
  ExtractorSettings extractor() const;
  Vectors centres() const { return {parts_.centres, parts_.dimension()}; }
  /// The centres in the space of Assignments::points.
  Vectors mapped_centres() const {
    return parts_.is_whitened() ? centres() : Vectors(lookup().mapped_centres, kMappedSize);
  }

  /// The pseudo-inverse of the whitening, as kMappedSize rows of kDescriptorSize.
  const std::vector<float>& unwhitening() const;

  /// Builds the lookup structures now, instead of in the first assign().
  void prepare() const { lookup(); }

  /// Finds the `count` nearest words of each descriptor. A forest looks among the leaves that it reaches.
  Assignments assign(std::span<const Descriptor> descriptors, size_t count) const;

 private:
  struct Lookup {
    DescriptorMap map;
    CentroidIndex centroids;
    std::vector<uint8_t> mapped_centres;  ///< for format 1
  };
  const Lookup& lookup() const;

  VocabularyParts parts_;
  size_t size_ = 0;
  uint64_t id_ = 0;
  Lazy<Lookup> lookup_;
  Lazy<std::vector<float>> unwhitening_;
};

/// The same words for a compact index, or for a full one.
std::shared_ptr<const Vocabulary> with_compactness(std::shared_ptr<const Vocabulary> vocabulary,
                                                   bool compact);

/// Throws DamageError, whose message does not name the file.
std::shared_ptr<const Vocabulary> read_vocabulary(const std::filesystem::path& file);

/// The vocabulary that is compiled in.
std::shared_ptr<const Vocabulary> builtin_vocabulary();

}  // namespace bow
