#include "bow/search/classify.h"

#include <map>

#include "bow/base/io/paths.h"

namespace bow {

std::string class_of(const std::string& path) {
  return fs::path(absolute_path(path)).parent_path().filename().string();
}

Classification classify(const Answer& answer, const std::string& by) {
  const auto class_in = [&](const Result& result) -> std::optional<std::string> {
    if (by.empty()) return class_of(result.path);
    if (by == "id" && !result.id.empty()) return result.id;
    const auto label = result.labels.find(by);
    return label == result.labels.end() ? std::nullopt : std::optional(label->second);
  };
  std::optional<std::string> nearest;
  struct Label {
    double votes = 0;
    double probability = 0;  ///< of its surest match
  };
  std::map<std::string, Label> labels;
  double total = 0;
  for (const Result& result : answer.results) {
    const std::optional<std::string> name = class_in(result);
    if (!name) continue;
    if (!nearest) nearest = name;
    // A match through another is no further evidence about the query.
    if (!result.verdict.match || result.verdict.via) continue;
    // Votes are squared evidence, so that one clear match outweighs several marginal ones.
    const double vote = 1 + double{result.verdict.evidence} * result.verdict.evidence;
    Label& label = labels[*name];
    label = {label.votes + vote, std::max<double>(label.probability, result.verdict.probability)};
    total += vote;
  }
  Classification best{answer.query, std::nullopt, 0};
  for (const auto& [name, label] : labels) {
    const double confidence = label.probability * label.votes / total;
    if (confidence > best.confidence) best = {answer.query, name, confidence};
  }
  best.position = answer.position;
  if (!best.label) best.guess = nearest;
  return best;
}

Options classify_options(SearchOptions& options, std::string& by) {
  Options accepted = only(options_of(options), {"region", "page", "time", "merge-pages", "mirror", "negative",
                                                "no-embedding", "under", "where"});
  accepted.push_back(
      text_option("by", "KEY", by, "Vote by this label, or by id (default: by the folder of each match)"));
  return accepted;
}

}  // namespace bow
