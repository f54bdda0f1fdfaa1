#include <fmt/core.h>

#include "bow/base/text.h"
#include "bow/search/export.h"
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
                  "  bow-info --check --json\n"
                  "  bow-info --export histograms.libsvm");
  bool check = false;
  bool json = false;
  std::string histograms;
  command.flag("check", check, "Check every checksum");
  command.flag("json", json, "Print the description as JSON");
  command.text("export", "FILE", histograms,
               "Write the word histograms in LIBSVM format, and the classes to FILE.labels");
  return command.run(argc, argv, [&] {
    check_output_file(histograms);
    if (check) {
      const std::vector<std::string> damage = check_models(command.models());
      for (const std::string& message : damage) command.console.say("bow-info: " + message);
      if (!damage.empty()) return false;
      command.console.say("Every checksum is right.");
    }
    const Index index(command.models());
    if (!histograms.empty()) {
      export_histograms(index, histograms, command.console.monitor());
      command.console.say(fmt::format("Wrote {0} to {1}, and the names of the classes to {1}.labels.",
                                      counted(index.snapshot().size(), "histogram"), histograms));
    }
    const IndexInfo info = describe_index(index.models(), index.commit());
    command.console.print(json ? to_json(info) + '\n' : table(info));
    return true;
  });
}
