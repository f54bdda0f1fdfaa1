#include <fmt/format.h>
#include <fmt/ranges.h>

#include "call.h"

#include <atomic>
#include <future>
#include <mutex>

#include "bow/base/parallel.h"

namespace bow::python {
namespace {

constexpr std::chrono::milliseconds kPollInterval(50);

/// Queues the reports of a Monitor until the calling thread passes them to Python.
class Mailbox {
 public:
  Monitor monitor() {
    return {[this](std::string_view stage, size_t done, size_t total) {
              post({"progress", std::string(stage), "", done, total});
            },
            [this](const std::string& path, const std::string& reason) {
              post({"skipped", path, reason});
            },
            [this](const std::string& message) {
              post({"notice", message, ""});
            },
            [this] { return cancelled.load(); },
            Monitor().reading,
            Interface::kPython};
  }

  void deliver(const py::object& listener) {
    for (const Event& event : take()) {
      const py::object method = listener.attr(event.method.c_str());
      if (event.method == "progress") method(text(event.subject), event.done, event.total);
      if (event.method == "skipped") method(text(event.subject), text(event.reason));
      if (event.method == "notice") method(text(event.subject));
    }
  }

  std::atomic<bool> cancelled = false;

 private:
  struct Event {
    std::string method;
    std::string subject;
    std::string reason;
    size_t done = 0;
    size_t total = 0;
  };

  void post(Event event) {
    const std::lock_guard lock(mutex_);
    // Only the latest progress of a stage is worth a call.
    if (event.method == "progress" && !events_.empty() && events_.back().method == event.method &&
        events_.back().subject == event.subject)
      events_.pop_back();
    events_.push_back(std::move(event));
  }

  std::vector<Event> take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(events_, {});
  }

  std::mutex mutex_;
  std::vector<Event> events_;
};

bool finishes_soon(const std::future<void>& job) {
  const py::gil_scoped_release released;
  return job.wait_for(kPollInterval) == std::future_status::ready;
}

}  // namespace

size_t Call::apply(Options options) const {
  size_t threads = 0;
  options.push_back(threads_option(threads));
  for (Option& option : options) std::ranges::replace(option.name, '-', '_');
  for (const auto& [name, values] : keywords_) {
    const Option& option = find_option(options, name);
    if (!option.repeatable || values.empty()) {
      option.set(fmt::format("{}", fmt::join(values, ",")));
    } else {
      for (const std::string& value : values) option.set(value);
    }
  }
  return threads;
}

void Call::run_brief(Options options, const std::function<void()>& work) const {
  const size_t threads = apply(std::move(options));
  const py::gil_scoped_release released;
  with_threads(threads, work);
}

void Call::run(Options options, const std::function<void(const Monitor&)>& work) const {
  const size_t threads = apply(std::move(options));
  Mailbox mailbox;
  std::future<void> job =
      std::async(std::launch::async, [&] { with_threads(threads, [&] { work(mailbox.monitor()); }); });
  try {
    for (bool finished = false; !finished;) {
      finished = finishes_soon(job);
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      mailbox.deliver(listener_);
    }
  } catch (...) {
    mailbox.cancelled = true;
    const py::gil_scoped_release released;
    job.wait();
    throw;
  }
  job.get();
}

py::str text(std::string_view bytes) {
  PyObject* decoded = PyUnicode_DecodeFSDefaultAndSize(bytes.data(), std::ssize(bytes));
  if (decoded == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::str>(decoded);
}

Photo::Photo(const py::buffer& buffer) {
  const py::buffer_info array = buffer.request();
  const auto values = items<uint8_t>(array);
  if (array.ndim == 1) {
    bytes.assign(static_cast<const char*>(array.ptr), values.size());
    return;
  }
  const auto extent = [&](size_t axis) { return static_cast<int>(array.shape.at(axis)); };
  pixels.emplace(Size{extent(1), extent(0)}, extent(2));
  std::copy_n(values.begin(), pixels->pixels.size(), pixels->pixels.begin());
}

}  // namespace bow::python
