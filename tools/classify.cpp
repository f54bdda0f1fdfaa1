#include <fmt/format.h>

#include "bow/base/text.h"
#include "bow/search/json.h"
#include "bow/tools/command.h"

int main(int argc, char** argv) {
  using namespace bow;
  Command command("bow-classify",
                  "Name the landmark or object in a photo, by the folder or a label of its matches.",
                  "  bow-classify snapshot.jpg\n"
                  "  bow-classify unsorted/ --json");
  std::vector<std::string> queries;
  SearchOptions options;
  std::string by;
  bool json = false;
  bool csv = false;
  command.list("QUERY", queries, "Photos, or folders of them", true);
  command.add(classify_options(options, by));
  command.flag("json", json, "Print one line of JSON for each query");
  command.flag("csv", csv, "Print one line of CSV for each query");
  return command.run(argc, argv, [&] {
    if (json && csv) throw UsageError("--json and --csv exclude each other");
    const auto show = [&](const Answer& answer) {
      const Classification found = classify(answer, by);
      if (csv) return command.console.print(to_csv(found));
      const std::string verdict = found.label
                                      ? fmt::format("{} (confidence {:.2f})", *found.label, found.confidence)
                                  : found.guess ? fmt::format("unknown (best guess: {})", *found.guess)
                                                : "unknown";
      command.console.print(
          (json ? to_json(found)
                : printable(with_place(found.query, name_of(found.position)) + ": " + verdict)) +
          '\n');
    };
    const Index index(command.models());
    if (csv) command.console.print(kClassificationHeadings);
    return index.search_all(queries, options, show, command.console.monitor()) == 0;
  });
}
