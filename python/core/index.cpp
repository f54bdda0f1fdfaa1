// Training, updating and searching, whole and in the steps that a cluster spreads. Results cross as the JSON
// that the commands print.

#include "bow/base/io/bytes.h"
#include "bow/base/os/huge_pages.h"
#include "bow/invindex/staging.h"
#include "bow/invindex/training.h"
#include "bow/invindex/uploads.h"
#include "bow/search/export.h"
#include "bow/search/html.h"
#include "bow/search/json.h"
#include "bow/search/report/evaluation_page.h"
#include "call.h"

namespace bow::python {
namespace {

using Paths = std::vector<std::string>;
using Lines = std::vector<std::string>;

py::list texts(const Paths& paths) {
  py::list list;
  for (const std::string& path : paths) list.append(text(path));
  return list;
}

template <class T>
std::vector<T> from_bytes(std::string_view bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  std::copy_n(bytes.data(), values.size() * sizeof(T), reinterpret_cast<char*>(values.data()));
  return values;
}

py::tuple as_tuple(const TrainReport& report) {
  return py::make_tuple(report.photos, report.descriptors, report.words);
}

void bind_training(py::module_& module) {
  module.def("train", [](const Call& call, const Models& models, const Paths& photos) {
    TrainOptions options;
    TrainReport report;
    call.run(options_of(options), [&](auto& monitor) { report = train(models, photos, options, monitor); });
    return as_tuple(report);
  });
  module.def("plan_sample", [](const Call& call, const Models& models, const Paths& photos) {
    TrainOptions options;
    SamplePlan plan;
    call.run(options_of(options),
             [&](auto& monitor) { plan = plan_sample(training_photos(models, photos, monitor), options); });
    return py::make_tuple(texts(plan.photos), plan.per_photo, plan.descriptors * kDescriptorSize);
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
      const auto descriptors = from_bytes<Descriptor>(sample);
      const auto vocabulary = learn_vocabulary(descriptors, collection, options, monitor);
      store_vocabulary(models, *vocabulary, photos);
      report = {collection, descriptors.size(), vocabulary->size()};
    });
    return as_tuple(report);
  });
}

/// A worker's end of indexing. It keeps the vocabulary from one segment to the next.
struct Stager {
  Models models;
  std::shared_ptr<const Vocabulary> vocabulary;
};

void bind_updating(py::module_& module) {
  module.def("update", [](const Call& call, const Models& models, const Paths& photos, const Paths& remove) {
    UpdateReport report;
    call.run({}, [&](auto& monitor) { report = update_index(models, {photos, remove}, monitor); });
    return to_json(report);
  });
  py::class_<Upload>(module, "Upload").def_property_readonly("path", [](const Upload& upload) {
    return text(upload.path);
  });
  module.def("store_upload", store_upload, py::call_guard<py::gil_scoped_release>());
  module.def("withdraw_uploads", [](const Models& models, const std::vector<Upload>& uploads) {
    withdraw_uploads(models, uploads);
  });
  module.def("photos_to_index", [](const Call& call, const Models& models, const Paths& photos) {
    Paths paths;
    call.run({}, [&](auto& monitor) { paths = photos_to_index(models, photos, monitor); });
    return texts(paths);
  });
  py::class_<Stager>(module, "Stager")
      .def(py::init([](const Models& models) {
        return Stager{models, target_vocabulary(models)};
      }))
      .def("stage", [](const Stager& stager, const Call& call, const Paths& photos) {
        call.run_brief({}, [&] { stage_photos(stager.models, *stager.vocabulary, photos); });
      });
}

/// `scorer` takes the words and the signatures of a bag, and returns a float for each photo. It may be None.
WordScorer word_scorer(const Index& index, const py::object& scorer) {
  if (scorer.is_none()) return {};
  return [&](const Bag& bag) {
    const py::gil_scoped_acquire held;
    const py::bytes answer = scorer(py::bytes(bytes_of(bag.words)), py::bytes(bytes_of(bag.signatures)));
    Scores scores = from_bytes<float>(answer);
    if (scores.size() != index.snapshot().id_count()) throw Error("the workers scored another index");
    return scores;
  };
}

py::bytes score_share(const Index& index, const Call& call, std::string_view words,
                      std::string_view signatures, size_t first, size_t count) {
  Scores own;
  call.run_brief({}, [&] {
    const Snapshot& snapshot = index.snapshot();
    const Bag bag{from_bytes<WordId>(words), {}, from_bytes<Signature>(signatures)};
    const Scores scores = asmk_scores(snapshot, bag, {first, count});
    for (size_t i = first; i < snapshot.parts().size(); i += count) {
      const LiveSegment& part = snapshot.parts()[i];
      std::copy_n(scores.begin() + part.first, part.segment->size(), std::back_inserter(own));
    }
  });
  return {bytes_of(own)};
}

