// libFuzzer targets for the readers of stored files; BOW_FUZZ names one, and scripts/fuzz runs them all.
// An input is read as it is, and again with its checksums made right, to reach the checks behind them.

#include <fcntl.h>
#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <numeric>

#include "bow/base/io/bytes.h"
#include "bow/base/io/envelope.h"
#include "bow/base/parallel.h"
#include "bow/invindex/format/format_1.h"
#include "bow/invindex/format/segment_writer.h"
#include "bow/invindex/read/snapshot.h"
#include "bow/invindex/sync/moves.h"
#include "bow/vocab/query_terms.h"

namespace bow {
namespace {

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

/// The magic and the version that the input claims.
FileKind kind_of(std::string_view file) {
  uint32_t version = 0;
  file.substr(std::min<size_t>(8, file.size())).copy(reinterpret_cast<char*>(&version), sizeof version);
  return {file.substr(0, 8), version};
}

std::string resealed(std::string_view file) {
  return seal(kind_of(file), file.substr(std::min(file.size(), kEnvelopeBytes)));
}

std::string resealed_sections(std::string_view file) {
  if (file.size() < kBodyAlignment) return "";
  uint64_t size = 0;
  std::memcpy(&size, file.data() + 16, sizeof size);
  std::string payload(file.substr(kEnvelopeBytes, std::max(size, sizeof(SectionHeader))));
  const size_t body_offset =
      (kEnvelopeBytes + payload.size() + kBodyAlignment - 1) / kBodyAlignment * kBodyAlignment;
  if (body_offset > file.size()) return "";
  SectionHeader header{};
  std::memcpy(&header, payload.data(), sizeof header);
  const std::string_view body = file.substr(body_offset, header.body_size);
  header.body_size = body.size();
  std::memcpy(payload.data(), &header, sizeof header);
  std::string whole = seal(kind_of(file), payload);
  whole.resize(body_offset);
  whole += body;
  return whole + BlockLayout::of_version(kind_of(file).version).checksums(body, header.id, 0);
}

/// A path that leads to `bytes`.
const std::string& file_of(std::string_view bytes) {
  static const std::string path = "/proc/self/fd/" + std::to_string(::memfd_create("input", 0));
  File(path, O_WRONLY | O_TRUNC).write_at(0, bytes);
  return path;
}

void read_vocabulary_bytes(std::string_view file) {
  const Vocabulary vocabulary(file, "input");
  Features features{{9, 9}, {{1, 1, 1}, {2, 2, 2}, {3, 3, 3, kUprightAngle}}, std::vector<Descriptor>(3)};
  features.descriptors[1].fill(45);
  features.descriptors[2].fill(255);
  for (const WordId word : quantise(vocabulary, features).features.words)
    require(word < vocabulary.posting_lists());
  const QuantisedQuery query = quantise_query(vocabulary, features);
  for (const WordId word : query.bag.words) require(word < vocabulary.size());
  for (const QueryTerm& term : query.terms.terms) require(term.word < vocabulary.posting_lists());
}

/// A manifest of format 1 is migrated by saving it.
void read_manifest(std::string_view file) {
  Manifest manifest = parse_manifest(file, "input");
  const std::string saved = save_manifest(manifest);
  require(save_manifest(parse_manifest(saved, "saved")) == saved);
  follow_move(manifest.home, Models("/none/models"), manifest.places, {});
}

void read_file_table(std::string_view bytes) {
  const auto file = std::make_shared<const SectionFile>(file_of(bytes), kFileTableFile);
  const auto table = stored_file_table(file, file->header().items);
  for (size_t row = 0; row < file->header().items; ++row) attempt([&] { table->row(row); });
}

/// Reads all of a segment of either format, and merges it into a new one, which must be whole.
void read_segment(std::string_view bytes) {
  const auto segment = std::make_shared<const Segment>(file_of(bytes));
  if (segment->posting_lists() > 70'000) return;  // no vocabulary would accept it
  // Only the size of the vocabulary matters here.
  VocabularyParts parts;
  parts.centres.resize(segment->posting_lists() * kDescriptorSize);
  const std::vector<Root> roots = {{1, "/photos", {}}};
  const Snapshot whole(std::make_shared<const Vocabulary>(std::move(parts)), {new_live_segment(segment)},
                       roots);
  const Snapshot snapshot = segment->files() > 1 ? whole.without(std::vector<FileId>{0}) : whole;
  for (const ItemId item : snapshot.items()) attempt([&] { snapshot.record(snapshot.file_of(item).id); });
  const ItemLists& lists = segment->postings().lists;
  for (const WordId word : lists.used_words()) lists.items(lists.range(word));
  Selection all{segment.get(), std::vector<LocalId>(segment->files()), snapshot.parts()[0].rows()};
  std::iota(all.files.begin(), all.files.end(), 0);
  const fs::path file = write_segment(fs::temp_directory_path(), snapshot.vocabulary(), {&all, 1});
  try {
    Segment(file).storage()->check();
  } catch (const Error&) {
    std::abort();
  }
  fs::remove(file);
}

void read_layout(std::string_view bytes) {
  const LocalFeatures features = format_1::Layout(bytes).features(70'000, {});
  size_t postings = 0;
  for (const WordRun run : unpack_words(pack_words({}, features.words), 70'000)) postings += run.postings;
  require(postings == features.keypoints.size());
}

struct Target {
  void (*read)(std::string_view);
  std::string (*reseal)(std::string_view);
};

Target chosen_target() {
  limit_threads(1);
  const std::map<std::string, Target> targets = {{"vocabulary", {read_vocabulary_bytes, resealed}},
                                                 {"manifest", {read_manifest, resealed}},
                                                 {"segment", {read_segment, resealed_sections}},
                                                 {"files", {read_file_table, resealed_sections}},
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
