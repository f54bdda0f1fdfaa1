// The jobs that read one commit of an index.

#include "bow/base/io/bytes.h"
#include "bow/search/export.h"
#include "bow/search/html.h"
#include "values.h"

namespace bow::python {
namespace {

/// `scorer` takes a query's words, and returns the bytes of a float for each photo. It may be None.
WordScorer word_scorer(const py::object& scorer) {
  if (scorer.is_none()) return {};
  return [&](std::string_view words) {
    const py::gil_scoped_acquire held;
    return from_bytes<float>(py::bytes(scorer(py::bytes(words))));
  };
}

py::bytes score_shard(const Index& index, const Call& call, std::string_view words, size_t first,
                      size_t count) {
  std::vector<float> scores;
  call.run_brief({}, [&] { scores = index.score_shard(words, {first, count}); });
  return {bytes_of(scores)};
}

Answer answer_to(const Index& index, const Call& call, const std::function<Options(SearchOptions&)>& accepted,
                 const std::string& name, const std::optional<py::buffer>& data, const py::object& scorer) {
  SearchOptions options;
  const auto photo = data ? std::optional<Photo>(*data) : std::nullopt;
  const WordScorer score_words = word_scorer(scorer);
  Answer answer;
  call.run_brief(accepted(options), [&] {
    const Query query = !photo          ? index.query(name, options)
                        : photo->pixels ? index.query(name, *photo->pixels, options)
                                        : index.query(name, photo->bytes, options);
    answer = index.search(query, options, score_words);
  });
  return answer;
}

py::object search(const Index& index, const Call& call, const std::string& name,
                  const std::optional<py::buffer>& data, const py::object& scorer) {
  return value_of(answer_to(
      index, call, [](SearchOptions& options) { return options_of(options); }, name, data, scorer));
}

py::object classification(const Index& index, const Call& call, const std::string& name,
                          const std::optional<py::buffer>& data, const py::object& scorer) {
  std::string by;
  const Answer answer = answer_to(
      index, call, [&](SearchOptions& options) { return classify_options(options, by); }, name, data, scorer);
  return value_of(classify(answer, by));
}

py::list search_all(const Index& index, const Call& call, const Paths& names, const py::object& scorer) {
  SearchOptions options;
  const WordScorer score_words = word_scorer(scorer);
  std::vector<Answer> answers;
  call.run(options_of(options), [&](auto& monitor) {
    index.search_all(
        names, options, [&](Answer answer) { answers.push_back(std::move(answer)); }, monitor, score_words);
  });
  return value_of(answers);
}

py::list pairs(const Index& index, const Call& call) {
  PairsOptions options;
  std::vector<Pair> found;
  call.run(options_of(options), [&](auto& monitor) { found = find_pairs(index, options, monitor); });
  return value_of(found);
}

py::list groups(const Index& index, const Call& call) {
  PairsOptions options;
  std::vector<Paths> found;
  call.run(options_of(options), [&](auto& monitor) { found = find_groups(index, options, monitor); });
  return value_of(found);
}

py::str colmap_list(const Index& index, const Call& call) {
  PairsOptions options;
  MatchList list;
  call.run(options_of(options), [&](auto& monitor) { list = match_list(index, options, monitor); });
  return text(list.text);
}

py::list duplicates(const Index& index, const Call& call, const std::string& html) {
  DuplicatesOptions options;
  std::vector<DuplicateGroup> found;
  call.run(options_of(options), [&](auto& monitor) {
    check_output_file(html);
    found = find_duplicates(index, options, monitor);
    if (!html.empty()) write_output_file(html, duplicates_page(found, index.info().folders));
  });
  return value_of(found);
}

py::object move_aside(const Index& index, const Call& call, const std::string& folder) {
  DuplicatesOptions options;
  MoveReport report;
  call.run(options_of(options), [&](auto& monitor) {
    report = move_duplicates(index, find_duplicates(index, options, monitor), folder, monitor);
  });
  return value_of(report, call.skips());
}

py::object move_back(const Call& call, const Models& models, const std::string& folder) {
  MoveReport report;
  call.run({}, [&](auto& monitor) { report = undo_moves(models, folder, monitor); });
  return value_of(report, call.skips());
}

py::object evaluation(const Index& index, const Call& call, const Paths& queries, const std::string& html) {
  EvaluationRequest request;
  Evaluation found;
  std::optional<TruthEvaluation> against_truth;
  call.run(options_of(request), [&](auto& monitor) {
    check_report_file(html, request);
    if (!request.truth.empty()) {
      against_truth = evaluate_against(request.truth, index, queries, request.search, monitor);
      return;
    }
    found = evaluate(index, queries, request.search, monitor);
    if (!html.empty()) write_output_file(html, evaluation_page(index, found, request.search, monitor));
  });
  return against_truth ? value_of(*against_truth) : value_of(found);
}

size_t export_to(const Index& index, const Call& call, const Paths& photos, const std::string& file) {
  size_t lines = 0;
  call.run({}, [&](auto& monitor) {
    check_output_file(file);
    lines = export_histograms(index, photos, file, monitor);
  });
  return lines;
}

std::string thumbnail_html(const std::string& path, int side,
                           const std::vector<std::vector<std::pair<float, float>>>& places, uint32_t page,
                           std::optional<double> time) {
  std::vector<std::vector<Point>> outlines;
  for (const auto& corners : places) {
    outlines.emplace_back();
    for (const auto& [x, y] : corners) outlines.back().push_back({x, y});
  }
  return html_thumbnail(path, side, outlines, {page, time});
}

}  // namespace

void bind_index(py::module_& module) {
  module.def("thumbnail", thumbnail_html, py::call_guard<py::gil_scoped_release>());
  module.def("clock_time", clock_time);
  module.def("undo_moves", move_back);
  py::class_<Index>(module, "Index")
      .def("size", &Index::size)
      .def("info", [](const Index& index) { return value_of(index.info(Interface::kPython)); })
      .def("get",
           [](const Index& index, const std::string& id) {
             const std::optional<ItemId> file = index.find_id(id);
             return file ? value_of(index.photo(*file)) : py::none();
           })
      .def("commit_id", &Index::commit_id)
      .def("segment_sizes", &Index::segment_sizes)
      .def("score_shard", score_shard)
      .def("search", search)
      .def("classify", classification)
      .def("search_all", search_all)
      .def("pairs", pairs)
      .def("groups", groups)
      .def("duplicates", duplicates)
      .def("move_duplicates", move_aside)
      .def("match_list", colmap_list)
      .def("evaluate", evaluation)
      .def("export", export_to);
}

}  // namespace bow::python
