#include "bow/search/export.h"

#include <fmt/compile.h>

#include <map>

#include "bow/base/parallel.h"
#include "bow/base/text.h"
#include "bow/extract/media/folder_listing.h"
#include "bow/search/classify.h"
#include "bow/search/index_state.h"
#include "bow/search/score/tf_idf.h"

namespace bow {
namespace {

/// The inverted file is turned round for this many photos at a time, which bounds the memory.
constexpr size_t kPhotosAtOnce = 8192;

using Emit = std::function<void(const std::string& path, const std::string& words)>;

void append_word(std::string& line, WordId word, unsigned count) {
  if (count > 0) fmt::format_to(std::back_inserter(line), FMT_COMPILE(" {}:{}"), word + 1, count);
}

void emit_indexed(const Index& index, const Emit& emit, const Monitor& monitor) {
  const Snapshot& snapshot = snapshot_of(index);
  const auto& photos = index.photos();
  for (size_t first = 0; first < photos.size(); first += kPhotosAtOnce) {
    monitor.throw_if_cancelled();
    std::vector<std::string> lines(std::min(kPhotosAtOnce, photos.size() - first));
    std::vector<std::string*> line_of(snapshot.id_count());
    for (size_t i = 0; i < lines.size(); ++i) line_of[photos[first + i].second] = &lines[i];
    parallel_for(snapshot.parts().size(), [&](size_t number) {
      const LiveSegment& part = snapshot.parts()[number];
      if (std::ranges::none_of(std::span(line_of).subspan(part.first, part.segment->size()), std::identity()))
        return;
      for (WordId word = 0; word < snapshot.vocabulary().size(); ++word) {
        for_each_count(part, word, [&](ItemId photo, unsigned count) {
          if (line_of[photo] != nullptr) append_word(*line_of[photo], word, count);
        });
      }
    });
    for (size_t i = 0; i < lines.size(); ++i) emit(photos[first + i].first, lines[i]);
    monitor.progress("Exporting", first + lines.size(), photos.size());
  }
}

void emit_files(const Index& index, std::span<const std::string> paths, const Emit& emit,
                const Monitor& monitor) {
  const auto read = [&](size_t i) -> Finish {
    std::string line;
    try {
      monitor.reading(paths[i]);
      const Vocabulary& vocabulary = snapshot_of(index).vocabulary();
      const Bag bag = quantise(vocabulary, analyse(fs::path(paths[i]),
                                                   {.extractor = vocabulary.extractor(), .appearance = false})
                                               .features)
                          .bag;
      for (size_t k = 0; k < bag.words.size(); ++k) append_word(line, bag.words[k], bag.counts[k]);
    } catch (const PhotoError& error) {
      return [&, i, error] { monitor.skip(paths[i], error); };
    }
    return [&, i, line] {
      emit(paths[i], line);
      monitor.progress("Exporting", i + 1, paths.size());
    };
  };
  parallel_ordered(paths.size(), read, monitor.cancelled);
  monitor.throw_if_cancelled();
}

}  // namespace

size_t export_histograms(const Index& index, std::span<const std::string> photos, const fs::path& file,
                         const Monitor& monitor) {
  std::map<std::string, size_t> numbers;
  std::string names;
  const auto number_of = [&](const std::string& name) {
    const auto [entry, is_new] = numbers.try_emplace(name, numbers.size() + 1);
    if (is_new) names += fmt::format("{} {}\n", entry->second, printable(name));
    return entry->second;
  };
  std::set<std::string> classes;
  for (const auto& photo : index.photos()) classes.insert(class_of(photo.first));
  for (const std::string& name : classes) number_of(name);

  AtomicFile out(file);
  uint64_t written = 0;
  size_t lines = 0;
  const Emit emit = [&](const std::string& path, const std::string& words) {
    const std::string line = std::to_string(number_of(class_of(path))) + words + '\n';
    out.write_at(written, line);
    written += line.size();
    ++lines;
  };
  if (photos.empty()) {
    emit_indexed(index, emit, monitor);
  } else {
    emit_files(index, list_photos(photos, index.models().root().string(), monitor), emit, monitor);
  }
  snapshot_of(index).require_intact();
  out.commit();
  write_atomically(file.string() + ".labels", names);
  return lines;
}

}  // namespace bow
