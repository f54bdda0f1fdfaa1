// Training, whole and in the steps that a cluster spreads.

#include "bow/base/io/bytes.h"
#include "values.h"

namespace bow::python {

void bind_training(py::module_& module) {
  module.def("train", [](const Call& call, const Models& models, const Paths& photos) {
    TrainOptions options;
    TrainReport report;
    call.run(options_of(options), [&](auto& monitor) { report = train(models, photos, options, monitor); });
    return value_of(report);
  });
  module.def("plan_sample", [](const Call& call, const Models& models, const Paths& photos) {
    TrainOptions options;
    SamplePlan plan;
    call.run(options_of(options),
             [&](auto& monitor) { plan = plan_sample(training_photos(models, photos, monitor), options); });
    return py::make_tuple(value_of(plan.photos), plan.per_photo, plan.descriptors * kDescriptorSize);
  });
  module.def("sample", [](const Call& call, const Paths& photos, size_t per_photo) {
    TrainOptions options;
    std::vector<Descriptor> sample;
    call.run(options_of(options), [&](auto& monitor) {
      sample = sample_descriptors({photos, per_photo, photos.size() * per_photo}, options, monitor);
    });
    return py::bytes(bytes_of(sample));
  });
  module.def("learn", [](const Call& call, const Models& models, const Paths& photos, std::string_view sample,
                         size_t collection) {
    TrainOptions options;
    TrainReport report;
    call.run(options_of(options), [&](auto& monitor) {
      report = train_on_sample(models, photos, from_bytes<Descriptor>(sample), collection, options, monitor);
    });
    return value_of(report);
  });
}

}  // namespace bow::python
