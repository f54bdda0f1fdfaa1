#pragma once

// The words of one item. They lead from the item to its postings, and take about a byte each.

#include <string>
#include <string_view>

#include "bow/vocab/bag.h"

namespace bow {

/// A word, and how many postings the item has under it. That is none for a leaf of a forest that only its
/// histogram counts.
struct WordRun {
  WordId word;
  uint32_t postings;

  bool operator==(const WordRun&) const = default;
};

/// The words of the histogram and of the features. Both are ascending.
std::string pack_words(std::span<const WordId> counted, std::span<const WordId> feature_words);

/// Throws DamageError unless `bytes` is a valid list of words below `words`.
std::vector<WordRun> unpack_words(std::string_view bytes, size_t words);

/// Takes a number of up to 28 bits, seven to a byte, off the front of `bytes`. Throws DamageError.
uint32_t take_varint(std::string_view& bytes);

}  // namespace bow
