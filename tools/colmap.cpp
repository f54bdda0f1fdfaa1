#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bow/base/text.h"
#include "bow/search/json.h"
#include "bow/tools/command.h"

namespace bow {
namespace {

void summarise(const ColmapReport& report, Console& console) {
  for (const std::string& name : report.alone) console.say("left alone: " + name);
  constexpr size_t kMostSizes = 12;
  std::vector<size_t> sizes;
  for (const auto& part : std::span(report.parts).first(std::min(kMostSizes, report.parts.size())))
    sizes.push_back(part.size());
  console.say(fmt::format("{} added{} in {:.1f} s. The database holds {}, with {} verified of {}.",
                          report.added, report.skipped > 0 ? fmt::format(", {} skipped", report.skipped) : "",
                          console.seconds(), counted(report.photos, "photo"), report.verified,
                          counted(report.pairs, "pair")));
  console.say(
      fmt::format("The photos fall into {}{}{}.", counted(report.parts.size(), "connected part"),
                  sizes.size() > 1 ? fmt::format(" (of {}{} photos)", fmt::join(sizes, ", "),
                                                 sizes.size() < report.parts.size() ? " and fewer" : "")
                                   : "",
                  report.alone.empty() ? "" : fmt::format(", with {} left alone", report.alone.size())));
}

}  // namespace
}  // namespace bow

int main(int argc, char** argv) {
  using namespace bow;
  Command command("bow-colmap", "Extract, match and verify photos, into a database for COLMAP's mapper.",
                  "  bow-colmap images --database db.db\n"
                  "  colmap mapper --database_path db.db --image_path images --output_path sparse");
  command.has_models = false;
  ColmapOptions options;
  std::vector<std::string> images;
  bool json = false;
  command.list("IMAGES", images, "The folder of the photos: COLMAP's --image_path", true);
  command.add(options_of(options));
  command.flag("json", json, "Also print the summary as JSON, with the photos of each part");
  return command.run(argc, argv, [&] {
    if (images.size() > 1)
      throw UsageError("COLMAP takes one folder of photos", "name a folder that holds them all");
    const ColmapReport report = write_colmap_database(images[0], options, command.console.monitor());
    if (json) command.console.print(to_json(report) + '\n');
    summarise(report, command.console);
    return true;
  });
}
