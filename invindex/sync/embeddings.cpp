#include "bow/invindex/sync/embeddings.h"

#include "bow/base/support/wording.h"
#include "bow/invindex/format/segment_writer.h"
#include "bow/invindex/write/crash_journal.h"

namespace bow {
namespace {

/// A segment is written again after this many files, or after an eighth of its own if that is more. That
/// bounds both the work that a kill can lose and the time spent on copying.
constexpr size_t kFilesBetweenCommits = 512;

using Embeddings = std::map<size_t, Embedding>;  // by item

std::vector<size_t> items_to_embed(const Segment& segment, size_t file, uint64_t model) {
  const Content content = segment.content(file);
  std::vector<size_t> items;
  for (size_t item = content.first_item; item < content.first_item + content.items; ++item) {
    if (!segment.location(item).is_tile() && segment.embedding(item, model).empty()) items.push_back(item);
  }
  return items;
}

class EmbeddingCompleter {
 public:
  EmbeddingCompleter(Writer& writer, Monitor monitor)
      : writer_(writer), model_(writer.places().embedding), monitor_(std::move(monitor)) {}

  size_t run() {
    const Snapshot before = writer_.generations[0];
    std::vector<std::vector<IndexedFile>> lacking(before.parts().size());
    for (size_t number = 0; number < lacking.size() && !model_.empty(); ++number) {
      const LiveSegment& part = before.parts()[number];
      for (size_t file = 0; file < part.segment->files(); ++file) {
        if (part.is_removed_file(file)) continue;
        const std::vector<size_t> items = items_to_embed(*part.segment, file, model_.id());
        if (!items.empty())
          lacking[number].push_back(before.file_of(static_cast<ItemId>(part.first + items[0])));
      }
      total_ += lacking[number].size();
    }
    PathSet paths;
    for (const std::vector<IndexedFile>& files : lacking) {
      for (const IndexedFile& file : files) paths.insert(file.path);
    }
    const CrashJournal journal(writer_.models(), paths);
    monitor_ = journal.guarding(monitor_);
    for (size_t number = 0; number < lacking.size() && !monitor_.cancelled(); ++number)
      complete(before, number, lacking[number]);
    if (!missed_.empty())
      monitor_.notice(fmt::format("no embedding could be made for {} such as {}; a later build tries again",
                                  counted(missed_.size(), "file"), missed_[0]));
    return done_ - missed_.size();
  }

 private:
  /// Each new segment is made from the one in `before`, with all the embeddings so far.
  void complete(const Snapshot& before, size_t number, std::span<const IndexedFile> files) {
    const LiveSegment& part = before.parts()[number];
    Selection selection = live_files(part);
    const uint64_t held = part.segment->embedding_model();
    bool is_outdated = held != 0 && held != model_.id();
    const size_t batch = std::max(kFilesBetweenCommits, part.live_files() / 8);
    for (size_t first = 0; (first < files.size() || is_outdated) && !monitor_.cancelled(); first += batch) {
      const auto some = files.subspan(first, std::min(batch, files.size() - first));
      const auto job = [&](size_t i, const FileProgress& progress) -> Finish {
        return [&, i, made = embed(before, part, some[i], progress)] {
          if (made.empty()) missed_.push_back(some[i].path);
          is_outdated |= !made.empty();
          selection.embeddings.insert(made.begin(), made.end());
          monitor_.progress("Embedding", ++done_, total_);
        };
      };
      for_each_file(
          some.size(), [&](size_t i) { return some[i].path; }, job, monitor_);
      if (std::exchange(is_outdated, false) && !selection.files.empty())
        writer_.replace(0, number, selection);
    }
  }

  /// Returns no embeddings if the file is out of reach, or has other bytes now.
  Embeddings embed(const Snapshot& snapshot, const LiveSegment& part, const IndexedFile& indexed,
                   const FileProgress& progress) const {
    Embeddings made;
    try {
      monitor_.reading(indexed.path);
      const MediaFile file(indexed.path);
      if (file.stamp() != indexed.stamp && file.checksum() != indexed.content) return made;
      const auto embedder = embedder_of(model_);
      const auto pictures = open_pictures(file);
      const std::vector<size_t> items =
          items_to_embed(*part.segment, indexed.id - part.first_file, model_.id());
      for (const size_t item : items) {
        progress(static_cast<double>(made.size()), static_cast<double>(items.size()));
        made[item] = analyse(*pictures, part.segment->location(item).position(),
                             {.extractor = snapshot.vocabulary().extractor(),
                              .features = false,
                              .appearance = false,
                              .embedder = embedder.get()})
                         .embedding;
      }
    } catch (const PhotoError&) {
      return made;
    }
    return made;
  }

  Writer& writer_;
  const EmbeddingModel model_;
  Monitor monitor_;
  size_t total_ = 0;
  size_t done_ = 0;
  std::vector<std::string> missed_;
};

}  // namespace

void choose_embedding(Writer& writer, const Update& update) {
  const bool is_prepared = update.embedding_size > 0 || update.embedding_mean || update.embedding_std;
  if (update.embedding.empty()) {
    if (is_prepared) throw UsageError(worded("the size, mean and std of an embedding need --embedding"));
    return;
  }
  Places places = writer.places();
  EmbeddingModel model;
  if (update.embedding != "none") {
    model = find_embedding_model(update.embedding);
    // The same file keeps its preparation, also after it has moved.
    const EmbeddingModel& earlier = model.checksum == places.embedding.checksum ? places.embedding : model;
    model.side = update.embedding_size > 0 ? update.embedding_size : earlier.side;
    model.mean = update.embedding_mean.value_or(earlier.mean);
    model.deviation = update.embedding_std.value_or(earlier.deviation);
    if (!places.embedding.empty() && places.embedding.id() != model.id() && !update.rebuild) {
      throw UsageError(
          fmt::format("the index holds the embeddings of another model, or another preparation: {}",
                      places.embedding.name),
          worded("add --rebuild, or first drop them by giving --embedding none"));
    }
    embedder_of(model)->embed(Image({1, 1}, 1));
  }
  places.embedding = model;
  writer.set_places(std::move(places));
}

size_t complete_embeddings(Writer& writer, const Monitor& monitor) {
  return EmbeddingCompleter(writer, monitor).run();
}

}  // namespace bow
