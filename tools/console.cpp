#include "bow/tools/console.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>

#include "bow/base/text.h"
#include "bow/extract/media.h"

namespace bow {
namespace {

std::atomic<bool> signalled = false;

/// What to print if this thread crashes. It is made beforehand, since a signal handler cannot allocate.
thread_local std::string crash_message;

void remember_file(const std::string& path) {
  crash_message = fmt::format(
      "\ncrashed; the last file that it read was {}. The next build or training skips a file that crashes "
      "its decoder.\n",
      printable(path));
}

}  // namespace

void Console::print(std::string_view text) {
  clear();
  std::fwrite(text.data(), 1, text.size(), stdout);
}

void Console::say(std::string_view message) {
  clear();
  std::fflush(stdout);
  std::fputs((printable(message) + '\n').c_str(), stderr);
}

void Console::finish() {
  clear();
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw system_failure("write", "the results", {errno, std::generic_category()});
}

Monitor Console::monitor() {
  return {
      [this](std::string_view stage, size_t done, size_t total) { draw(stage, done, total); },
      [this](const std::string& path, const std::string& reason) { say("skipped " + path + ": " + reason); },
      [this](const std::string& message) { say("note: " + message); },
      [] { return signalled.load(); },
      remember_file,
      Interface::kCommand};
}

void Console::cancel_on_signal() {
  struct sigaction action {};
  action.sa_handler = [](int) { signalled = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &action, nullptr);
}

void Console::name_file_on_crash() {
  struct sigaction action {};
  action.sa_handler = [](int signal) {
    [[maybe_unused]] const ssize_t written =
        ::write(STDERR_FILENO, crash_message.data(), crash_message.size());
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  };
  for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP})
    ::sigaction(signal, &action, nullptr);
}

void Console::draw(std::string_view stage, size_t done, size_t total) {
  static const bool terminal = ::isatty(STDERR_FILENO) != 0;
  if (stage != stage_ || done < first_done_) {
    stage_ = stage;
    since_stage_ = {};
    first_done_ = done;
  }
  if (!terminal || done == first_done_ || since_draw_.seconds() < 0.1) return;
  since_draw_ = {};
  constexpr size_t kWidth = 24;
  total = std::max(total, done);
  const double rate = static_cast<double>(done - first_done_) / since_stage_.seconds();
  const std::string line = fmt::format("\r{} [{:<{}}] {}/{}  {:.1f}/s  {} left\x1b[K", printable(stage),
                                       std::string(kWidth * done / total, '#'), kWidth, done, total, rate,
                                       clock_time(static_cast<double>(total - done) / rate));
  std::fputs(line.c_str(), stderr);
  drawn_ = true;
}

void Console::clear() {
  if (drawn_) std::fputs("\r\x1b[K", stderr);
  drawn_ = false;
}

}  // namespace bow
