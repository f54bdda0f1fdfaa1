#include "bow/search/distance.h"

#include <fmt/core.h>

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
  command.list("FILES", files, "Two photos, or two text files of numbers", true);
  command.add(options_of(options));
  return command.run(argc, argv, [&] {
    if (files.size() != 2) throw UsageError(fmt::format("give two files, not {}", files.size()));
    const double distance =
        file_distance(files[0], files[1], options, command.models(), command.console.monitor());
    command.console.print(fmt::format("{:.10g}\n", distance));
    return true;
  });
}
