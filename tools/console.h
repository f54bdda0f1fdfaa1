#pragma once

#include <string_view>

#include "bow/base/monitor.h"
#include "bow/base/support/stopwatch.h"

namespace bow {

/// Standard output for results; standard error for messages and, on a terminal, a progress bar.
class Console {
 public:
  /// Results, as they are.
  void print(std::string_view text);
  /// One line of standard error. Whatever `message` holds stays text.
  void say(std::string_view message);
  /// Clears the bar, and throws if the results could not be written.
  void finish();

  Monitor monitor();
  /// From now on the first Ctrl-C or SIGTERM only cancels the monitor. A second ends the process.
  static void cancel_on_signal();
  /// From now on a crash names the file that a monitor was last told of on that thread.
  static void name_file_on_crash();

  double seconds() const { return since_start_.seconds(); }

 private:
  void draw(std::string_view stage, size_t done, size_t total);
  void clear();

  Stopwatch since_start_;
  Stopwatch since_stage_;
  Stopwatch since_draw_;
  std::string stage_;
  size_t first_done_ = 0;
  bool drawn_ = false;
};

}  // namespace bow
