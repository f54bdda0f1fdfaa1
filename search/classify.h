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
  std::optional<std::string> guess = {};  ///< without a label: the class of the nearest photo
};

/// Names the class for which the matches of a verified search give most evidence. With `by`, a photo's class
/// is its label of that key, or its `id`.
BOW_API Classification classify(const Answer& answer, const std::string& by = "");

/// The search options that classifying takes, and `by`.
BOW_API Options classify_options(SearchOptions& options, std::string& by);

}  // namespace bow
