#include <fmt/format.h>

#include "bow/base/text.h"
#include "bow/search/json.h"
#include "bow/tools/command.h"

namespace bow {
namespace {

std::string line_for(const Classification& found, OutputFormat format) {
  if (format == OutputFormat::kCsv) return to_csv(found);
  if (format == OutputFormat::kJson) return to_json(found) + '\n';
  const std::string verdict = found.label
                                  ? fmt::format("{} (confidence {:.2f})", *found.label, found.confidence)
                              : found.guess ? fmt::format("unknown (best guess: {})", *found.guess)
                                            : "unknown";
  return printable(with_place(found.query, name_of(found.position)) + ": " + verdict) + '\n';
}

}  // namespace
}  // namespace bow

int main(int argc, char** argv) {
  using namespace bow;
  Command command("bow-classify",
                  "Name the landmark or object in a photo, by the folder or a label of its matches.",
                  "  bow-classify snapshot.jpg\n"
                  "  bow-classify unsorted/ --json");
  std::vector<std::string> queries;
  SearchOptions options;
  std::string by;
  OutputFormat format = OutputFormat::kText;
  command.list("QUERY", queries, "Photos, or folders of them", true);
  command.add(classify_options(options, by));
  command.format_flags(format, "Print one line of JSON for each query",
                       "Print one line of CSV for each query");
  return command.run(argc, argv, [&] {
    const auto show = [&](const Answer& answer) {
      command.console.print(line_for(classify(answer, by), format));
    };
    const Index index(command.models());
    if (format == OutputFormat::kCsv) command.console.print(kClassificationHeadings);
    return index.search_all(queries, options, show, command.console.monitor()) == 0;
  });
}
