#include <fmt/format.h>

#include "bow/base/text.h"
#include "bow/search/json.h"
#include "bow/tools/command.h"

int main(int argc, char** argv) {
  using namespace bow;
  Command command(
      "bow-pairs", "List the pairs of indexed photos that are worth matching, or groups of the same thing.",
      "  bow-pairs --top 30 --root images > pairs.txt\n"
      "  colmap matches_importer --database_path db --match_list_path pairs.txt --match_type pairs\n"
      "  bow-pairs --groups");
  PairsOptions options;
  bool groups = false;
  bool json = false;
  command.add(options_of(options));
  command.flag("groups", groups, "List the groups of photos that confirmed pairs connect");
  command.flag("json", json, "Print one line of JSON for each pair or group");
  return command.run(argc, argv, [&] {
    Console& console = command.console;
    const Index index(command.models());
    std::string summary;
    if (groups) {
      const auto found = find_groups(index, options, console.monitor());
      for (const std::vector<std::string>& group : found) {
        std::string text;
        for (const std::string& name : group) text += printable(name) + '\n';
        console.print((json ? to_json(group) : text) + '\n');
      }
      summary = counted(found.size(), "group");
    } else if (json) {
      const std::vector<Pair> pairs = find_pairs(index, options, console.monitor());
      for (const Pair& pair : pairs) console.print(to_json(pair) + '\n');
      summary = counted(pairs.size(), "pair");
    } else {
      const MatchList list = match_list(index, options, console.monitor());
      console.print(list.text);
      summary = fmt::format("{} for COLMAP's --image_path {} (--root names another)",
                            counted(list.pairs, "pair"), list.root);
    }
    console.say(fmt::format("{} in {:.1f} s.", summary, console.seconds()));
    return true;
  });
}
