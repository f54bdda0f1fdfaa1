#include "bow/search/duplicates.h"

#include <fmt/format.h>

#include "bow/base/io/paths.h"
#include "bow/base/support/wording.h"
#include "bow/base/text.h"
#include "bow/search/export.h"
#include "bow/search/json.h"
#include "bow/tools/command.h"

namespace bow {
namespace {

std::string table(const DuplicateGroup& group) {
  const std::string here = fs::current_path().string();
  const auto row = [&](std::string_view role, const DuplicateFile& file, const std::string& spared) {
    return fmt::format("{:<9}  {:>11}  {:>9}  {}{}\n", role,
                       fmt::format("{}x{}", file.size.width, file.size.height), readable_bytes(file.bytes),
                       printable(name_under(file.path, here)),
                       spared.empty() ? "" : printable("  (stays: " + spared + ")"));
  };
  std::string text = row("keep", group.keep, "");
  for (const Duplicate& file : group.others) text += row(name_of(file.relation), file, file.spared);
  return text;
}

std::string summary(std::span<const DuplicateGroup> groups) {
  if (groups.empty()) return "No duplicates.";
  size_t movable = 0;
  for (const DuplicateGroup& group : groups)
    movable += static_cast<size_t>(std::ranges::count_if(group.others, &Duplicate::is_movable));
  return fmt::format("{}. --move-to would take {} and free {}; crops and edits stay.",
                     counted(groups.size(), "group"), counted(movable, "file"),
                     readable_bytes(movable_bytes(groups)));
}

std::string summary(const MoveReport& report, std::string_view where) {
  return fmt::format("Moved {} ({}) {}{}.", counted(report.moved, "file"), readable_bytes(report.bytes),
                     where, report.skipped > 0 ? fmt::format(", and skipped {}", report.skipped) : "");
}

}  // namespace
}  // namespace bow

int main(int argc, char** argv) {
  using namespace bow;
  Command command("bow-duplicates",
                  "Find the duplicates among the indexed files, and move them aside safely.",
                  "  bow-duplicates --html review.html\n"
                  "  bow-duplicates --protect ~/Pictures/albums --move-to ~/duplicates\n"
                  "  bow-duplicates --undo ~/duplicates");
  DuplicatesOptions options;
  bool json = false;
  std::string html;
  std::string aside;
  std::string undo;
  command.add(options_of(options));
  command.flag("json", json, "Print one line of JSON for each group");
  command.text("html", "FILE", html, "Also write a page that shows each group");
  command.text("move-to", "FOLDER", aside, "Move the identical files and the copies into this folder");
  command.text("undo", "FOLDER", undo, "Put back all that was moved into this folder");
  return command.run(argc, argv, [&] {
    Console& console = command.console;
    Console::cancel_on_signal();
    if (!undo.empty()) {
      if (!aside.empty() || !html.empty() || !options.under.empty() || !options.protect.empty())
        throw UsageError(worded(
            "--undo puts back everything, and takes none of --move-to, --html, --under and --protect"));
      const MoveReport report = undo_moves(command.models(), undo, console.monitor());
      console.say(summary(report, "back"));
      return report.skipped == 0;
    }
    check_output_file(html);
    const Index index(command.models());
    const std::vector<DuplicateGroup> groups = find_duplicates(index, options, console.monitor());
    for (const DuplicateGroup& group : groups) console.print((json ? to_json(group) : table(group)) + '\n');
    if (!html.empty()) write_output_file(html, duplicates_page(groups, index.info().folders));
    if (aside.empty()) {
      json ? console.say(summary(groups)) : console.print(summary(groups) + '\n');
      return true;
    }
    const MoveReport report = move_duplicates(index, groups, aside, console.monitor());
    console.say(summary(report, "to " + aside) + (report.moved > 0 ? " --undo puts them back." : ""));
    return report.skipped == 0;
  });
}
