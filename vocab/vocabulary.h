#pragma once

#include <memory>
#include <string>

#include "bow/base/support/lazy.h"
#include "bow/extract/features.h"
#include "bow/vocab/quantise/centroid_index.h"
#include "bow/vocab/quantise/forest.h"

namespace bow {

using WordId = uint32_t;

/// All that a vocabulary file holds.
struct VocabularyParts {
  ExtractorSettings extractor;
  std::vector<uint8_t> centres;  ///< the centre of each word
  std::vector<uint8_t> axes;     ///< 128 orthogonal directions; a signature is a residual's signs along them
  Cells cells;
  Forest forest;  ///< empty for a k-means vocabulary
};

/// The assignment of a feature to a word. A feature can have several.
struct Assignment {
  uint32_t feature;
  WordId word;
  bool counted;  ///< it adds to the word's count; false for a query's extra words
  bool votes;    ///< its residual is part of the word's signature
  bool located;  ///< geometric verification compares the feature with the others of this word
};

enum class Purpose { kIndex, kQuery };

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
  size_t size() const { return parts_.centres.size() / kDescriptorSize; }
  Method method() const { return parts_.forest.roots.empty() ? Method::kKMeans : Method::kForest; }
  const ExtractorSettings& extractor() const { return parts_.extractor; }
  Vectors centres() const { return {parts_.centres, kDescriptorSize}; }
  const ByteMatrix& axes() const { return lookup().axes; }

  /// Builds the lookup structures now, instead of in the first assign().
  void prepare() const { lookup(); }

  /// `descriptors` are ordered best first. Those beyond the extractor's max_features are used only for
  /// verification.
  std::vector<Assignment> assign(std::span<const Descriptor> descriptors, Purpose purpose) const;

 private:
  struct Lookup {
    CentroidIndex centroids;
    ByteMatrix axes;
  };
  const Lookup& lookup() const;

  VocabularyParts parts_;
  uint64_t id_ = 0;
  Lazy<Lookup> lookup_;
};

/// Throws DamageError, whose message does not name the file.
std::shared_ptr<const Vocabulary> read_vocabulary(const std::filesystem::path& file);

/// The vocabulary that is compiled in.
std::shared_ptr<const Vocabulary> builtin_vocabulary();

}  // namespace bow
