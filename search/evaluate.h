#pragma once

#include "bow/search/index.h"

namespace bow {

/// The k of precision and recall at k.
constexpr std::array<size_t, 4> kCutoffs = {1, 5, 10, 20};

/// What --top is unless it is given.
constexpr size_t kEvaluationTop = 100;

/// Shares are in percent. A query that is itself indexed is left out of its own ranking for mAP and top-1,
/// and counts for the rest, as the UKBench and Corel benchmarks count it.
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
  std::optional<PhotoId> self;  ///< if the query is indexed
  size_t relevant = 0;          ///< indexed photos of its class, itself included
  std::vector<PhotoId> ranking;
  Figures figures;
};

struct Evaluation {
  Figures figures;
  double seconds = 0;
  std::vector<Outcome> outcomes;
};

/// `classes` are those of the PhotoIds.
Figures figures_of(const Outcome& outcome, std::span<const std::string> classes);

Figures mean_figures(std::span<const Outcome> outcomes);

/// Searches for each query, or for each indexed photo if none is given. A photo is relevant if it has the
/// query's class. A query that cannot be used, and a photo past `options.top`, count as never found.
Evaluation evaluate(const Index& index, std::span<const std::string> queries, const SearchOptions& options,
                    const Monitor& monitor = {});

}  // namespace bow
