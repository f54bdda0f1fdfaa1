// Warm searches through the library, one at a time.

#include <fmt/format.h>

#include <algorithm>

#include "bow/search/index.h"
#include "bow/tools/command.h"

int main(int argc, char** argv) {
  using namespace bow;
  Command command("bow-bench-query",
                  "Print the median milliseconds of warm searches: in all, and with features in hand.",
                  "  bow-bench-query a.jpg b.jpg --no-verify");
  std::vector<std::string> queries;
  SearchOptions options;
  command.list("QUERY", queries, "Photos", true);
  command.add(options_of(options));
  return command.run(argc, argv, [&] {
    const Index index(command.models());
    std::vector<double> whole;
    std::vector<double> ranking;
    for (const std::string& path : queries) index.search(path, options);
    for (const std::string& path : queries) {
      const Stopwatch from_file;
      const Query query = index.query(path, options);
      const Stopwatch from_features;
      index.search(query, options);
      ranking.push_back(from_features.seconds());
      whole.push_back(from_file.seconds());
    }
    for (auto* times : {&whole, &ranking}) std::sort(times->begin(), times->end());
    fmt::print("whole {}\nranking {}\n", 1e3 * whole[whole.size() / 2], 1e3 * ranking[ranking.size() / 2]);
    return true;
  });
}
