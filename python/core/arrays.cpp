// What works on arrays without an index: SIFT, k-means and distances.

#include "bow/base/io/bytes.h"
#include "bow/base/support/wording.h"
#include "bow/extract/encode.h"
#include "bow/search/distance.h"
#include "bow/vocab/kmeans.h"
#include "bow/vocab/train.h"
#include "call.h"

namespace bow::python {
namespace {

/// Memory that NumPy can take over and write to.
template <class T>
py::bytearray writable(const std::vector<T>& values) {
  const std::string_view bytes = bytes_of(values);
  return {bytes.data(), bytes.size()};
}

py::tuple sift(const Call& call, const std::string& name, const std::optional<py::buffer>& data) {
  ExtractorSettings settings;
  settings.max_side = INT32_MAX;  // alone, SIFT reduces a photo only when it is asked to
  const auto photo = data ? std::optional<Photo>(*data) : std::nullopt;
  Features features;
  call.run_brief(options_of(settings), [&] {
    try {
      features = photo_features(!photo          ? PhotoInput(fs::path(name))
                                : photo->pixels ? PhotoInput(std::cref(*photo->pixels))
                                                : PhotoInput(std::string_view(photo->bytes)),
                                settings);
    } catch (const PhotoError& error) {
      throw PhotoError(worded("cannot use {}: {}", name, error.cause()), error.remedy());
    }
  });
  return py::make_tuple(writable(features.keypoints), writable(features.descriptors));
}

py::tuple cluster(const Call& call, const py::buffer& points) {
  const py::buffer_info array = points.request();
  const auto length = static_cast<size_t>(array.shape.at(1));
  TrainOptions chosen;
  Clusters found;
  call.run(options_of(chosen), [&](const Monitor& monitor) {
    const KMeansOptions options{chosen.k, chosen.iterations, chosen.seed};
    if (array.itemsize == 1)
      found = real_kmeans(Rows<uint8_t>{items<uint8_t>(array), length}, options, monitor);
    if (array.itemsize == 4) found = real_kmeans(Rows<float>{items<float>(array), length}, options, monitor);
    if (array.itemsize == 8)
      found = real_kmeans(Rows<double>{items<double>(array), length}, options, monitor);
  });
  return py::make_tuple(writable(found.centroids), writable(found.labels), found.distortion, found.rounding);
}

Named<Matrix> table_of(const py::buffer& buffer, const std::string& name) {
  const py::buffer_info array = buffer.request();
  Matrix table(array.shape.at(0), array.shape.at(1));
  std::copy_n(items<double>(array).begin(), table.values.size(), table.values.begin());
  return {std::move(table), name};
}

/// A vector is a table of one row.
double array_distance(const Call& call, const py::buffer& a, const py::buffer& b,
                      const std::optional<py::buffer>& matrix) {
  const Named<Matrix> first = table_of(a, "a");
  const Named<Matrix> second = table_of(b, "b");
  const auto form = matrix ? std::optional(table_of(*matrix, "matrix")) : std::nullopt;
  DistanceOptions options;
  double distance = 0;
  call.run_brief(options_of(options), [&] {
    const Metric metric = options.metric.value();
    if (form) require_takes_matrix(metric);
    if (options.feature) throw UsageError("features are for photos", "leave them out for numbers");
    distance = metric == Metric::kEmd
                   ? signature_distance(first, second)
                   : vector_distance({first.value.values, first.name}, {second.value.values, second.name},
                                     {.metric = metric, .p = options.p}, form);
  });
  return distance;
}

double distance_of_files(const Call& call, const Models& models, const std::string& a, const std::string& b) {
  DistanceOptions options;
  double distance = 0;
  call.run(options_of(options),
           [&](const Monitor& /*monitor*/) { distance = file_distance(a, b, options, models); });
  return distance;
}

py::bytes png(const py::buffer& pixels) {
  const Photo photo(pixels);
  std::string bytes;
  {
    const py::gil_scoped_release released;
    bytes = encode_png(photo.pixels.value());
  }
  return bytes;
}

}  // namespace

void bind_arrays(py::module_& module) {
  module.def("sift", sift);
  module.def("kmeans", cluster);
  module.def("array_distance", array_distance);
  module.def("file_distance", distance_of_files);
  module.def("png", png);
}

}  // namespace bow::python
