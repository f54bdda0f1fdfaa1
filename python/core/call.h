#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <optional>

#include "bow/base/monitor.h"
#include "bow/base/option.h"
#include "bow/extract/image.h"

namespace bow::python {

namespace py = pybind11;

/// One call from Python: its keyword arguments, and who listens to it. Both ways to run it first set
/// `options` and the thread bound from the keywords, and release the GIL.
class Call {
 public:
  /// Each name with its values. Several are joined by commas, unless the option is repeatable.
  using Keywords = std::vector<std::pair<std::string, std::vector<std::string>>>;

  Call(Keywords keywords, py::object listener)
      : keywords_(std::move(keywords)), listener_(std::move(listener)) {}

  /// Runs short work on this thread, which reuses the buffers of earlier calls.
  void run_brief(Options options, const std::function<void()>& work) const;

  /// Runs long work on another thread. This one tells the listener what happens and looks for Ctrl-C, which
  /// Python reports only to its main thread. An exception from either cancels the work, and is then rethrown.
  void run(Options options, const std::function<void(const Monitor&)>& work) const;

  /// Why each photo that this call skipped was skipped, by path.
  py::object skips() const { return listener_.attr("skips"); }

 private:
  /// Returns the thread bound.
  size_t apply(Options options) const;

  Keywords keywords_;
  py::object listener_;
};

/// A file name or a message, as os.fsdecode gives it.
py::str text(std::string_view bytes);

/// The items of a C-contiguous array whose type Python has checked. NumPy's own headers stay out of the
/// build.
template <class T>
std::span<const T> items(const py::buffer_info& array) {
  return {static_cast<const T*>(array.ptr), static_cast<size_t>(array.size)};
}

template <class T>
std::vector<T> from_bytes(std::string_view bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  std::copy_n(bytes.data(), values.size() * sizeof(T), reinterpret_cast<char*>(values.data()));
  return values;
}

/// A photo in memory: the bytes of a file, or an array of height, width and channels.
struct Photo {
  explicit Photo(const py::buffer& buffer);

  std::string bytes;
  std::optional<Image> pixels;
};

using Paths = std::vector<std::string>;

void bind_training(py::module_& module);
void bind_collection(py::module_& module);
void bind_index(py::module_& module);
void bind_colmap(py::module_& module);
void bind_arrays(py::module_& module);

}  // namespace bow::python
