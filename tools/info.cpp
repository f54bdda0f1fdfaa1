#include <fmt/ranges.h>

#include "bow/base/support/wording.h"
#include "bow/base/text.h"
#include "bow/search/export.h"
#include "bow/search/json.h"
#include "bow/tools/command.h"

namespace bow {
namespace {

std::string table(const IndexInfo& info) {
  const auto megabytes = [](size_t bytes) { return static_cast<double>(bytes) / 1e6; };
  std::string text =
      fmt::format("photos      {}\nvocabulary  {}, {:.1f} MB\nindex       {:.1f} MB in {}\nformat      {}\n",
                  info.images, vocabulary_description(info), megabytes(info.vocabulary_bytes),
                  megabytes(info.bytes), counted(info.segments, "segment"), info.format);
  if (info.items != info.images) text += fmt::format("searched    {} photos, pages and frames\n", info.items);
  if (info.kinds != kAllKinds) text += fmt::format("kinds       {}\n", fmt::join(names_of(info.kinds), ", "));
  if (!info.embedding.empty()) text += fmt::format("embedding   {}\n", printable(info.embedding));
  for (const std::string& folder : info.folders) text += fmt::format("folder      {}\n", printable(folder));
  for (const std::string& path : info.excluded) text += fmt::format("kept out    {}\n", printable(path));
  for (const std::string& advice : info.advice) text += fmt::format("advice      {}\n", printable(advice));
  return text;
}

}  // namespace
}  // namespace bow

int main(int argc, char** argv) {
  using namespace bow;
  Command command("bow-info", "Describe the index.",
                  "  bow-info\n"
                  "  bow-info --check --json\n"
                  "  bow-info --export train.libsvm\n"
                  "  bow-info --export test.libsvm test/");
  std::vector<std::string> photos;
  command.list("PHOTOS", photos, "For --export: photos, or folders of them (default: the indexed ones)");
  bool check = false;
  bool json = false;
  std::string histograms;
  command.flag("check", check, "Check every checksum");
  command.flag("json", json, "Print the description as JSON");
  command.text("export", "FILE", histograms,
               "Write the word histograms in LIBSVM format, and the classes to FILE.labels");
  return command.run(argc, argv, [&] {
    if (!photos.empty() && histograms.empty())
      throw UsageError(worded("photos are named only for --export"), worded("see bow-info --help"));
    check_output_file(histograms);
    if (check) {
      const std::vector<std::string> damage = check_models(command.models(), Interface::kCommand);
      for (const std::string& message : damage) command.console.say("bow-info: " + message);
      if (!damage.empty()) return false;
      command.console.say("Every checksum is right.");
    }
    const Index index(command.models());
    if (!histograms.empty()) {
      Console::cancel_on_signal();
      const size_t count = export_histograms(index, photos, histograms, command.console.monitor());
      command.console.say(fmt::format("Wrote {0} to {1}, and the names of the classes to {1}.labels.",
                                      counted(count, "histogram"), histograms));
    }
    const IndexInfo info = index.info(Interface::kCommand);
    command.console.print(json ? to_json(info) + '\n' : table(info));
    return true;
  });
}
