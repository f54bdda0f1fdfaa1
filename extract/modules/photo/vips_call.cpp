#include "bow/extract/modules/photo/vips_call.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <sstream>
#include <vector>
#include <vips/vips8>

#include "bow/base/support/glib_text.h"
#include "bow/extract/modules/photo/vips_start.h"
#include "bow/extract/modules/photo/vips_uncached.h"

namespace bow {
namespace {

/// The first few different lines. They can quote a file's bytes, so only printable ASCII is kept.
std::string as_one_line(const std::string& errors) {
  constexpr size_t kMostLines = 3;
  constexpr size_t kLongestLine = 200;
  std::vector<std::string> lines;
  std::istringstream stream(errors);
  for (std::string line; lines.size() < kMostLines && std::getline(stream, line);) {
    if (line.starts_with("source: bad seek")) continue;  // libheif probes past the end of every file
    std::erase_if(line, [](char c) { return g_ascii_isprint(c) == 0; });
    line = line.substr(0, std::min(kLongestLine, line.find_last_not_of(' ') + 1));
    if (!line.empty() && std::ranges::count(lines, line) == 0) lines.push_back(line);
  }
  return fmt::format("{}", fmt::join(lines, "; "));
}

std::string take_reason(const CodecWarnings& warnings) {
  const GlibText buffer(vips_error_buffer_copy());
  const std::string errors = buffer.get();
  // libvips passes libpng's errors on as warnings.
  const bool in_warning = errors.empty() || errors.find("libpng read error") != std::string::npos;
  return as_one_line(in_warning ? warnings.last + "\n" + errors : errors);
}

}  // namespace

void call_vips(const std::function<void()>& work) {
  static std::shared_mutex running;
  // A shared mutex lets new readers pass a waiting writer for ever, so both queue here first.
  static std::mutex queue;
  const UncachedOperations uncached;
  CodecWarnings warnings;
  try {
    std::unique_lock turn(queue);
    const std::shared_lock with_others(running);
    turn.unlock();
    return work();
  } catch (const vips::VError&) {
    warnings.last.clear();
  } catch (const std::bad_alloc&) {
    warnings.last.clear();
  }
  const std::lock_guard turn(queue);
  const std::lock_guard alone(running);
  vips_error_clear();
  errno = 0;
  try {
    work();
  } catch (const vips::VError&) {
    const bool refused_memory = errno == ENOMEM;
    throw CodecFailure(take_reason(warnings), refused_memory);
  }
}

}  // namespace bow
