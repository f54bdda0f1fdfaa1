#pragma once

#include <map>
#include <set>
#include <string>

namespace bow {

/// What a truth file says of the images of one query. Any other image is wrong.
struct TruthLabels {
  std::set<std::string> easy;
  std::set<std::string> hard;
  std::set<std::string> junk;       ///< counts nowhere
  std::set<std::string> may_match;  ///< is not right, but no wrong match either
};

/// The labels by the name of the query. Throws an Error that names the file and the fault.
std::map<std::string, TruthLabels> read_truth_file(const std::string& path);

}  // namespace bow
