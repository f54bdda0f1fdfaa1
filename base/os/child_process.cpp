#include "bow/base/os/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "bow/base/error.h"

namespace bow {
namespace {

/// Writes one byte to `done` if it survives.
[[noreturn]] void run_child(const std::function<void()>& work, int done) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::prctl(PR_SET_DUMPABLE, 0);
  ::dup2(::open("/dev/null", O_WRONLY), STDERR_FILENO);
  for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP}) std::signal(signal, SIG_DFL);
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_IGN);
  try {
    work();
  } catch (const std::exception&) {
    // The caller meets it again when it does the work itself.
  }
  ::_exit(::write(done, "", 1) == 1 ? 0 : 1);
}

}  // namespace

bool crashes(const std::function<void()>& work, std::chrono::milliseconds patience) {
  // A pipe tells the outcome even in a program that ignores SIGCHLD, where waitpid does not.
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0)
    throw system_failure("make", "a pipe", {errno, std::generic_category()});
  const pid_t child = ::fork();
  if (child == 0) run_child(work, ends[1]);
  const std::error_code error(errno, std::generic_category());
  ::close(ends[1]);
  pollfd outcome{ends[0], POLLIN, 0};
  while (::poll(&outcome, 1, static_cast<int>(patience.count())) < 0 && errno == EINTR) {
  }
  ::close(ends[0]);
  if (child < 0) throw system_failure("start", "a process", error);
  if (outcome.revents == 0) ::kill(child, SIGKILL);
  ::waitpid(child, nullptr, 0);
  return outcome.revents == POLLHUP;
}

}  // namespace bow
