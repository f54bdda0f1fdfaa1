#pragma once

// The numbers of a text in their rows, without the labels around them.

#include <string_view>
#include <vector>

#include "bow/search/measures/number_text.h"

namespace bow {

struct NumberGrid {
  std::vector<double> values;  ///< in reading order
  size_t rows = 0;
  size_t columns = 0;  ///< of the first row
  std::string_view first_row;
  std::string_view uneven_row;  ///< the first of another length, if there is one
  size_t uneven_columns = 0;
  bool named = false;     ///< the heading has a cell for each column
  bool labelled = false;  ///< the rows had labels, which are left out
};

/// Reads all numbers in one notation. Throws Error if none fits, or if two give different numbers.
NumberGrid read_grid(const NumberText& text);

/// The finite number in `cell`, in the notation of programs. Throws Error otherwise.
double read_number(const NumberText& text, std::string_view cell);

}  // namespace bow
