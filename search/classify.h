#pragma once

#include "bow/base/api.h"
#include "bow/search/index.h"

namespace bow {

/// A photo's class: the name of the folder that it lies in.
BOW_API std::string class_of(const std::string& path);

struct Classification {
  std::string query;
  std::optional<std::string> label;  ///< none if geometry confirmed no photo
  double confidence = 0;   ///< the probability of the label's surest match, times its share of the votes
  Position position = {};  ///< as in Answer
};

/// Names the class for which the matches of a verified search give most evidence.
BOW_API Classification classify(const Answer& answer);

/// The search options that classifying takes.
BOW_API Options classify_options(SearchOptions& options);

}  // namespace bow
