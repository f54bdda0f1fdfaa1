#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bow/base/text.h"
#include "bow/invindex/update.h"
#include "bow/search/json.h"
#include "bow/tools/command.h"

namespace bow {
namespace {

std::string summary(const UpdateReport& report, double seconds) {
  std::vector<std::string> parts;
  for (const auto& [count, what] : {std::pair(report.added, "added"),
                                    {report.refreshed, "refreshed"},
                                    {report.moved, "moved"},
                                    {report.embedded, "embedded"},
                                    {report.labelled, "labelled"},
                                    {report.dropped, "dropped"},
                                    {report.removed, "removed"},
                                    {report.unchanged, "unchanged"},
                                    {report.skipped, "skipped"}}) {
    if (count > 0) parts.push_back(fmt::format("{} {}", count, what));
  }
  if (report.other_files > 0) parts.push_back(counted(report.other_files, "other file") + " ignored");
  if (parts.empty()) parts.emplace_back("Nothing to do");
  return fmt::format("{} in {:.1f} s. The index holds {}.", fmt::join(parts, ", "), seconds,
                     counted(report.photos, "photo"));
}

}  // namespace
}  // namespace bow

int main(int argc, char** argv) {
  using namespace bow;
  Command command("bow-build-index", "Bring the index up to date with the photos, documents and videos.",
                  "  bow-build-index\n"
                  "  bow-build-index ~/Pictures /mnt/archive\n"
                  "  bow-build-index --remove ~/Pictures/private\n"
                  "  bow-build-index --kinds photo,raw\n"
                  "  bow-build-index --rebuild");
  Update update;
  bool json = false;
  bool watch = false;
  command.list("PHOTOS", update.photos,
               "Files or folders to add (default: the remembered folders, else the current one)");
  command.list("--remove", update.remove, "Files or folders to take out, until they are named again");
  command.add(options_of(update));
  command.flag("watch", watch, "Then keep the index in step with its folders, until Ctrl-C");
  command.flag("json", json, "Also print what was done as JSON");
  return command.run(argc, argv, [&] {
    Console::cancel_on_signal();
    Console& console = command.console;
    const auto build = [&](const Update& wanted, bool is_routine) {
      const Stopwatch since_start;
      const UpdateReport report = update_index(command.models(), wanted, console.monitor());
      if (is_routine && !report.has_changes()) return;
      if (json) console.print(to_json(report) + '\n');
      console.say(summary(report, since_start.seconds()));
      if (report.interrupted)
        throw Interrupted("interrupted", "what was indexed is saved, so run it again to go on");
    };
    build(update, false);
    if (!watch) return true;
    console.say("Watching its folders. Ctrl-C stops.");
    const auto follow = [&] {
      try {
        build({}, true);
      } catch (const BusyError&) {
        return false;
      }
      return true;
    };
    watch_folders(command.models(), follow, console.monitor());
    return true;
  });
}
