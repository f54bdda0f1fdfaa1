#include "bow/search/json.h"

#include <fmt/format.h>

#include <cmath>

#include "bow/base/io/json_text.h"
#include "bow/base/text.h"

namespace bow {
namespace {

double rounded(double value, double per_unit) { return std::round(value * per_unit) / per_unit; }

Json texts(std::span<const std::string> values) {
  Json list = Json::array();
  for (const std::string& value : values) list.push_back(json_text(value));
  return list;
}

/// Null if there are none.
Json corners_json(std::span<const Point> corners) {
  Json list;
  for (const Point corner : corners) list.push_back({std::lround(corner.x), std::lround(corner.y)});
  return list;
}

void add_position(Json& json, const std::string& prefix, const Position& position) {
  if (position.page > 0) json[prefix + "page"] = position.page;
  if (position.time) json[prefix + "time"] = *position.time;
}

Json result_json(const Result& result) {
  const Verdict& verdict = result.verdict;
  Json json = {{"path", json_text(result.path)}, {"score", reported_score(result.score)}};
  add_position(json, "", result.position);
  if (result.stretch) {
    json["start"] = result.stretch->start;
    json["end"] = result.stretch->end;
  }
  if (result.distance) json["distance"] = *result.distance;
  json["match"] = verdict.match;
  json["probability"] = reported_confidence(verdict.probability);
  json["inliers"] = verdict.inliers;
  json["outline"] = corners_json(verdict.outline);
  for (const std::vector<Point>& outline : result.outlines) json["outlines"].push_back(corners_json(outline));
  if (verdict.match) json["in_query"] = corners_json(verdict.in_query);
  add_position(json, "query_", result.query_position);
  if (verdict.match && verdict.transform.mirrored) json["mirrored"] = true;
  if (verdict.match && verdict.transform.negative) json["negative"] = true;
  if (verdict.via) json["via"] = json_text(result.via);
  if (result.displaced) json["displaced"] = true;
  if (!result.id.empty()) json["id"] = result.id;
  if (!result.labels.empty()) json["labels"] = result.labels;
  json["width"] = result.size.width;
  json["height"] = result.size.height;
  return json;
}

}  // namespace

double reported_score(float score) { return Json::parse(fmt::format("{:e}", score)).get<double>(); }

double reported_confidence(double confidence) { return rounded(confidence, 1e4); }

double reported_figure(double figure) { return rounded(figure, 1e3); }

std::string to_json(const Answer& answer) {
  Json json = {{"query", json_text(answer.query)}};
  add_position(json, "", answer.position);
  json["results"] = Json::array();
  for (const Result& result : answer.results) json["results"].push_back(result_json(result));
  if (answer.stored) json["stored"] = true;
  if (!answer.defect.empty()) json["defect"] = answer.defect;
  return dump(json);
}

std::string to_json(const Classification& classification) {
  Json json = {{"query", json_text(classification.query)},
               {"label", classification.label ? Json(json_text(*classification.label)) : Json()},
               {"confidence", reported_confidence(classification.confidence)}};
  if (classification.guess) json["guess"] = json_text(*classification.guess);
  add_position(json, "", classification.position);
  return dump(json);
}

std::string to_json(const Evaluation& evaluation) {
  const Figures& figures = evaluation.figures;
  Json json = {{"queries", figures.queries},
               {"top", evaluation.top},
               {"mAP", reported_figure(figures.map)},
               {"top1", reported_figure(figures.top1)},
               {"NS", reported_figure(figures.ns)}};
  for (size_t c = 0; c < kCutoffs.size(); ++c) {
    json[fmt::format("P{}", kCutoffs[c])] = reported_figure(figures.precision[c]);
    json[fmt::format("R{}", kCutoffs[c])] = reported_figure(figures.recall[c]);
  }
  json["seconds"] = reported_figure(evaluation.seconds);
  return dump(json);
}

std::string to_json(const TruthEvaluation& evaluation) {
  Json json = {{"queries", evaluation.queries}, {"top", evaluation.top}};
  for (const auto& [name, figure] : named_figures(evaluation)) {
    if (figure) json[name] = reported_figure(*figure);
  }
  json["seconds"] = reported_figure(evaluation.seconds);
  return dump(json);
}

std::string to_json(const IndexInfo& info) {
  return dump({{"images", info.images},
               {"items", info.items},
               {"words", info.words},
               {"bytes", info.bytes},
               {"format", info.format},
               {"vocabulary_bytes", info.vocabulary_bytes},
               {"segments", info.segments},
               {"method", kMethodNames[static_cast<size_t>(info.method)]},
               {"extractor", kExtractorNames[static_cast<size_t>(info.extractor)]},
               {"compact", info.compact},
               {"kinds", names_of(info.kinds)},
               {"embedding", info.embedding.empty() ? Json() : Json(json_text(info.embedding))},
               {"folders", texts(info.folders)},
               {"excluded", texts(info.excluded)},
               {"advice", texts(info.advice)}});
}

std::string to_json(const UpdateReport& report) {
  return dump({{"added", report.added},
               {"refreshed", report.refreshed},
               {"moved", report.moved},
               {"embedded", report.embedded},
               {"labelled", report.labelled},
               {"dropped", report.dropped},
               {"removed", report.removed},
               {"unchanged", report.unchanged},
               {"skipped", report.skipped},
               {"other_files", report.other_files},
               {"images", report.photos},
               {"interrupted", report.interrupted}});
}

std::string to_json(const ColmapReport& report) {
  Json parts = Json::array();
  for (const std::vector<std::string>& part : report.parts) parts.push_back(texts(part));
  return dump({{"photos", report.photos},
               {"added", report.added},
               {"skipped", report.skipped},
               {"pairs", report.pairs},
               {"verified", report.verified},
               {"parts", parts},
               {"alone", texts(report.alone)}});
}

std::string to_json(const Pair& pair) {
  Json json = {
      {"a", json_text(pair.first)}, {"b", json_text(pair.second)}, {"score", reported_score(pair.score)}};
  if (pair.inliers) json["inliers"] = *pair.inliers;
  return dump(json);
}

std::string to_json(const DuplicateGroup& group) {
  const auto file_json = [](const DuplicateFile& file, Json json) {
    json.update({{"width", file.size.width}, {"height", file.size.height}, {"bytes", file.bytes}});
    return json;
  };
  Json others = Json::array();
  for (const Duplicate& file : group.others) {
    others.push_back(file_json(file, {{"path", json_text(file.path)}, {"relation", name_of(file.relation)}}));
    if (!file.spared.empty()) others.back()["spared"] = json_text(file.spared);
  }
  return dump({{"keep", file_json(group.keep, {{"path", json_text(group.keep.path)}})},
               {"others", std::move(others)}});
}

std::string to_json(std::span<const std::string> group) { return dump({{"group", texts(group)}}); }

}  // namespace bow
