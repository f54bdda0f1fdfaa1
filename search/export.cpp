#include "bow/search/export.h"

#include <fmt/compile.h>

#include <map>

#include "bow/base/parallel.h"
#include "bow/base/text.h"
#include "bow/search/classify.h"

namespace bow {
namespace {

/// The inverted file is turned round for this many photos at a time, which bounds the memory.
constexpr size_t kPhotosAtOnce = 8192;

/// Appends each photo's words to its line, if it has one.
void append_words(const Snapshot& snapshot, std::span<std::string* const> line_of) {
  parallel_for(snapshot.parts().size(), [&](size_t part) {
    for (WordId word = 0; word < snapshot.vocabulary().size(); ++word) {
      for_each_count(snapshot.parts()[part], word, [&](PhotoId photo, unsigned count) {
        if (line_of[photo] != nullptr && count > 0)
          *line_of[photo] += fmt::format(FMT_COMPILE(" {}:{}"), word + 1, count);
      });
    }
  });
}

}  // namespace

void export_histograms(const Index& index, const fs::path& file, const Monitor& monitor) {
  const auto& photos = index.photos();
  std::map<std::string, size_t> classes;
  for (const auto& photo : photos) classes.try_emplace(class_of(photo.first));
  std::string names;
  size_t last = 0;
  for (auto& [name, number] : classes) {
    number = ++last;
    names += fmt::format("{} {}\n", number, printable(name));
  }

  AtomicFile out(file);
  uint64_t written = 0;
  for (size_t first = 0; first < photos.size(); first += kPhotosAtOnce) {
    monitor.throw_if_cancelled();
    std::vector<std::string> lines(std::min(kPhotosAtOnce, photos.size() - first));
    std::vector<std::string*> line_of(index.snapshot().id_count());
    for (size_t i = 0; i < lines.size(); ++i) {
      lines[i] = std::to_string(classes[class_of(photos[first + i].first)]);
      line_of[photos[first + i].second] = &lines[i];
    }
    append_words(index.snapshot(), line_of);
    for (std::string& line : lines) {
      out.write_at(written, line += '\n');
      written += line.size();
    }
    monitor.progress("Exporting", first + lines.size(), photos.size());
  }
  out.commit();
  write_atomically(file.string() + ".labels", names);
}

}  // namespace bow
