// Starts the command of this file's name. A wheel keeps the commands in its package, beside their libraries,
// and an installer puts only these launchers on the PATH. They need the C library alone, so they start at
// once.

#include <glob.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstring>

#include "bow/base/os/names.h"

int main(int /*argc*/, char** argv) {
  std::array<char, PATH_MAX> folder{};
  char* slash = ::readlink(bow::kOwnProgram, folder.data(), folder.size() - 1) > 0
                    ? std::strrchr(folder.data(), '/')
                    : nullptr;
  if (slash == nullptr) {
    std::fprintf(stderr, "bow: cannot read %s, which says where this command lies\n", bow::kOwnProgram);
    return 1;
  }
  *slash = '\0';
  const char* name = slash + 1;

  // A backslash makes the next character of a pattern stand for itself.
  std::array<char, size_t{2} * PATH_MAX> escaped{};
  char* end = escaped.data();
  for (const char* at = folder.data(); *at != '\0'; ++at) {
    if (std::strchr("\\*?[", *at) != nullptr) *end++ = '\\';
    *end++ = *at;
  }
  // These are the places of packages under a prefix, and under pip's --target.
  for (const char* packages : {"../lib*/python3*/*-packages", ".."}) {
    std::array<char, size_t{3} * PATH_MAX> pattern{};
    std::snprintf(pattern.data(), pattern.size(), "%s/%s/bow/bin/%s", escaped.data(), packages, name);
    glob_t found{};
    // One prefix can serve several versions of Python. The newest comes last.
    if (::glob(pattern.data(), 0, nullptr, &found) == 0) ::execv(found.gl_pathv[found.gl_pathc - 1], argv);
    ::globfree(&found);
  }
  std::fprintf(stderr, "%s: the Python package bow is missing from %s/..; install bow-search again\n", name,
               folder.data());
  return 1;
}
