#pragma once

// Vectors and matrices as R prints them, with positions such as [1], [2,] and [,3] among the numbers.

#include "bow/search/measures/number_grid.h"

namespace bow {

bool is_r_printout(const NumberText& text);

/// Joins the lines of a vector into one row, and the blocks of a wide matrix side by side.
NumberGrid read_r_printout(const NumberText& text);

}  // namespace bow
