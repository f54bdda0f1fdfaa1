#include <fmt/format.h>

#include "bow/base/text.h"
#include "bow/search/json.h"
#include "bow/tools/command.h"

int main(int argc, char** argv) {
  using namespace bow;
  Command command("bow-classify", "Name the landmark or object in a photo, by the folder of its matches.",
                  "  bow-classify snapshot.jpg\n"
                  "  bow-classify unsorted/ --json");
  std::vector<std::string> queries;
  SearchOptions options;
  bool json = false;
  command.list("QUERY", queries, "Photos, or folders of them", true);
  command.add(classify_options(options));
  command.flag("json", json, "Print one line of JSON for each query");
  return command.run(argc, argv, [&] {
    const auto show = [&](const Answer& answer) {
      const Classification found = classify(answer);
      const std::string verdict =
          found.label ? fmt::format("{} (confidence {:.2f})", *found.label, found.confidence) : "unknown";
      command.console.print(
          (json ? to_json(found)
                : printable(with_place(found.query, name_of(found.position)) + ": " + verdict)) +
          '\n');
    };
    return Index(command.models()).search_all(queries, options, show, command.console.monitor()) == 0;
  });
}
