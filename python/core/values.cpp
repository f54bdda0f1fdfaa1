#include "values.h"

#include <cmath>

namespace bow::python {
namespace {

using namespace py::literals;

py::object result_type(const char* name) { return py::module_::import("bow.results").attr(name); }

/// None if there are none.
py::object corners_value(std::span<const Point> points) {
  py::list corners;
  for (const Point corner : points)
    corners.append(py::make_tuple(std::lround(corner.x), std::lround(corner.y)));
  return corners.empty() ? py::object(py::none()) : py::tuple(corners);
}

py::dict position_fields(const Position& position, const std::string& prefix = "") {
  py::dict fields;
  if (position.page > 0) fields[py::str(prefix + "page")] = position.page;
  if (position.time) fields[py::str(prefix + "time")] = *position.time;
  return fields;
}

}  // namespace

py::object value_of(const std::string& path) { return text(path); }

py::object value_of(const Result& result) {
  const Verdict& verdict = result.verdict;
  py::list outlines;
  for (const std::vector<Point>& outline : result.outlines) outlines.append(corners_value(outline));
  py::dict stretch;
  if (result.stretch) stretch = py::dict("start"_a = result.stretch->start, "end"_a = result.stretch->end);
  return result_type("Result")(
      "path"_a = text(result.path), "id"_a = result.id.empty() ? py::none() : value_of(result.id),
      "labels"_a = result.labels, "score"_a = reported_score(result.score), "match"_a = verdict.match,
      "probability"_a = reported_confidence(verdict.probability), "inliers"_a = verdict.inliers,
      "outline"_a = corners_value(verdict.outline), "outlines"_a = py::tuple(outlines),
      "in_query"_a = corners_value(verdict.in_query), "width"_a = result.size.width,
      "height"_a = result.size.height, "distance"_a = result.distance, "displaced"_a = result.displaced,
      "via"_a = verdict.via ? value_of(result.via) : py::none(),
      "mirrored"_a = verdict.match && verdict.transform.mirrored,
      "negative"_a = verdict.match && verdict.transform.negative, **stretch,
      **position_fields(result.position), **position_fields(result.query_position, "query_"));
}

py::object value_of(const Answer& answer) {
  return result_type("Answer")("query"_a = text(answer.query),
                               "results"_a = py::tuple(value_of(answer.results)), "stored"_a = answer.stored,
                               "defect"_a = answer.defect, **position_fields(answer.position));
}

py::object value_of(const Classification& classification) {
  return result_type("Classification")(
      "query"_a = text(classification.query),
      "label"_a = classification.label ? value_of(*classification.label) : py::none(),
      "guess"_a = classification.guess ? value_of(*classification.guess) : py::none(),
      "confidence"_a = reported_confidence(classification.confidence),
      **position_fields(classification.position));
}

py::object value_of(const IndexedPhoto& photo) {
  return result_type("Record")("path"_a = text(photo.path), "id"_a = photo.id, "labels"_a = photo.labels,
                               "width"_a = photo.size.width, "height"_a = photo.size.height);
}

py::object value_of(const Pair& pair) {
  return result_type("Pair")("a"_a = text(pair.first), "b"_a = text(pair.second),
                             "score"_a = reported_score(pair.score), "inliers"_a = pair.inliers);
}

py::object value_of(const DuplicateGroup& group) {
  const auto file_value = [](const DuplicateFile& file, const py::dict& fields) {
    return result_type("DuplicateFile")("path"_a = text(file.path), "width"_a = file.size.width,
                                        "height"_a = file.size.height, "bytes"_a = file.bytes, **fields);
  };
  py::list others;
  for (const Duplicate& file : group.others)
    others.append(
        file_value(file, py::dict("relation"_a = name_of(file.relation), "spared"_a = text(file.spared))));
  return result_type("DuplicateGroup")("keep"_a = file_value(group.keep, py::dict()),
                                       "others"_a = py::tuple(others));
}

py::object value_of(const MoveReport& report, const py::object& reasons) {
  return result_type("MoveReport")("moved"_a = report.moved, "bytes"_a = report.bytes,
                                   "skipped"_a = report.skipped, "reasons"_a = reasons);
}

py::object value_of(const ColmapReport& report, const py::object& reasons) {
  return result_type("ColmapReport")("photos"_a = report.photos, "added"_a = report.added,
                                     "skipped"_a = report.skipped, "pairs"_a = report.pairs,
                                     "verified"_a = report.verified, "parts"_a = value_of(report.parts),
                                     "alone"_a = value_of(report.alone), "reasons"_a = reasons);
}

py::object value_of(const Evaluation& evaluation) {
  const Figures& figures = evaluation.figures;
  py::dict at_cutoffs;
  for (size_t c = 0; c < kCutoffs.size(); ++c) {
    at_cutoffs[py::str("P{}").format(kCutoffs[c])] = reported_figure(figures.precision[c]);
    at_cutoffs[py::str("R{}").format(kCutoffs[c])] = reported_figure(figures.recall[c]);
  }
  return result_type("Evaluation")(
      "queries"_a = figures.queries, "top"_a = evaluation.top, "mAP"_a = reported_figure(figures.map),
      "top1"_a = reported_figure(figures.top1), "NS"_a = reported_figure(figures.ns),
      "seconds"_a = reported_figure(evaluation.seconds), **at_cutoffs);
}

py::object value_of(const TruthEvaluation& evaluation) {
  py::dict figures;
  for (const auto& [name, figure] : named_figures(evaluation))
    figures[name] = figure ? py::cast(reported_figure(*figure)) : py::none();
  return result_type("TruthEvaluation")("queries"_a = evaluation.queries, "top"_a = evaluation.top,
                                        "seconds"_a = reported_figure(evaluation.seconds), **figures);
}

py::object value_of(const IndexInfo& info) {
  return result_type("Info")("images"_a = info.images, "items"_a = info.items,
                             "excluded"_a = value_of(info.excluded), "words"_a = info.words,
                             "bytes"_a = info.bytes, "format"_a = info.format,
                             "vocabulary_bytes"_a = info.vocabulary_bytes, "segments"_a = info.segments,
                             "method"_a = kMethodNames[static_cast<size_t>(info.method)],
                             "extractor"_a = kExtractorNames[static_cast<size_t>(info.extractor)],
                             "compact"_a = info.compact, "kinds"_a = names_of(info.kinds),
                             "embedding"_a = info.embedding.empty() ? py::none() : value_of(info.embedding),
                             "folders"_a = value_of(info.folders), "advice"_a = value_of(info.advice));
}

py::object value_of(const TrainReport& report) {
  return result_type("TrainReport")("photos"_a = report.photos, "descriptors"_a = report.descriptors,
                                    "words"_a = report.words);
}

py::object value_of(const UpdateReport& report, const py::object& reasons) {
  return result_type("UpdateReport")(
      "added"_a = report.added, "embedded"_a = report.embedded, "labelled"_a = report.labelled,
      "refreshed"_a = report.refreshed, "moved"_a = report.moved, "dropped"_a = report.dropped,
      "removed"_a = report.removed, "unchanged"_a = report.unchanged, "skipped"_a = report.skipped,
      "other_files"_a = report.other_files, "images"_a = report.photos, "reasons"_a = reasons,
      "stored"_a = value_of(report.stored));
}

}  // namespace bow::python
