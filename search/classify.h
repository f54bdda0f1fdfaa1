#pragma once

#include "bow/search/index.h"

namespace bow {

/// A photo's class: the name of the folder that it lies in.
std::string class_of(const std::string& path);

struct Classification {
  std::string query;
  std::optional<std::string> label;  ///< none if geometry confirmed no photo
  double confidence = 0;  ///< 0 to 1; it grows with the evidence, and falls with that for other labels
};

/// Names the class for which the matches of a verified search give most evidence.
Classification classify(const Answer& answer);

/// The search options that classifying takes.
Options classify_options(SearchOptions& options);

}  // namespace bow
