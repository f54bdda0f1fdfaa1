// Makes large indexes from a small one of real photos, and times searches in them. scale.py drives it.

#include <fcntl.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "bow/base/io/bytes.h"
#include "bow/base/parallel.h"
#include "bow/base/support/buckets.h"
#include "bow/base/support/random.h"
#include "bow/invindex/training.h"
#include "bow/invindex/write/writer.h"
#include "bow/search/index.h"
#include "bow/search/index_state.h"
#include "bow/search/pairs.h"
#include "bow/search/score/ranking.h"
#include "bow/tools/command.h"

namespace bow {
namespace {

std::vector<ItemRecord> read_pool(const Snapshot& snapshot) {
  std::vector<ItemRecord> pool;
  for (const ItemId photo : snapshot.items()) {
    if (snapshot.feature_count(photo) > 0)
      pool.push_back(snapshot.record(snapshot.file_of(photo).id).items[0]);
  }
  if (pool.empty()) throw Error("the pool has no features; index real photos in it");
  return pool;
}

/// A sixteenth of the features of each of sixteen real photos, with their words, signatures and places. Word
/// frequencies and the votes of chance are then those of real photos.
FileRecord collage(std::span<const ItemRecord> pool, uint64_t seed) {
  constexpr size_t kPieces = 16;
  Random random = random_stream(1, seed);
  std::array<const ItemRecord*, kPieces> pieces{};
  std::vector<WordId> words;
  std::vector<std::pair<const LocalFeatures*, size_t>> picks;
  for (const ItemRecord*& piece : pieces) {
    piece = &pool[random() % pool.size()];
    for (size_t run = 0; run < piece->features.words.size(); run += kPieces) {
      const size_t i = run + random() % kPieces;
      if (i >= piece->features.words.size()) continue;
      words.push_back(piece->features.words[i]);
      picks.emplace_back(&piece->features, i);
    }
  }
  ItemRecord record{pieces[0]->size, {}, {}, {}, pieces[0]->appearance};
  for (const auto& [features, i] : picked(picks, order_of(words))) {
    record.features.words.push_back(features->words[i]);
    record.features.signatures.push_back(features->signatures[i]);
    record.features.keypoints.push_back(features->keypoints[i]);
  }

  return {{}, random(), {std::move(record)}};
}

/// Collages that draw on one real photo share some of its features. Here each signature has a quarter of its
/// bits flipped and each feature another place, so the photos share as little as unrelated ones do.
void estrange(LocalFeatures& features, uint64_t seed) {
  constexpr uint32_t kPlaceBits = (1U << 20) - 1;
  Random random = random_stream(2, seed);
  for (Signature& signature : features.signatures) {
    const uint64_t half = random();
    signature ^= half & random();
  }
  for (PackedKeypoint& point : features.keypoints) point.bits ^= static_cast<uint32_t>(random()) & kPlaceBits;
}

/// Batches, commits and merges as a build does. Unless it is `bare`, each photo has an empty file that a
/// build takes for unchanged.
void make_index(const Snapshot& real, const Models& models, size_t photos, bool bare, bool unrelated) {
  constexpr size_t kBatch = 1792;
  constexpr size_t kAlbum = 256;
  const std::vector<ItemRecord> pool = read_pool(real);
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
        records[i] = collage(pool, first + i);
        if (unrelated) estrange(records[i].items[0].features, first + i);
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
    const QueryTerms& query = prepared(queries.emplace_back(index.query(file, all))).variants[0].terms;
    std::vector<WordId> scanned;
    std::vector<Signature> signatures;
    for (const QueryTerm& term : picked(query.terms, terms_to_scan(snapshot_of(index), query))) {
      scanned.push_back(term.word);
      signatures.push_back(term.residual.signs);
      for (const LiveSegment& part : snapshot_of(index).parts())
        postings += part.segment->postings().lists.range(term.word).count;
    }
    if (bags.empty()) continue;
    write_atomically(fmt::format("{}/{}.words", bags, queries.size() - 1), bytes_of(scanned));
    write_atomically(fmt::format("{}/{}.signs", bags, queries.size() - 1), bytes_of(signatures));
  }
  const auto time = [&](const SearchOptions& options) {
    return median_ms(queries.size(), [&](size_t i) { index.search(queries[i], options); });
  };
  return fmt::format(R"({{"open_ms": {:.2f}, "rank_ms": {:.2f}, "search_ms": {:.2f}, "postings": {}}})",
                     opening, time(words), time(all), postings / queries.size());
}

/// The reference for bow-pairs: each photo with those of its twenty best that match it, a pair to a line.
std::string exhaustive_pairs(const Index& index, const std::string& folder) {
  const Snapshot& snapshot = snapshot_of(index);
  const std::vector<ItemId> all = snapshot.items();
  const std::vector<ItemId> photos = index.candidates({.under = {folder}});
  std::vector<std::string> lines(photos.size());
  parallel_for(photos.size(), [&](size_t i) {
    const PreparedQuery query = query_from_index(snapshot, photos[i]);
    Scores scores = word_scores(snapshot, query.variants[0].terms);
    scores[photos[i]] = 0;
    std::vector<Ranked> best = best_of(snapshot, all, scores, PairsOptions().top);
    verify_all(Verifier(snapshot, query), best);
    for (const Ranked& other : best) {
      if (other.verdict.match)
        lines[i] += snapshot.path(photos[i]) + '\t' + snapshot.path(other.photo) + '\n';
    }
  });
  return fmt::format("{}", fmt::join(lines, ""));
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
  bool unrelated = false;
  std::string exhaustive;
  command.list("QUERY", queries, "Photos to time searches with");
  command.text("bags", "DIR", bags, "Write the words and signatures of the queries here");
  command.text("pool", "DIR", pool, "Models of real photos to make an index from");
  command.add({count_option("photos", photos, 1, UINT32_MAX, "Photos to make")});
  command.flag("bare", bare, "Make no files for the photos");
  command.flag("unrelated", unrelated, "Make photos that share no feature, for pairs and duplicates");
  command.text("exhaustive", "DIR", exhaustive,
               "Print the confirmed pairs that scoring all photos gives those in this folder");
  return command.run(argc, argv, [&] {
    if (!exhaustive.empty()) command.console.print(exhaustive_pairs(Index(command.models()), exhaustive));
    if (!pool.empty())
      make_index(open_commit(Models(pool)).snapshot, command.models(), photos, bare, unrelated);
    if (!queries.empty()) command.console.print(time_searches(command.models(), queries, bags) + '\n');
    return true;
  });
}
