#pragma once

#include "bow/search/evaluate.h"

namespace bow {

/// One way to search, tried on a sample of the queries.
struct Trial {
  std::string name;
  SearchOptions options;
  std::vector<Outcome> outcomes;
  std::vector<double> seconds;  ///< the time of each search, ascending
};

struct Trials {
  std::vector<Feature> features;  ///< those that the index has
  size_t queries = 0;
  double seconds_to_read = 0;  ///< the mean time to read a query and extract its features
  /// The evaluated search, the default one, each feature alone, and all of them fused.
  std::vector<Trial> searches;
  /// Each feature under each measure that suits it.
  std::vector<Trial> measures;
};

/// `classes` holds the class of each ItemId.
Trials run_trials(const Index& index, const Evaluation& evaluation, const SearchOptions& options,
                  std::span<const std::string> classes, const Monitor& monitor);

/// The options that affect the ranking, as they would be typed on the command line.
std::string typed(const SearchOptions& options);

}  // namespace bow
