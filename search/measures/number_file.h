#pragma once

// Text files of numbers, as people, Windows and spreadsheets save them. docs/measures.md lists the forms.

#include <string>
#include <string_view>
#include <vector>

#include "bow/base/monitor.h"
#include "bow/search/measures/matrix.h"

namespace bow {

constexpr size_t kMaxNumberFileBytes = size_t{256} << 20;

/// The numbers of the file, in reading order, less a named column of bins. Errors name the file as `name`.
std::vector<double> parse_vector(std::string_view bytes, const std::string& name,
                                 const Monitor& monitor = {});

/// A row for each line of numbers: a matrix or a signature.
Matrix parse_table(std::string_view bytes, const std::string& name, const Monitor& monitor = {});

}  // namespace bow
