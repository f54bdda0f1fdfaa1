#include "values.h"

namespace bow::python {

void bind_colmap(py::module_& module) {
  module.def("colmap", [](const Call& call, const std::string& images) {
    ColmapOptions options;
    ColmapReport report;
    call.run(options_of(options),
             [&](auto& monitor) { report = write_colmap_database(images, options, monitor); });
    return value_of(report, call.skips());
  });
}

}  // namespace bow::python
