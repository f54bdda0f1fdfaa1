#pragma once

// ONNX Runtime is loaded when a model first needs it, so bow builds and runs without it.

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace bow {

/// Where bow-fetch-embedding puts the runtime and the models.
std::filesystem::path embedding_cache();

struct Tensor {
  std::vector<int64_t> shape;
  std::vector<float> values;
};

/// A model with one input of floats. Its calls throw an Error with the cause alone.
class OnnxSession {
 public:
  /// Throws an Error that says how to get ONNX Runtime, if that cannot be loaded.
  static void require_runtime();

  explicit OnnxSession(std::string_view model);

  /// A dimension that the model leaves open is negative.
  const std::vector<int64_t>& input_shape() const { return input_shape_; }

  /// Returns the first output. It runs on this thread alone, and any number of threads may call it at once.
  Tensor run(const Tensor& input) const;

 private:
  std::shared_ptr<void> session_;
  std::string input_name_;
  std::string output_name_;
  std::vector<int64_t> input_shape_;
};

}  // namespace bow
