// Changing an index, whole and in the steps that a cluster spreads.

#include "bow/search/collection.h"

#include "bow/base/parallel.h"
#include "bow/invindex/staging.h"
#include "values.h"

namespace bow::python {
namespace {

/// A worker's end of indexing. It keeps the vocabulary from one segment to the next.
struct Stager {
  Models models;
  std::shared_ptr<const Vocabulary> vocabulary;
};

/// Each upload is a name and the bytes of a file.
py::object update(Collection& collection, const Call& call, const Paths& photos,
                  const std::vector<std::pair<std::string, py::bytes>>& uploads, const Paths& remove) {
  Update update{photos, remove};
  for (const auto& [name, bytes] : uploads) update.uploads.push_back({name, std::string_view(bytes)});
  UpdateReport report;
  call.run(options_of(update), [&](auto& monitor) { report = collection.update(update, monitor); });
  return value_of(report, call.skips());
}

}  // namespace

void bind_collection(py::module_& module) {
  py::class_<Collection>(module, "Collection")
      .def(py::init<Models>())
      .def(
          "latest", [](Collection& collection) { return *collection.latest(); },
          py::call_guard<py::gil_scoped_release>())
      .def("update", update);
  module.def("photos_to_index", [](const Call& call, const Models& models, const Paths& photos) {
    Paths paths;
    call.run({}, [&](auto& monitor) { paths = photos_to_index(models, photos, monitor); });
    return value_of(paths);
  });
  module.def("begin_update", [](const Call& call, const Models& models) {
    Update update;
    call.run(options_of(update), [&](auto& monitor) { begin_update(models, update, monitor); });
  });
  module.def("prepare_heap", prepare_heap);
  py::class_<Stager>(module, "Stager")
      .def(py::init([](const Models& models) {
        return Stager{models, target_vocabulary(models)};
      }))
      .def("stage", [](const Stager& stager, const Call& call, const Paths& photos) {
        call.run_brief({}, [&] { stage_photos(stager.models, *stager.vocabulary, photos); });
      });
}

}  // namespace bow::python
