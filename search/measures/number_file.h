#pragma once

// Text files of numbers, as people, programs and spreadsheets save them. docs/measures.md lists the forms.
// A file that can be read in two ways is refused. Errors name the file as `name`.

#include <string>
#include <string_view>
#include <vector>

#include "bow/search/measures/matrix.h"

namespace bow {

constexpr size_t kMaxNumberFileBytes = size_t{256} << 20;

/// The numbers of the file in reading order, without those that only label the bins.
std::vector<double> parse_vector(std::string_view bytes, const std::string& name);

Matrix parse_matrix(std::string_view bytes, const std::string& name);

/// A row for each cluster: its weight, then its coordinates.
Matrix parse_signature(std::string_view bytes, const std::string& name);

}  // namespace bow
