#pragma once

// The tables of the evaluation page, as markup.

#include <map>

#include "bow/search/report/trials.h"

namespace bow {

/// The outcomes of each class.
using ByClass = std::map<std::string, std::vector<Outcome>>;

std::string classes_table(const ByClass& by_class);

/// The confusion matrix: each query's class against that of its first result other than itself. `classes`
/// holds the class of each ItemId.
std::string confusion_table(const ByClass& by_class, std::span<const std::string> classes);

std::string searches_table(const Trials& trials);
std::string measures_table(const Trials& trials);

}  // namespace bow
