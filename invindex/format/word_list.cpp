#include "bow/invindex/format/word_list.h"

#include <algorithm>

#include "bow/base/error.h"

namespace bow {
namespace {

// Each word is a varint: its difference from the previous word, then two bits for its number of postings. The
// value kCountEscape means three or more, and the remainder follows in another varint.
constexpr uint32_t kCountEscape = 3;

[[noreturn]] void throw_inconsistent() { throw DamageError("the words of a photo contradict themselves"); }

void put_varint(std::string& bytes, uint32_t value) {
  for (; value >= 128; value >>= 7) bytes.push_back(static_cast<char>(value | 128));
  bytes.push_back(static_cast<char>(value));
}

}  // namespace

uint32_t take_varint(std::string_view& bytes) {
  uint32_t value = 0;
  for (int shift = 0; shift < 28 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    value |= (byte & 127U) << shift;
    if (byte < 128) return value;
  }
  throw_inconsistent();
}

std::string pack_words(std::span<const WordId> counted, std::span<const WordId> feature_words) {
  std::vector<WordId> words;
  words.reserve(counted.size() + feature_words.size());
  std::ranges::set_union(counted, feature_words, std::back_inserter(words));
  words.erase(std::unique(words.begin(), words.end()), words.end());
  std::string bytes;
  WordId last = 0;
  size_t feature = 0;
  for (const WordId word : words) {
    uint32_t count = 0;
    for (; feature < feature_words.size() && feature_words[feature] == word; ++feature) ++count;
    put_varint(bytes, (word - last) << 2 | std::min(count, kCountEscape));
    if (count >= kCountEscape) put_varint(bytes, count - kCountEscape);
    last = word;
  }
  return bytes;
}

std::vector<WordRun> unpack_words(std::string_view bytes, size_t words) {
  std::vector<WordRun> runs(bytes.size());
  size_t count = 0;
  size_t postings = 0;
  for (WordId word = 0; !bytes.empty(); ++count) {
    const uint32_t code = take_varint(bytes);
    word += code >> 2;
    runs[count] = {word, (code & 3) + ((code & 3) == kCountEscape ? take_varint(bytes) : 0)};
    postings += runs[count].postings;
    if (word >= words || postings > kMostFeatures || (code >> 2 == 0 && count > 0)) throw_inconsistent();
  }
  runs.resize(count);
  return runs;
}

}  // namespace bow
