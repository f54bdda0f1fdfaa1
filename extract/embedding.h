#pragma once

// A learned description of a whole picture, from an ONNX model.

#include <array>
#include <memory>
#include <span>
#include <string>

#include "bow/extract/image.h"

namespace bow {

/// A model, and how a picture is prepared for it. An index records this.
struct EmbeddingModel {
  bool empty() const { return name.empty(); }
  /// It is the same wherever the file lies, and zero for no model.
  uint64_t id() const;

  std::string name;       ///< `dinov2-small`, or the absolute path of a file
  uint64_t checksum = 0;  ///< of that file
  uint32_t side = 224;    ///< of the input, unless the model fixes it
  /// Red, green and blue run from 0 to 1, and are then standardised. The defaults are those of ImageNet.
  std::array<float, 3> mean = {0.485F, 0.456F, 0.406F};
  std::array<float, 3> deviation = {0.229F, 0.224F, 0.225F};
};

/// The size of an embedding is a multiple of the first of these, and at most the second.
constexpr size_t kEmbeddingStep = 64;
constexpr size_t kMostEmbeddingBytes = 512;

/// Only the direction of `values` has a meaning.
struct Embedding {
  bool empty() const { return values.empty(); }

  uint64_t model = 0;  ///< its id
  std::vector<int8_t> values = {};
};

/// Rounds a vector to bytes. A long one is folded with random signs, which keeps cosines on average
/// (Charikar, Chen and Farach-Colton, 2002).
Embedding embedding_of(std::span<const float> vector, uint64_t model);

class OnnxSession;

/// Any number of threads may share it.
class Embedder {
 public:
  /// Throws an Error unless the file is there, has that checksum and is a model that takes pictures.
  explicit Embedder(const EmbeddingModel& model);

  Embedding embed(const Image& image, std::string_view profile = {}) const;

 private:
  EmbeddingModel model_;
  std::shared_ptr<const OnnxSession> session_;
  bool channels_last_ = false;
  Size size_;
};

/// Null for no model. The latest is kept loaded.
std::shared_ptr<const Embedder> embedder_of(const EmbeddingModel& model);

/// The model that a user's `name` stands for, with the default preparation.
EmbeddingModel find_embedding_model(const std::string& name);

}  // namespace bow
