#include "bow/tools/serve/indexer.h"

#include <fmt/format.h>

#include "bow/base/text.h"
#include "bow/invindex/update.h"

namespace bow::serve {
namespace {

constexpr size_t kMostNotes = 100;
constexpr std::chrono::seconds kLongestWaitForBuild(5);

BusyError build_is_running() {
  return BusyError("the folders are being indexed", "try again when that is done");
}

}  // namespace

Indexer::Indexer(Collection& collection, bool watches) : collection_(collection) {
  if (!watches) return;
  watcher_ = std::jthread([this] {
    try {
      watch_folders(collection_.models(), [&] { return follow_change(); },
                    {.cancelled = [&] { return is_closing_.load(); }});
    } catch (const std::exception& error) {
      fmt::print(stderr, "bow-serve: the folders are no longer watched: {}\n", printable(error.what()));
    }
  });
}

bool Indexer::try_begin() {
  const std::lock_guard lock(mutex_);
  if (state_.is_running) return false;
  state_ = {};
  state_.is_running = true;
  is_cancelled_ = false;
  return true;
}

bool Indexer::follow_change() {
  const BuildState before = state();
  // What the owner has just stopped is not begun again.
  if (!before.is_running && is_cancelled_.exchange(false)) return true;
  if (!try_begin() || !build({.adopt_vocabulary = false})) return false;
  // The report of the owner's own build outlasts one that found nothing to do.
  const std::lock_guard lock(mutex_);
  const std::optional<UpdateReport>& report = state_.report;
  if (before.report && report && !report->has_changes()) state_ = before;
  return true;
}

void Indexer::start(Update update) {
  const std::lock_guard lock(starting_);
  if (!try_begin()) throw build_is_running();
  builder_ = std::jthread([this, update = std::move(update)] { build(update); });
}

void Indexer::cancel() {
  const std::lock_guard lock(mutex_);
  if (state_.is_running) is_cancelled_ = true;
}

bool Indexer::build(const Update& update) {
  const auto note = [&](const std::string& text) {
    const std::lock_guard lock(mutex_);
    if (state_.notes.size() < kMostNotes) state_.notes.push_back(text);
  };
  const Monitor monitor{
      .progress =
          [&](std::string_view stage, size_t done, size_t total) {
            const std::lock_guard lock(mutex_);
            std::tie(state_.stage, state_.done, state_.total) = std::tie(stage, done, total);
          },
      .skipped = [&](const std::string& path,
                     const std::string& reason) { note("skipped " + path + ": " + reason); },
      .notice = note,
      .cancelled = [&] { return is_cancelled_ || is_closing_; }};
  std::optional<UpdateReport> report;
  std::string failure;
  try {
    report = collection_.update(update, monitor);
  } catch (const std::exception& error) {
    failure = error.what();
    if (dynamic_cast<const BusyError*>(&error) == nullptr)
      fmt::print(stderr, "bow-serve: {}\n", printable(failure));
  }
  const std::lock_guard lock(mutex_);
  std::tie(state_.is_running, state_.report, state_.error) = std::tuple(false, std::move(report), failure);
  finished_.notify_all();
  return failure.empty();
}

BuildState Indexer::state() const {
  const std::lock_guard lock(mutex_);
  return state_;
}

void Indexer::require_idle() const {
  std::unique_lock lock(mutex_);
  if (!finished_.wait_for(lock, kLongestWaitForBuild, [&] { return !state_.is_running; }))
    throw build_is_running();
}

}  // namespace bow::serve
