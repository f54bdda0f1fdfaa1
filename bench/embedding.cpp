// Times the learned embedding: making it for photos, and scanning those of a large index.

#include <fmt/format.h>

#include "bow/base/parallel.h"
#include "bow/base/support/median.h"
#include "bow/base/support/random.h"
#include "bow/extract/analyse.h"
#include "bow/invindex/format/segment_writer.h"
#include "bow/search/score/embedding_scores.h"
#include "bow/tools/command.h"

namespace bow {
namespace {

/// The items have no features, and random embeddings of the size of `query`.
double scan_ms(const Embedding& query, const fs::path& folder) {
  constexpr size_t kSegments = 4;
  constexpr size_t kItems = 25'000;
  Random random(1);
  std::vector<LiveSegment> parts;
  for (size_t part = 0; part < kSegments; ++part) {
    std::vector<FileRecord> records(kItems);
    for (FileRecord& record : records) {
      record.items.emplace_back().embedding = query;
      std::ranges::shuffle(record.items[0].embedding.values, random);
    }
    parts.push_back(new_live_segment(
        std::make_shared<const Segment>(write_segment(folder, *builtin_vocabulary(), records, query.model))));
  }
  const Snapshot snapshot(builtin_vocabulary(), parts);
  std::vector<double> times(21);
  for (double& time : times) {
    const Stopwatch watch;
    embedding_cosines(snapshot, query);
    time = 1000 * watch.seconds();
  }
  return median_of(times);
}

}  // namespace
}  // namespace bow

int main(int argc, char** argv) {
  using namespace bow;
  Command command("bow-bench-embedding", "Print the milliseconds to embed a photo, and to scan 100,000.",
                  "  bow-bench-embedding *.jpg --models /tmp/work");
  std::vector<std::string> photos;
  command.list("PHOTOS", photos, "Photos to embed with dinov2-small", true);
  return command.run(argc, argv, [&] {
    const auto embedder = embedder_of(find_embedding_model("dinov2-small"));
    const auto embed = [&](size_t i) {
      return analyse(fs::path(photos[i]),
                     {.features = false, .appearance = false, .embedder = embedder.get()})
          .embedding;
    };
    const Embedding first = embed(0);
    const Stopwatch watch;
    parallel_for(photos.size(), embed);
    fmt::print("embed {}\n", 1000 * watch.seconds() / static_cast<double>(photos.size()));
    fmt::print("scan {}\n", scan_ms(first, command.models().root()));
    return true;
  });
}
