#include <fmt/format.h>

#include "bow/base/text.h"
#include "bow/invindex/training.h"
#include "bow/tools/command.h"

int main(int argc, char** argv) {
  using namespace bow;
  Command command("bow-train", "Learn a vocabulary of visual words from photos.",
                  "  bow-train --k 1000\n"
                  "  bow-train ~/Pictures --models ~/bow-models\n"
                  "  bow-train --method rpforest --trees 5 --height 10");
  std::vector<std::string> photos;
  TrainOptions options;
  command.list("PHOTOS", photos, "Files or folders (default: the remembered folders, else the current one)");
  command.add(options_of(options));
  return command.run(argc, argv, [&] {
    const TrainReport report = train(command.models(), photos, options, command.console.monitor());
    command.console.say(fmt::format("Learned {} from {}, sampled from {}, in {:.1f} s. Next: bow-build-index",
                                    counted(report.words, "word"), counted(report.descriptors, "descriptor"),
                                    counted(report.photos, "photo"), command.console.seconds()));
    return true;
  });
}
