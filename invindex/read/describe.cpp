#include "bow/invindex/read/describe.h"

#include <fcntl.h>
#include <glib.h>

#include "bow/base/io/envelope.h"
#include "bow/base/support/wording.h"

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

IndexInfo describe_index(const Models& models, const Commit& commit, Interface interface) {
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
  const auto advise = [&](const Message& message) {
    if (!message.empty()) info.advice.push_back(message.in(interface));
  };
  advise(awaits_build(models, vocabulary)
             ? worded("a new vocabulary takes over once bow-build-index has reached every photo")
             : outgrown_advice(models, info.images, vocabulary));
  if (!commit.manifest.lost.empty())
    advise(worded("a repair still lacks {}; run bow-build-index",
                  counted(commit.manifest.lost.size(), "photo")));
  return info;
}

Message outgrown_advice(const Models& models, size_t photos, const Vocabulary& vocabulary) {
  // Long posting lists make searches slow and words vague. Training again pays only for many times the words.
  constexpr size_t kLongList = 2000;
  const size_t words = suggested_words(photos);
  if (words < 8 * vocabulary.size() ||
      photos * vocabulary.extractor().max_features < kLongList * vocabulary.size())
    return "";
  const std::unique_ptr<gchar, decltype(&g_free)> folder(g_shell_quote(models.root().c_str()), g_free);
  const std::string commands =
      fmt::format("bow-train --k {0} --models {1} && bow-build-index --models {1}", words, folder.get());
  const Message elsewhere = worded("bow-train, and then bow-build-index");
  return worded("{} photos have outgrown a vocabulary of {} words; for faster and better searches run: {}",
                photos, vocabulary.size(),
                Message(elsewhere.in(Interface::kLibrary), commands, elsewhere.in(Interface::kPython)));
}

}  // namespace bow
