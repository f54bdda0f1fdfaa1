
#include <fmt/format.h>

#include "bow/base/io/csv.h"
#include "bow/search/json.h"

namespace bow {
namespace {

std::string page_cell(const Position& position) {
  return position.page > 0 ? std::to_string(position.page) : "";
}

}  // namespace

std::string to_csv(const Answer& answer) {
  std::string text;
  for (size_t rank = 0; const Result& result : answer.results) {
    std::string labels;
    for (const auto& [key, value] : result.labels)
      labels += fmt::format("{}{}={}", labels.empty() ? "" : " | ", key, value);
    text += fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{},{}\r\n", csv_cell(answer.query),
                        page_cell(answer.position.page > 0 ? answer.position : result.query_position), ++rank,
                        csv_cell(result.path), csv_cell(result.id), csv_cell(labels), result.verdict.match,
                        reported_score(result.score), reported_confidence(result.verdict.probability),
                        result.verdict.inliers, page_cell(result.position),
                        result.position.time ? fmt::to_string(*result.position.time) : "", result.size.width,
                        result.size.height);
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
