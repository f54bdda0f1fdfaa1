// Makes large indexes from a small one of real photos, and times searches in them. scale.py drives it.

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>

#include "bow/base/io/bytes.h"
#include "bow/base/parallel.h"
#include "bow/base/support/random.h"
#include "bow/invindex/training.h"
#include "bow/invindex/write/writer.h"
#include "bow/search/index.h"
#include "bow/search/index_state.h"
#include "bow/tools/command.h"

namespace bow {
namespace {

struct RealPhoto {
  ItemRecord record;
  LocalFeatures layout;
  std::vector<uint32_t> starts;  ///< of the features of each word, and one more
};

std::vector<RealPhoto> read_pool(const Snapshot& snapshot) {
  std::vector<RealPhoto> pool;
  for (const ItemId photo : snapshot.items()) {
    RealPhoto real{snapshot.record(snapshot.file_of(photo).id).items[0], snapshot.layout(photo), {0}};
    const auto& words = real.layout.feature_words;
    for (const WordId word : real.layout.words)
      real.starts.push_back(std::upper_bound(words.begin(), words.end(), word) - words.begin());
    if (!words.empty()) pool.push_back(std::move(real));
  }
  if (pool.empty()) throw Error("the pool has no features; index real photos in it");
  return pool;
}

/// A sixteenth of the words of each of sixteen real photos, with their counts, signatures and places. Word
/// frequencies, bursts and the votes of chance are then those of real photos.
FileRecord collage(std::span<const RealPhoto> pool, uint64_t seed, bool geometry) {
  constexpr size_t kPieces = 16;
  Random random = random_stream(1, seed);
  std::array<const RealPhoto*, kPieces> pieces{};
  std::vector<uint64_t> picks;  // word, piece, place in the piece
  for (size_t piece = 0; piece < kPieces; ++piece) {
    pieces[piece] = &pool[random() % pool.size()];
    const auto& words = pieces[piece]->layout.words;
    for (size_t run = 0; run < words.size(); run += kPieces) {
      const size_t i = run + random() % kPieces;
      if (i < words.size()) picks.push_back(uint64_t{words[i]} << 32 | piece << 24 | i);
    }
  }
  std::sort(picks.begin(), picks.end());
  const ItemRecord& first = pieces[0]->record;
  ItemRecord record{first.size, {}, {}, "", first.appearance};
  LocalFeatures layout;
  for (const uint64_t pick : picks) {
    const auto word = static_cast<WordId>(pick >> 32);
    if (!layout.words.empty() && layout.words.back() == word) continue;
    const RealPhoto& real = *pieces[pick >> 24 & 255];
    const size_t i = pick & 0xffffff;
    layout.words.push_back(word);
    record.bag.counts.push_back(real.record.bag.counts[i]);
    record.bag.signatures.push_back(real.record.bag.signatures[i]);
    for (size_t f = real.starts[i]; geometry && f < real.starts[i + 1]; ++f) {
      layout.feature_words.push_back(word);
      layout.signatures.push_back(real.layout.signatures[f]);
      layout.keypoints.push_back(real.layout.keypoints[f]);
    }
  }
  record.bag.words = layout.words;
  record.layout = pack_features(layout);
  return {{}, random(), {std::move(record)}};
}

/// Batches, commits and merges as a build does. Unless it is `bare`, each photo has its geometry, and an
/// empty file that a build takes for unchanged.
void make_index(const Snapshot& real, const Models& models, size_t photos, bool bare) {
  constexpr size_t kBatch = 2048;
  constexpr size_t kAlbum = 256;
  const std::vector<RealPhoto> pool = read_pool(real);
  const std::string folder = models.root().string() + "-photos";
  store_vocabulary(models, real.vocabulary(), {});
  const WriteLock lock(models);
  Writer writer(lock, {});
  if (!writer.generations.empty()) throw Error(models.root().string() + " has an index; delete it first");
  writer.generations.push_back({real.shared_vocabulary(), {}});
  fs::create_directories(folder);
  constexpr RootId kRoot = 1;
  writer.set_places({{folder}, {{kRoot, folder, identity_of(folder)}}, {}, {}});
  for (size_t first = 0; first < photos; first += kBatch) {
    std::vector<FileRecord> records(std::min(kBatch, photos - first));
    parallel_runs(records.size(), kAlbum, [&](size_t begin, size_t end) {
      const std::string album = fmt::format("{}/album{:05}", folder, (first + begin) / kAlbum);
      if (!bare) fs::create_directories(album);
      for (size_t i = begin; i < end; ++i) {
        records[i] = collage(pool, first + i, !bare);
        const std::string path = fmt::format("{}/IMG_{:07}.jpg", album, first + i);
        if (!bare) File(path, O_WRONLY | O_CREAT).size();
        records[i].row = {kRoot, rest_under(path, folder), stamp_of(path)};
      }
    });
    writer.add(0, std::move(records));
    writer.commit();
  }
  writer.tidy({});
}

/// The median time of `work(i)` in milliseconds, after a round that warms the caches.
double median_ms(size_t count, const std::function<void(size_t)>& work) {
  for (size_t i = 0; i < count; ++i) work(i);
  std::vector<double> times;
  for (size_t i = 0; i < 3 * count; ++i) {
    const Stopwatch watch;
    work(i % count);
    times.push_back(1000 * watch.seconds());
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

std::string time_searches(const Models& models, std::span<const std::string> files, const std::string& bags) {
  const double opening = median_ms(5, [&](size_t) { const Index opened(models); });
  const Index index(models);
  const SearchOptions all;
  SearchOptions words;
  words.no_verify = words.no_colour = words.no_expand = true;
  std::vector<Query> queries;
  size_t postings = 0;
  for (const std::string& file : files) {
    const Bag& bag = prepared(queries.emplace_back(index.query(file, all))).variants[0].bag;
    for (const WordId word : bag.words) postings += snapshot_of(index).items_with(word);
    if (bags.empty()) continue;
    write_atomically(fmt::format("{}/{}.words", bags, queries.size() - 1), bytes_of(bag.words));
    write_atomically(fmt::format("{}/{}.signs", bags, queries.size() - 1), bytes_of(bag.signatures));
  }
  const auto time = [&](const SearchOptions& options) {
    return median_ms(queries.size(), [&](size_t i) { index.search(queries[i], options); });
  };
  return fmt::format(R"({{"open_ms": {:.2f}, "rank_ms": {:.2f}, "search_ms": {:.2f}, "postings": {}}})",
                     opening, time(words), time(all), postings / queries.size());
}

}  // namespace
}  // namespace bow

int main(int argc, char** argv) {
  using namespace bow;
  Command command("bow-bench-scale", "Make a large index, or time searches in one.",
                  "  bow-bench-scale --pool real-models --photos 100000 --models large\n"
                  "  bow-bench-scale --models large queries/*.jpg");
  std::vector<std::string> queries;
  std::string pool;
  std::string bags;
  size_t photos = 100'000;
  bool bare = false;
  command.list("QUERY", queries, "Photos to time searches with");
  command.text("bags", "DIR", bags, "Write the words and signatures of the queries here");
  command.text("pool", "DIR", pool, "Models of real photos to make an index from");
  command.add({count_option("photos", photos, 1, UINT32_MAX, "Photos to make")});
  command.flag("bare", bare, "Make no geometry and no files");
  return command.run(argc, argv, [&] {
    if (!pool.empty()) make_index(open_commit(Models(pool)).snapshot, command.models(), photos, bare);
    if (!queries.empty()) command.console.print(time_searches(command.models(), queries, bags) + '\n');
    return true;
  });
}
