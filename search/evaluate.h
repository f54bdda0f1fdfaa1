#pragma once

#include "bow/base/api.h"
#include "bow/search/index.h"

namespace bow {

/// The k of precision and recall at k.
constexpr std::array<size_t, 4> kCutoffs = {1, 5, 10, 20};

/// The default search options for an evaluation.
inline SearchOptions evaluation_options() {
  SearchOptions options;
  options.top = 100;
  return options;
}

/// All figures but `queries` and `ns` are percentages. An indexed query is left out of its own ranking for
/// mAP and top-1. For the other figures it counts as a result, as in the UKBench and Corel benchmarks.
struct Figures {
  size_t queries = 0;
  double map = 0;
  double top1 = 0;
  double ns = 0;  ///< relevant photos among the first four
  std::array<double, kCutoffs.size()> precision{};
  std::array<double, kCutoffs.size()> recall{};
};

struct Outcome {
  std::string query;
  std::string label;
  std::optional<ItemId> self;  ///< the query's id, if it is among the ranked photos
  size_t relevant = 0;         ///< ranked photos of its class, itself included
  std::vector<ItemId> ranking;
  Figures figures;
};

struct Evaluation {
  Figures figures;
  size_t top = 0;  ///< how many results of each query were scored
  double seconds = 0;
  size_t failed = 0;  ///< files that were named as queries and cannot be used
  std::vector<Outcome> outcomes;
};

/// `classes` holds the class of each ItemId.
BOW_API Figures figures_of(const Outcome& outcome, std::span<const std::string> classes);

BOW_API Figures mean_figures(std::span<const Outcome> outcomes);

/// Searches for each query, or for each indexed photo if none is given. A photo is relevant if it has the
/// query's class. A query that cannot be used, and a photo past `options.top`, count as never found.
BOW_API Evaluation evaluate(const Index& index, std::span<const std::string> queries,
                            const SearchOptions& options, const Monitor& monitor = {});

/// Figures by the protocol of Revisited Oxford (Radenovic and others, 2018), in percent. One that no query
/// counts for is missing.
struct TruthEvaluation {
  size_t queries = 0;
  size_t top = 0;
  std::optional<double> map;   ///< with the easy and the hard images
  std::optional<double> hard;  ///< with the hard ones alone
  std::optional<double> top1;
  std::optional<double> confirmed;  ///< the right images that came as a match
  std::optional<double> wrong;      ///< the matches that are not right
  double seconds = 0;
  size_t failed = 0;  ///< files that were named as queries and cannot be used
};

/// The figures with the names that are printed for them.
inline auto named_figures(const TruthEvaluation& evaluation) {
  return std::to_array<std::pair<const char*, std::optional<double>>>({{"mAP", evaluation.map},
                                                                       {"hard", evaluation.hard},
                                                                       {"top1", evaluation.top1},
                                                                       {"confirmed", evaluation.confirmed},
                                                                       {"wrong", evaluation.wrong}});
}

/// Scores those of `queries` that the JSON file `truth` names, which docs/commands.md describes. Without
/// `queries`, it takes the folder of that name beside the file, or else the indexed photos.
BOW_API TruthEvaluation evaluate_against(const std::string& truth, const Index& index,
                                         std::span<const std::string> queries, const SearchOptions& options,
                                         const Monitor& monitor = {});

/// What bow-eval is asked for.
struct EvaluationRequest {
  SearchOptions search = evaluation_options();
  std::string truth;
  bool has_top = false;  ///< `search.top` was given; with a truth file, its default is larger
};

BOW_API Options options_of(EvaluationRequest& request);

/// Throws unless the report of `request` can be written to `file`, or that is empty.
BOW_API void check_report_file(const std::string& file, const EvaluationRequest& request);

}  // namespace bow
