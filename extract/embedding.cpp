#include "bow/extract/embedding.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "bow/base/io/bytes.h"
#include "bow/base/io/files.h"
#include "bow/base/support/random.h"
#include "bow/base/support/recent_values.h"
#include "bow/base/support/wording.h"
#include "bow/extract/embedding/onnx_session.h"
#include "bow/extract/formats/colour_profile.h"
#include "bow/extract/opencv.h"

namespace bow {
namespace {

constexpr std::string_view kFetchedModel = "dinov2-small";
constexpr int64_t kMostInputSide = 4096;

std::string read_model(const std::string& name) {
  const fs::path file = name == kFetchedModel ? embedding_cache() / (name + ".onnx") : fs::path(name);
  if (fs::exists(file)) return read_file(file);
  if (name == kFetchedModel)
    throw Error(fmt::format("the model {} has not been fetched", name), "run bow-fetch-embedding " + name);
  throw Error(fmt::format("there is no model {}", name),
              worded("give --embedding the path of an ONNX file, or {}", kFetchedModel));
}

/// One vector of what a model gives: the first of its tokens, or the mean of a map of features.
std::vector<float> pooled(Tensor output) {
  if (output.values.empty()) throw Error("its first output is empty");
  if (output.shape.size() == 3 && output.shape[2] > 1) output.values.resize(output.shape[2]);
  if (output.shape.size() != 4) return std::move(output.values);
  std::vector<float> sums(output.shape[1]);
  for (size_t i = 0; i < output.values.size(); ++i)
    sums[i / (output.values.size() / sums.size())] += output.values[i];
  return sums;
}

}  // namespace

Embedding embedding_of(std::span<const float> vector, uint64_t model) {
  std::vector<float> folded(
      std::min(kMostEmbeddingBytes, (vector.size() + kEmbeddingStep - 1) / kEmbeddingStep * kEmbeddingStep));
  Random random(1);
  for (size_t i = 0; i < vector.size(); ++i) {
    if (std::isfinite(vector[i]))
      folded[i % folded.size()] += i < folded.size() || random() % 2 == 0 ? vector[i] : -vector[i];
  }
  const auto [least, most] = std::ranges::minmax(folded);
  const float largest = std::max(-least, most);
  std::vector<int8_t> bytes(folded.size());
  // All zeros would stand for a missing embedding.
  if (!std::isnormal(largest)) bytes.back() = 1;
  for (size_t i = 0; i < folded.size() && std::isnormal(largest); ++i)
    bytes[i] = static_cast<int8_t>(std::lrint(folded[i] / largest * INT8_MAX));
  return {model, std::move(bytes)};
}

uint64_t EmbeddingModel::id() const {
  if (empty()) return 0;
  return bow::checksum(bytes_of(deviation), bow::checksum(bytes_of(mean), checksum + side)) | 1;
}

Embedder::Embedder(const EmbeddingModel& model) : model_(model) {
  const std::string bytes = read_model(model.name);
  if (checksum(bytes) != model.checksum) {
    throw Error(fmt::format("{} is not the model that the index holds", model.name),
                worded("put that one back, or give bow-build-index --rebuild and --embedding"));
  }
  OnnxSession::require_runtime();
  try {
    session_ = std::make_shared<const OnnxSession>(bytes);
    const std::vector<int64_t>& shape = session_->input_shape();
    if (shape.size() != 4 || shape[0] > 1 || std::ranges::max(shape) > kMostInputSide)
      throw Error("its input is not one picture");
    channels_last_ = shape[1] != 3 && shape[3] == 3;
    const auto side = [&](size_t axis) {
      return static_cast<int>(shape[axis] > 0 ? shape[axis] : model.side);
    };
    size_ = channels_last_ ? Size{side(2), side(1)} : Size{side(3), side(2)};
  } catch (const Error& error) {
    throw Error(worded("cannot use the model {}: {}", model.name, error.cause()));
  }
}

Embedding Embedder::embed(const Image& image, std::string_view profile) const {
  Image small(size_, image.channels);
  const bool reduces = image.width >= size_.width && image.height >= size_.height;
  cv::resize(as_mat(image), as_mat(small), {size_.width, size_.height}, 0, 0,
             reduces ? cv::INTER_AREA : cv::INTER_CUBIC);
  small = to_rgb(in_srgb(std::move(small), profile));

  Tensor input{{1, 3, size_.height, size_.width}, std::vector<float>(small.pixels.size())};
  if (channels_last_) input.shape = {1, size_.height, size_.width, 3};
  const size_t pixels = small.pixels.size() / 3;
  for (size_t i = 0; i < small.pixels.size(); ++i) {
    input.values[channels_last_ ? i : i % 3 * pixels + i / 3] =
        (static_cast<float>(small.pixels[i]) / 255 - model_.mean[i % 3]) / model_.deviation[i % 3];
  }
  try {
    return embedding_of(pooled(session_->run(input)), model_.id());
  } catch (const Error& error) {
    throw Error(worded("cannot use the model {}: {}", model_.name, error.cause()));
  }
}

std::shared_ptr<const Embedder> embedder_of(const EmbeddingModel& model) {
  if (model.empty()) return nullptr;
  // It is never freed, since the runtime may be gone by the end of the process.
  static auto* const loaded = new RecentValues<uint64_t, Embedder>(1);
  // Threads wait for the one that loads it.
  static std::mutex loading;
  const std::lock_guard lock(loading);
  return loaded->get(model.id(), [&] { return Embedder(model); });
}

EmbeddingModel find_embedding_model(const std::string& name) {
  const std::string known = name == kFetchedModel ? name : absolute_path(name);
  return {known, checksum(read_model(known))};
}

}  // namespace bow