std::string search(const Index& index, const Call& call, const std::string& name,
                   const std::optional<py::buffer>& data, bool classifying, const py::object& scorer) {
  SearchOptions options;
  const auto photo = data ? std::optional<Photo>(*data) : std::nullopt;
  const WordScorer score_words = word_scorer(index, scorer);
  std::string json;
  call.run_brief(classifying ? classify_options(options) : options_of(options), [&] {
    const Query query = !photo          ? index.query(name, options)
                        : photo->pixels ? index.query(name, *photo->pixels, options)
                                        : index.query(name, photo->bytes, options);
    const Answer answer = index.search(query, options, score_words);
    json = classifying ? to_json(classify(answer)) : to_json(answer);
  });
  return json;
}

Lines search_all(const Index& index, const Call& call, const Paths& names, const py::object& scorer) {
  SearchOptions options;
  const WordScorer score_words = word_scorer(index, scorer);
  Lines lines;
  call.run(options_of(options), [&](auto& monitor) {
    index.search_all(
        names, options, [&](const Answer& answer) { lines.push_back(to_json(answer)); }, monitor,
        score_words);
  });
  return lines;
}

Lines pairs(const Index& index, const Call& call, bool grouped) {
  PairsOptions options;
  Lines lines;
  call.run(options_of(options), [&](auto& monitor) {
    if (grouped) {
      for (const Paths& group : find_groups(index, options, monitor)) lines.push_back(to_json(group));
    } else {
      for (const Pair& pair : find_pairs(index, options, monitor)) lines.push_back(to_json(pair));
    }
  });
  return lines;
}

py::str colmap_list(const Index& index, const Call& call) {
  PairsOptions options;
  MatchList list;
  call.run(options_of(options), [&](auto& monitor) { list = match_list(index, options, monitor); });
  return text(list.text);
}

std::string evaluation(const Index& index, const Call& call, const Paths& queries, const std::string& html) {
  SearchOptions options = evaluation_options();
  std::string json;
  call.run(options_of(options), [&](auto& monitor) {
    check_output_file(html);
    const Evaluation found = evaluate(index, queries, options, monitor);
    if (!html.empty()) write_atomically(html, evaluation_page(index, found, options, monitor));
    json = to_json(found);
  });
  return json;
}

size_t export_to(const Index& index, const Call& call, const Paths& photos, const std::string& file) {
  size_t lines = 0;
  call.run({}, [&](auto& monitor) {
    check_output_file(file);
    lines = export_histograms(index, photos, file, monitor);
  });
  return lines;
}

std::vector<size_t> part_sizes(const Index& index) {
  std::vector<size_t> sizes;
  for (const LiveSegment& part : index.snapshot().parts()) sizes.push_back(part.segment->size());
  return sizes;
}

std::string thumbnail_html(const std::string& path, int side,
                           const std::vector<std::pair<float, float>>& corners) {
  std::vector<Point> outline;
  outline.reserve(corners.size());
  for (const auto& [x, y] : corners) outline.push_back({x, y});
  return html_thumbnail(path, side, outline);
}

}  // namespace

void bind_index(py::module_& module) {
  const py::call_guard<py::gil_scoped_release> released;
  py::class_<Models>(module, "Models")
      .def(py::init<std::string>())
      .def_property_readonly("root", [](const Models& models) { return text(models.root().native()); })
      .def_property_readonly("index", [](const Models& models) { return text(models.index().native()); });
  bind_training(module);
  bind_updating(module);
  module.def("prepare_heap", prepare_heap);
  module.def("thumbnail", thumbnail_html, released);
  py::class_<Index>(module, "Index")
      .def(py::init<Models, const Index*>())
      .def("is_current", &Index::is_current, released)
      .def("size", [](const Index& index) { return index.snapshot().size(); })
      .def(
          "info", [](const Index& index) { return to_json(describe_index(index.models(), index.commit())); },
          released)
      .def("commit", [](const Index& index) { return checksum(index.commit().manifest_bytes); })
      .def("part_sizes", part_sizes)
      .def("score_share", score_share)
      .def("search", search)
      .def("search_all", search_all)
      .def("pairs", pairs)
      .def("match_list", colmap_list)
      .def("evaluate", evaluation)
      .def("export", export_to);
}

}  // namespace bow::python
