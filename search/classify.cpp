#include "bow/search/classify.h"

#include <map>

#include "bow/search/verify/verdict.h"

namespace bow {

std::string class_of(const std::string& path) {
  return fs::path(absolute_path(path)).parent_path().filename().string();
}

Classification classify(const Answer& answer) {
  // Votes are squared evidence, so that one clear match outweighs several marginal ones. The total starts
  // with one marginal vote for "unknown".
  std::map<std::string, double> votes;
  double total = double{kLeastEvidence} * kLeastEvidence;
  for (const Result& result : answer.results) {
    // A match through another is no further evidence about the query.
    if (!result.verdict.match || result.verdict.via) continue;
    const double vote = double{result.verdict.evidence} * result.verdict.evidence;
    votes[class_of(result.path)] += vote;
    total += vote;
  }
  Classification best{answer.query, std::nullopt, 0};
  for (const auto& [label, vote] : votes) {
    if (vote / total > best.confidence) best = {answer.query, label, vote / total};
  }
  return best;
}

Options classify_options(SearchOptions& options) {
  return only(options_of(options), {"region", "mirror", "negative", "under"});
}

}  // namespace bow
