#include <fmt/format.h>

#include "bow/base/io/csv.h"
#include "bow/search/json.h"
#include "bow/search/verify/polygon.h"

namespace bow {
namespace {

std::string page_cell(const Position& position) {
  return position.page > 0 ? std::to_string(position.page) : "";
}

std::string time_cell(const Position& position) {
  return position.time ? fmt::to_string(*position.time) : "";
}

std::string stretch_cells(const std::optional<Stretch>& stretch) {
  return stretch ? fmt::format("{},{}", stretch->start, stretch->end) : ",";
}

std::string box_cells(const Result& result) {
  if (!result.verdict.match) return ",,,";
  const Rect box = bounds_within(result.verdict.outline, result.size);
  return fmt::format("{},{},{},{}", box.x, box.y, box.width, box.height);
}

}  // namespace

std::string to_csv(const Answer& answer) {
  std::string text;
  for (size_t rank = 0; const Result& result : answer.results) {
    std::string labels;
    for (const auto& [key, value] : result.labels)
      labels += fmt::format("{}{}={}", labels.empty() ? "" : " | ", key, value);
    const Position& asked = answer.position != Position() ? answer.position : result.query_position;
    text += fmt::format(
        "{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}\r\n", csv_cell(answer.query), page_cell(asked),
        ++rank, csv_cell(result.path), csv_cell(result.id), csv_cell(labels), result.verdict.match,
        reported_score(result.score), reported_confidence(result.verdict.probability), result.verdict.inliers,
        page_cell(result.position), time_cell(result.position), result.size.width, result.size.height,
        stretch_cells(result.stretch), time_cell(asked), box_cells(result));
  }
  return text;
}

std::string to_csv(const Classification& classification) {
  return fmt::format("{},{},{},{},{}\r\n", csv_cell(classification.query), page_cell(classification.position),
                     csv_cell(classification.label.value_or("")),
                     reported_confidence(classification.confidence),
                     csv_cell(classification.guess.value_or("")));
}

}  // namespace bow
