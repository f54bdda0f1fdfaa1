#include "bow/invindex/info.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>

#include "bow/base/io/envelope.h"
#include "bow/base/text.h"
#include "bow/invindex/training.h"

namespace bow {

namespace {

/// The envelope of a file holds the checksum of the rest.
std::string envelope_of(const fs::path& file) {
  std::string bytes;
  File(file, O_RDONLY).read_up_to(bytes, kEnvelopeBytes);
  return bytes;
}

bool awaits_build(const Models& models, const Vocabulary& in_use) {
  try {
    return envelope_of(models.trained_vocabulary_file()) != envelope_of(models.vocabulary_file(in_use.id()));
  } catch (const Error&) {
    return false;  // there has been no training, or a build has just taken it up
  }
}

}  // namespace

IndexInfo describe_index(const Models& models, const Commit& commit) {
  const Snapshot& snapshot = commit.snapshot;
  const Vocabulary& vocabulary = snapshot.vocabulary();
  std::error_code error;
  const size_t vocabulary_bytes = fs::file_size(models.vocabulary_file(vocabulary.id()), error);
  IndexInfo info{snapshot.size(),
                 vocabulary.size(),
                 commit.manifest_bytes.size(),
                 error ? 0 : vocabulary_bytes,
                 snapshot.parts().size(),
                 kFormatVersion,
                 vocabulary.method(),
                 vocabulary.extractor().extractor,
                 commit.manifest.folders,
                 {}};
  for (const LiveSegment& part : snapshot.parts()) info.bytes += part.segment->bytes();
  if (awaits_build(models, vocabulary)) {
    info.advice.emplace_back("a new vocabulary takes over once bow-build-index has reached every photo");
  } else if (std::string advice = outgrown_advice(models, info.images, vocabulary); !advice.empty()) {
    info.advice.push_back(std::move(advice));
  }
  if (!commit.manifest.lost.empty()) {
    info.advice.push_back(fmt::format("a repair still lacks {}; run bow-build-index",
                                      counted(commit.manifest.lost.size(), "photo")));
  }
  return info;
}

std::vector<std::string> check_models(const Models& models) {
  const auto latest = [&] {
    try {
      return read_manifest_bytes(models);
    } catch (const DamageError&) {
      return std::string();
    }
  };
  while (true) {
    const std::string bytes = latest();
    std::vector<std::string> damage;
    const auto check = [&](const auto& step) {
      try {
        step();
      } catch (const Error& error) {
        if (std::find(damage.begin(), damage.end(), error.what()) == damage.end())
          damage.emplace_back(error.what());
      }
    };
    Manifest manifest;
    check([&] { models.trained_vocabulary(); });
    check([&] { starting_folders(models); });
    if (const fs::path copy = models.manifest_copy(); fs::exists(copy)) {
      check([&] { manifest = load_manifest(models, copy, read_file(copy)); });
    }
    check([&] { manifest = load_manifest(models, models.manifest_file(), read_manifest_bytes(models)); });
    for (const Generation& generation : manifest.generations) {
      check([&] { open_vocabulary(models, generation.vocabulary); });
      for (const SegmentRef& ref : generation.segments) check([&] { open_segment(models, ref.id)->check(); });
    }
    // A file that a writer has merged away in the meantime is no damage.
    if (damage.empty() || latest() == bytes) return damage;
  }
}

}  // namespace bow
