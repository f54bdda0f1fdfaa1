#include <fmt/core.h>

#include "bow/base/text.h"
#include "bow/invindex/survey.h"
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
  std::string root;
  command.add(options_of(options));
  command.flag("groups", groups, "List the groups of photos that confirmed pairs connect");
  command.text("root", "DIR", root,
               "Give names from this folder on: COLMAP's image folder (default for the match list: the "
               "indexed folder)");
  command.flag("json", json, "Print one line of JSON for each pair or group");
  return command.run(argc, argv, [&] {
    Console& console = command.console;
    const Index index(command.models());
    if (!root.empty()) root = index_path(root, index.commit().manifest.folders);
    const auto name = [&](const std::string& path) { return root.empty() ? path : name_under(path, root); };
    if (groups) {
      auto found = find_groups(index, options, console.monitor());
      for (std::vector<std::string>& group : found) {
        std::string text;
        for (std::string& path : group) text += printable(path = name(path)) + '\n';
        console.print((json ? to_json(group) : text) + '\n');
      }
      console.say(fmt::format("{} in {:.1f} s.", counted(found.size(), "group"), console.seconds()));
      return true;
    }
    if (!json && root.empty()) root = default_root(index);
    for (const auto& [path, photo] : index.photos())
      json ? name(path) : colmap_name(path, root);  // before the long work
    const std::vector<Pair> pairs = find_pairs(index, options, console.monitor());
    for (const Pair& pair : pairs) {
      console.print(json ? to_json(Pair{name(pair.first), name(pair.second), pair.score, pair.inliers}) + '\n'
                         : colmap_name(pair.first, root) + ' ' + colmap_name(pair.second, root) + '\n');
    }
    console.say(fmt::format("{} in {:.1f} s{}.", counted(pairs.size(), "pair"), console.seconds(),
                            root.empty() ? "" : ", named from " + root));
    return true;
  });
}
