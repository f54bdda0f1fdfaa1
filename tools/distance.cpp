#include "bow/search/distance.h"

#include <fmt/format.h>

#include "bow/tools/command.h"

int main(int argc, char** argv) {
  using namespace bow;
  Command command("bow-distance", "Print one distance between two photos, two vectors or two signatures.",
                  "  bow-distance a.jpg b.jpg --metric emd\n"
                  "  bow-distance a.jpg b.jpg --metric chi2 --features texture\n"
                  "  bow-distance a.csv b.csv --metric minkowski --p 3\n"
                  "  bow-distance a.csv b.csv --metric mahalanobis --matrix covariance.csv");
  std::vector<std::string> files;
  DistanceOptions options;
  command.list("FILES", files,
               "Two photos, or two text files of numbers; for emd, a weight and coordinates on each line",
               true);
  command.add(options_of(options));
  return command.run(argc, argv, [&] {
    if (files.size() != 2) throw UsageError(fmt::format("give two files, not {}", files.size()));
    const double distance = file_distance(files[0], files[1], options, command.models());
    // One of the two solvers of emd works in single precision.
    command.console.print(fmt::format("{:.{}g}\n", distance, options.metric == Metric::kEmd ? 7 : 10));
    return true;
  });
}
