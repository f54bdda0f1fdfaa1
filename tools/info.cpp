#include <fmt/core.h>

#include "bow/base/text.h"
#include "bow/search/json.h"
#include "bow/tools/command.h"

namespace bow {
namespace {

std::string table(const IndexInfo& info) {
  const auto megabytes = [](size_t bytes) { return static_cast<double>(bytes) / 1e6; };
  std::string text = fmt::format(
      "photos      {}\nvocabulary  {} ({}, {} extractor), {:.1f} MB\nindex       {:.1f} MB in {}\nformat     "
      " {}\n",
      info.images, counted(info.words, "word"), kMethodNames[static_cast<size_t>(info.method)],
      kExtractorNames[static_cast<size_t>(info.extractor)], megabytes(info.vocabulary_bytes),
      megabytes(info.bytes), counted(info.segments, "segment"), info.format);
  for (const std::string& folder : info.folders) text += fmt::format("folder      {}\n", printable(folder));
  for (const std::string& advice : info.advice) text += fmt::format("advice      {}\n", printable(advice));
  return text;
}

}  // namespace
}  // namespace bow

int main(int argc, char** argv) {
  using namespace bow;
  Command command("bow-info", "Describe the index.",
                  "  bow-info\n"
                  "  bow-info --check --json");
  bool check = false;
  bool json = false;
  command.flag("check", check, "Check every checksum");
  command.flag("json", json, "Print the description as JSON");
  return command.run(argc, argv, [&] {
    if (check) {
      const std::vector<std::string> damage = check_models(command.models());
      for (const std::string& message : damage) command.console.say("bow-info: " + message);
      if (!damage.empty()) return false;
      command.console.say("Every checksum is right.");
    }
    const Index index(command.models());
    const IndexInfo info = describe_index(index.models(), index.commit());
    command.console.print(json ? to_json(info) + '\n' : table(info));
    return true;
  });
}
