// What the verdict weighs of each query and its best results, for verdict.py.

#include <fmt/format.h>

#include "bow/base/io/json_text.h"
#include "bow/base/parallel.h"
#include "bow/search/index_state.h"
#include "bow/search/score/ranking.h"
#include "bow/tools/command.h"

namespace bow {
namespace {

std::string lines_for(const Snapshot& snapshot, const std::string& path, const PreparedQuery& query,
                      size_t top) {
  const Verifier verifier(snapshot, query);
  std::string lines;
  for (const Ranked& ranked :
       best_of(snapshot, snapshot.items(), word_scores(snapshot, query.variants[0].terms), top)) {
    const std::optional<Signals> signals =
        verifier.is_query(ranked.photo) ? std::nullopt : verifier.signals(ranked.photo);
    if (!signals) continue;
    lines += dump({{"query", json_text(path)},
                   {"photo", json_text(snapshot.path(ranked.photo))},
                   {"stored", query.stored},
                   {"not_chance", signals->not_chance},
                   {"same_picture", signals->same_picture},
                   {"not_repeats", signals->not_repeats},
                   {"not_template", signals->not_template},
                   {"probability", match_probability(*signals)}}) +
             '\n';
  }
  return lines;
}

}  // namespace
}  // namespace bow

int main(int argc, char** argv) {
  using namespace bow;
  Command command("bow-bench-verdict", "Print the signals of the pairs that a search would examine.",
                  "  bow-bench-verdict a.jpg b.jpg --top 24");
  std::vector<std::string> queries;
  SearchOptions options;
  command.list("QUERY", queries, "Photos", true);
  command.add(only(options_of(options), {"top"}));
  return command.run(argc, argv, [&] {
    const Index index(command.models());
    const Snapshot& snapshot = snapshot_of(index);
    const Vocabulary& vocabulary = snapshot.vocabulary();
    const auto work = [&](size_t i) -> Finish {
      PreparedQuery query = prepare_query(*open_pictures(MediaFile(queries[i])), {}, 0, snapshot, {});
      std::string lines = lines_for(snapshot, queries[i], query, options.top);
      if (i % 4 == 0) {  // pairs and chains compare two indexed photos
        query.stored = true;
        query.variants[0].terms =
            terms_of(quantise(vocabulary, query.features).features, query.features.size, vocabulary);
        lines += lines_for(snapshot, queries[i], query, options.top);
      }
      return [lines] { fmt::print("{}", lines); };
    };
    parallel_ordered(queries.size(), work, command.console.monitor().cancelled);
    return true;
  });
}
