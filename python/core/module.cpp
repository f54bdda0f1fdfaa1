// The extension bow._core. It only carries values across; bow/_core.pyi lists what it holds.

#include "bow/extract/codecs.h"
#include "bow/extract/decode.h"
#include "bow/invindex/models.h"
#include "call.h"

namespace bow::python {
namespace {

void raise(const char* name, const Error& error) {
  const py::object type = py::module_::import("bow.errors").attr(name);
  const py::object raised =
      type(text(error.cause().in(Interface::kPython)), text(error.remedy().in(Interface::kPython)));
  PyErr_SetObject(type.ptr(), raised.ptr());
}

void translate(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const UsageError& error) {
    raise("UsageError", error);
  } catch (const PhotoError& error) {
    raise("PhotoError", error);
  } catch (const DamageError& error) {
    raise("DamageError", error);
  } catch (const BusyError& error) {
    raise("BusyError", error);
  } catch (const NoIndex& error) {
    raise("NoIndexError", error);
  } catch (const Error& error) {
    raise("Error", error);
  } catch (const fs::filesystem_error& error) {
    raise("Error", system_failure("use", error.path1().string(), error.code()));
  }
}

}  // namespace
}  // namespace bow::python

PYBIND11_MODULE(_core, module) {
  using namespace bow::python;
  bow::quiet_codecs();
  py::register_local_exception_translator(translate);
  module.attr("VERSION") = BOW_VERSION;
  module.attr("MAX_PIXELS") = bow::kMaxPhotoPixels;
  py::class_<Call>(module, "Call").def(py::init<Call::Keywords, py::object>());
  py::class_<bow::Models>(module, "Models")
      .def(py::init<std::string>())
      .def_property_readonly("root", [](const bow::Models& models) { return text(models.root().native()); })
      .def_property_readonly("index",
                             [](const bow::Models& models) { return text(models.index().native()); });
  bind_training(module);
  bind_index(module);
  bind_collection(module);
  bind_colmap(module);
  bind_arrays(module);
}
