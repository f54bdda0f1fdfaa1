// libFuzzer targets for the readers of stored files; BOW_FUZZ names one, and scripts/fuzz runs them all.
// An input is read as it is, and again with its checksums made right, to reach the checks behind them.

#include <fcntl.h>
#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <map>

#include "bow/base/io/bytes.h"
#include "bow/base/io/envelope.h"
#include "bow/base/parallel.h"
#include "bow/invindex/read/snapshot.h"

namespace bow {
namespace {

namespace format = segment_format;

/// A refusal is the right answer to nearly every input.
template <class Read>
void attempt(const Read& read) {
  try {
    read();
  } catch (const Error&) {
    return;
  }
}

void require(bool truth) {
  if (!truth) std::abort();
}

std::string resealed(std::string_view file) {
  return seal(file.substr(0, 8), file.substr(std::min(file.size(), kEnvelopeBytes)));
}

std::string resealed_segment(std::string_view file) {
  if (file.size() < format::kBodyOffset) return "";
  format::Header header{};
  std::memcpy(&header, file.data() + kEnvelopeBytes, sizeof header);
  const std::string_view body = file.substr(format::kBodyOffset, header.body_size);
  header.body_size = body.size();
  std::string whole = seal(format::kMagic, bytes_of_value(header));
  whole.resize(format::kBodyOffset);
  whole += body;
  for (size_t block = 0; block * format::kBlockBytes < body.size(); ++block) {
    whole += bytes_of_value(checksum(body.substr(block * format::kBlockBytes, format::kBlockBytes),
                                     format::block_seed(header.id, block)));
  }
  return whole;
}

void read_vocabulary(std::string_view file) {
  const Vocabulary vocabulary(file, "input");
  std::array<Descriptor, 3> descriptors{};
  descriptors[1].fill(45);
  descriptors[2].fill(255);
  for (const Purpose purpose : {Purpose::kIndex, Purpose::kQuery}) {
    for (const WordId word : quantise(vocabulary, descriptors, purpose).bag.words)
      require(word < vocabulary.size());
  }
}

void read_manifest(std::string_view file) {
  Manifest manifest = parse_manifest(file, "input");
  const std::string saved = save_manifest(manifest);
  require(save_manifest(parse_manifest(saved, "saved")) == saved);
  for (const SegmentRef& ref : manifest.generations[0].segments) {
    for (const Move& move : ref.moves) move.apply(manifest.home);
  }
}

void read_segment(std::string_view bytes) {
  static const int memory = ::memfd_create("segment", 0);
  static const std::string path = "/proc/self/fd/" + std::to_string(memory);
  File(path, O_WRONLY | O_TRUNC).write_at(0, bytes);
  const auto segment = std::make_shared<const Segment>(path);
  // Only the size of the vocabulary matters here.
  VocabularyParts parts;
  parts.centres.resize(segment->words() * kDescriptorSize);
  const Snapshot snapshot(std::make_shared<const Vocabulary>(std::move(parts)),
                          {LiveSegment(segment, {0, 0, {0}, {}})});
  for (const PhotoId photo : snapshot.photos()) attempt([&] { snapshot.record(photo); });
  for (WordId word = 0; word < segment->words(); ++word) {
    snapshot.photos_with(word);
    checksum(bytes_of(segment->counts_of(word)), checksum(bytes_of(segment->signatures_of(word))));
  }
  checksum(bytes_of(segment->word_counts()));
  segment->check();
}

void read_layout(std::string_view bytes) {
  const LocalFeatures layout = unpack_features(bytes, 70'000);
  require(layout.feature_words.size() == layout.places.size() &&
          layout.signatures.size() == layout.places.size());
  require(unpack_features(pack_features(layout), 70'000).feature_words == layout.feature_words);
}

struct Target {
  void (*read)(std::string_view);
  std::string (*reseal)(std::string_view);
};

Target chosen_target() {
  limit_threads(1);
  const std::map<std::string, Target> targets = {{"vocabulary", {read_vocabulary, resealed}},
                                                 {"manifest", {read_manifest, resealed}},
                                                 {"segment", {read_segment, resealed_segment}},
                                                 {"layout", {read_layout, nullptr}}};
  const char* name = std::getenv("BOW_FUZZ");
  return targets.at(name != nullptr ? name : "segment");
}

}  // namespace
}  // namespace bow

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const bow::Target target = bow::chosen_target();
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  bow::attempt([&] { target.read(input); });
  if (target.reseal != nullptr) bow::attempt([&] { target.read(target.reseal(input)); });
  return 0;
}
