// The command `bow`, which lists the other commands and runs them. It links no library of bow's, so it adds
// nothing to their start.

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <string>

#include "bow/base/os/embed.h"
#include "bow/base/os/names.h"

BOW_EMBED(bash_completion, "tools/completion/bow.bash")
BOW_EMBED(zsh_completion, "tools/completion/bow.zsh")

namespace {

struct Subcommand {
  const char* name;
  const char* summary;
};

constexpr auto kSubcommands = std::to_array<Subcommand>({
    {"build-index", "Index photos, documents and videos, or bring the index up to date"},
    {"search", "Find where an object, place or picture occurs"},
    {"serve", "Serve the web page and the HTTP API"},
    {"duplicates", "Find duplicates, and move them aside"},
    {"classify", "Name the landmark or object in a photo"},
    {"colmap", "Make a database for COLMAP's mapper from photos"},
    {"pairs", "List the pairs, or groups, of photos that show the same thing"},
    {"info", "Describe the index"},
    {"train", "Learn a vocabulary of your own"},
    {"fetch-embedding", "Download the optional learned embedding"},
    {"eval", "Measure how well the index finds things"},
    {"distance", "Print the distance between two photos or vectors"},
});

int print_usage() {
  std::puts("Find the photos that show the same object, place or picture.\nUsage: bow COMMAND [OPTIONS]\n");
  for (const auto& [name, summary] : kSubcommands) std::printf("  %-17s%s\n", name, summary);
  std::puts(
      "  completion       Print the script that completes commands in bash or zsh\n\n"
      "To start, in a folder of photos: bow build-index && bow search query.jpg\n"
      "For a command's options: bow COMMAND --help");
  return 0;
}

int print_completion(std::string_view shell) {
  if (shell != "bash" && shell != "zsh") {
    std::fputs("bow: name the shell, as in: source <(bow completion bash), or zsh\n", stderr);
    return 2;
  }
  const std::string_view script = shell == "bash" ? bash_completion() : zsh_completion();
  std::fwrite(script.data(), 1, script.size(), stdout);
  return 0;
}

/// Replaces this process with the command that `arguments` starts with, and returns only if that fails.
int run(char** arguments) {
  const std::string name = arguments[0];
  if (std::ranges::none_of(kSubcommands, [&](const Subcommand& known) { return name == known.name; })) {
    std::fputs("bow: there is no such command; see bow --help\n", stderr);
    return 2;
  }
  std::error_code error;
  std::string program =
      std::filesystem::read_symlink(bow::kOwnProgram, error).replace_filename("bow-" + name);
  arguments[0] = program.data();
  // Without /proc, the name stands alone and is looked up in PATH.
  ::execvp(program.c_str(), arguments);
  std::fprintf(stderr, "bow: cannot run %s: %s\n", program.c_str(), std::strerror(errno));
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view first = argc > 1 ? argv[1] : "help";
  if (first == "help" && argc > 2) {
    std::string help = "--help";
    std::array<char*, 3> arguments = {argv[2], help.data(), nullptr};
    return run(arguments.data());
  }
  if (first == "help" || first == "--help" || first == "-h") return print_usage();
  if (first == "--version") return std::puts("bow " BOW_VERSION) < 0 ? 1 : 0;
  if (first == "completion") return print_completion(argc == 3 ? argv[2] : "");
  return run(argv + 1);
}
