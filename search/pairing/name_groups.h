#pragma once

#include <map>
#include <string>
#include <vector>

namespace bow {

/// The names in each connected part of a collection, by any number that stands for the part.
using NamesByPart = std::map<size_t, std::vector<std::string>>;

struct NameGroups {
  std::vector<std::vector<std::string>> groups;  ///< of two or more; the largest first, and then by name
  std::vector<std::string> alone;                ///< sorted
};

NameGroups sorted_groups(NamesByPart&& parts);

}  // namespace bow
