#include "bow/search/classify.h"

#include <map>

#include "bow/base/io/paths.h"

namespace bow {

std::string class_of(const std::string& path) {
  return fs::path(absolute_path(path)).parent_path().filename().string();
}

Classification classify(const Answer& answer) {
  struct Label {
    double votes = 0;
    double probability = 0;  ///< of its surest match
  };
  std::map<std::string, Label> labels;
  double total = 0;
  for (const Result& result : answer.results) {
    // A match through another is no further evidence about the query.
    if (!result.verdict.match || result.verdict.via) continue;
    // Votes are squared evidence, so that one clear match outweighs several marginal ones.
    const double vote = 1 + double{result.verdict.evidence} * result.verdict.evidence;
    Label& label = labels[class_of(result.path)];
    label = {label.votes + vote, std::max<double>(label.probability, result.verdict.probability)};
    total += vote;
  }
  Classification best{answer.query, std::nullopt, 0};
  for (const auto& [name, label] : labels) {
    const double confidence = label.probability * label.votes / total;
    if (confidence > best.confidence) best = {answer.query, name, confidence};
  }
  best.position = answer.position;
  return best;
}

Options classify_options(SearchOptions& options) {
  return only(options_of(options), {"region", "page", "time", "merge-pages", "mirror", "negative", "under"});
}

}  // namespace bow
