#pragma once

#include "bow/search/evaluate.h"

namespace bow {

/// One way to search, tried on a sample of the queries.
struct Trial {
  std::string name;
  SearchOptions options;
  std::vector<Outcome> outcomes;
  std::vector<double> seconds;  ///< of each search, ascending
};

struct Trials {
  size_t queries = 0;
  double seconds_to_read = 0;  ///< and describe, for a query
  /// The evaluated search, the default one, each feature alone, and all of them fused.
  std::vector<Trial> searches;
  /// Each feature under each measure that suits it.
  std::vector<Trial> measures;
};

/// `classes` are those of the ItemIds.
Trials run_trials(const Index& index, const Evaluation& evaluation, const SearchOptions& options,
                  std::span<const std::string> classes, const Monitor& monitor);

/// The options that change a ranking, as they are typed.
std::string typed(const SearchOptions& options);

}  // namespace bow
