#pragma once

#include "bow/vocab/quantise/byte_matrix.h"

namespace bow {

/// A mapped descriptor has this many components, and a signature has a bit for each.
constexpr size_t kMappedSize = 64;

/// A linear map of descriptors that is learned from true matches (Mikolajczyk and Matas, 2007). It shrinks
/// the directions in which two views of one point differ.
struct LearnedWhitening {
  std::vector<uint8_t> directions;  ///< kMappedSize of them; a component is its byte less 128
  std::vector<uint8_t> mean;        ///< the descriptor that goes to the origin
};

/// Takes descriptors to the space in which signatures are made. A component is its byte less 128.
class DescriptorMap {
 public:
  /// Whitens, and scales each result to one length.
  explicit DescriptorMap(const LearnedWhitening& whitening);
  /// Projects on the first orthogonal axes of a vocabulary of format 1.
  explicit DescriptorMap(Vectors axes);

  /// kMappedSize bytes for each descriptor, the same on every CPU.
  std::vector<uint8_t> operator()(Vectors descriptors) const;

 private:
  DescriptorMap(Vectors directions, std::span<const uint8_t> mean, float gain);

  ByteMatrix directions_;
  std::vector<int32_t> origin_;
  float gain_;  ///< zero to scale each result to one length
};

}  // namespace bow
