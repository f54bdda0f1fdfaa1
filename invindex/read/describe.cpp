#include "bow/invindex/read/describe.h"

#include <fcntl.h>
#include <glib.h>

#include "bow/base/io/envelope.h"
#include "bow/base/support/glib_text.h"
#include "bow/base/support/wording.h"
#include "bow/invindex/sync/removal.h"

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
    if (in_use.is_compact()) {
      const auto trained = models.trained_vocabulary();
      return trained && with_compactness(trained, true)->id() != in_use.id();
    }
    return envelope_of(models.trained_vocabulary_file()) != envelope_of(models.vocabulary_file(in_use.id()));
  } catch (const Error&) {
    return false;  // there has been no training, or a build has just taken it up
  }
}

/// The tiles of a large picture are not counted, since the user sees only the picture.
size_t items_without_tiles(const LiveSegment& part) {
  size_t count = part.live_items;
  for (size_t item = 0; !part.segment->holds_only_photos() && item < part.segment->size(); ++item) {
    if (!part.is_removed(static_cast<LocalId>(item)) && part.segment->location(item).is_tile()) --count;
  }
  return count;
}

std::vector<std::string> kept_out(const Models& models, const Places& places) {
  PathSet paths;
  for (const Exclusion& exclusion : places.exclusions) {
    if (!is_deleted_upload(models, exclusion)) paths.insert(exclusion.path);
  }
  return {paths.begin(), paths.end()};
}

}  // namespace

IndexInfo describe_index(const Models& models, const Commit& commit, Interface interface) {
  const Snapshot& snapshot = commit.snapshot;
  const Vocabulary& vocabulary = snapshot.vocabulary();
  std::error_code error;
  const size_t vocabulary_bytes = fs::file_size(models.vocabulary_file(vocabulary.id()), error);
  const Places& places = commit.manifest.places;
  IndexInfo info{.images = snapshot.file_count(),
                 .items = 0,
                 .words = vocabulary.size(),
                 .bytes = commit.manifest_bytes.size(),
                 .vocabulary_bytes = error ? 0 : vocabulary_bytes,
                 .segments = snapshot.parts().size(),
                 .format = commit.manifest.format,
                 .method = vocabulary.method(),
                 .extractor = vocabulary.extractor().extractor,
                 .folders = {places.folders.begin(), places.folders.end()},
                 .excluded = kept_out(models, places),
                 .advice = {},
                 .compact = vocabulary.is_compact(),
                 .kinds = Kinds(places.kinds),
                 .embedding = places.embedding.name};
  for (const LiveSegment& part : snapshot.parts()) {
    info.items += items_without_tiles(part);
    info.bytes += part.segment->storage()->map().bytes().size();
    if (part.table_file() != nullptr) info.bytes += part.table_file()->map().bytes().size();
  }
  const auto advise = [&](const Message& message) {
    if (!message.empty()) info.advice.push_back(message.in(interface));
  };
  if (awaits_build(models, vocabulary)) {
    advise(worded("a new vocabulary takes over once bow-build-index has reached every photo"));
  } else if (commit.manifest.generations.size() > 1) {
    advise(worded("the rebuilt index takes over once bow-build-index has reached every photo"));
  } else {
    advise(outgrown_advice(models, snapshot.size(), vocabulary));
    if (snapshot.analysis() < kAnalysisVersion && snapshot.size() > 0)
      advise(
          worded("an older bow built this index, which finds less and misread some files, such as white "
                 "drawings on transparency and 16-bit or float TIFFs; run bow-build-index with --rebuild to "
                 "read every photo again{}",
                 fs::exists(models.trained_vocabulary_file()) && !vocabulary.parts().is_whitened()
                     ? worded(", after bow-train for a better vocabulary")
                     : Message("")));
  }
  if (std::ranges::any_of(snapshot.parts(),
                          [](const LiveSegment& part) { return part.segment->is_format_1(); }))
    advise(worded("the index has format 1, which is slow to open; run bow-build-index to convert it"));
  if (!places.lost.empty())
    advise(worded("a repair still lacks {}; run bow-build-index", counted(places.lost.size(), "photo")));
  return info;
}

Message outgrown_advice(const Models& models, size_t photos, const Vocabulary& vocabulary) {
  // Long posting lists make searches slow and words vague. Training again pays only for many times the words.
  constexpr size_t kLongList = 2000;
  const size_t words = suggested_words(photos);
  if (words < 8 * vocabulary.size() ||
      photos * vocabulary.extractor().max_features < kLongList * vocabulary.size())
    return "";
  const GlibText folder(g_shell_quote(models.root().c_str()));
  const std::string commands =
      fmt::format("bow-train --k {0} --models {1} && bow-build-index --models {1}", words, folder.get());
  const Message elsewhere = worded("bow-train, and then bow-build-index");
  return worded("{} photos have outgrown a vocabulary of {} words; for faster and better searches run: {}",
                photos, vocabulary.size(),
                Message(elsewhere.in(Interface::kLibrary), commands, elsewhere.in(Interface::kPython)));
}

}  // namespace bow
