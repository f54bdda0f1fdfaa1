#include "bow/search/measures/number_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

#include "bow/base/text.h"
#include "bow/search/measures/number_grid.h"
#include "bow/search/measures/number_notation.h"
#include "bow/search/measures/r_printout.h"

namespace bow {
namespace {

/// The first number that the separator cuts, if all of the file also reads as numbers in `notation` that
/// line ends, or commas with a blank, separate. There must be `least_columns` of them in each row.
std::optional<std::string_view> cut_number(const NumberText& text, Notation notation, size_t least_columns) {
  std::optional<std::string_view> cut;
  size_t count = 0;
  for (std::string_view rest = text.body(); const std::optional row = text.next_row(rest);) {
    size_t columns = 0;
    for (std::string_view line = unpadded(*row); !line.empty(); ++columns, ++count) {
      const std::string_view number = line.substr(0, line.find(", "));
      line = unpadded(line.substr(std::min(number.size() + 1, line.size())));
      const TextCell cell = first_cell(number, '\n');
      if (!number_in(cell.text, notation)) return std::nullopt;
      if (!cut && !cell.quoted && number.find(text.separator()) != std::string_view::npos) cut = number;
    }
    if (columns < least_columns) return std::nullopt;
  }
  return count > 1 ? cut : std::nullopt;
}

NumberGrid unambiguous_grid(const NumberText& text, size_t least_columns) {
  if (is_r_printout(text)) return read_r_printout(text);
  if (text.is_list() && text.separator() == ';' && text.body().find(',') != std::string_view::npos) {
    throw text.error_at(unpadded(text.body()), "may have decimal commas, or rows that end in semicolons",
                        "write decimal points, and give each row a line");
  }
  NumberGrid grid = read_grid(text);
  if ((grid.named && grid.columns > 1) || text.is_list() || grid.values.size() == grid.rows) return grid;
  for (const Notation notation : kNotations) {
    if (const std::optional number = cut_number(text, notation, least_columns)) {
      throw text.error_at(*number, "may be one number or several",
                          "write decimal points and no thousands separators, or give each number a line");
    }
  }
  return grid;
}

/// Whether `count` of the values, `stride` apart, count up from 0 or 1, as the numbers of rows or bins do.
/// 1 and 2 alone are too common to tell.
bool counts_up(std::span<const double> values, size_t count, size_t stride) {
  if (!(values[0] == 0 && count >= 2) && !(values[0] == 1 && count >= 3)) return false;
  for (size_t i = 1; i < count; ++i) {
    if (values[i * stride] != values[0] + static_cast<double>(i)) return false;
  }
  return true;
}

void require_even_rows(const NumberText& text, const NumberGrid& grid) {
  if (grid.uneven_row.empty()) return;
  throw text.error_at(grid.uneven_row,
                      fmt::format("has {}, but line {} has {}", counted(grid.uneven_columns, "number"),
                                  text.line_of(unpadded(grid.first_row)), grid.columns),
                      "give every row as many");
}

Matrix matrix_of(NumberGrid grid) {
  Matrix matrix;
  matrix.rows = grid.rows;
  matrix.columns = grid.columns;
  matrix.values = std::move(grid.values);
  return matrix;
}

}  // namespace

std::vector<double> parse_vector(std::string_view bytes, const std::string& name) {
  const NumberText text(bytes, name);
  NumberGrid grid = unambiguous_grid(text, 1);
  std::vector<double> values = std::move(grid.values);
  // A title of one cell is no name of a column, and blanks do not tell names from the words of a title.
  if (grid.labelled || (grid.named && grid.columns > 1 && text.separator() != ' '))
    require_even_rows(text, grid);
  const bool is_one_list = text.is_list() && std::ranges::count(text.body(), '[') <= 1;
  if (grid.rows == 1 || grid.columns == 1 || is_one_list) return values;
  const bool even = grid.uneven_row.empty();

  const bool bin_column = even && !grid.labelled && (grid.columns == 2 || grid.rows > 2) &&
                          counts_up(values, grid.rows, grid.columns);
  if (bin_column && grid.named && grid.columns == 2) {
    for (size_t i = 0; i < grid.rows; ++i) values[i] = values[2 * i + 1];
    values.resize(grid.rows);
    return values;
  }
  if (grid.labelled || (grid.named && even)) {
    throw text.error_at(grid.first_row,
                        fmt::format("starts a table of {} rows and {} columns", grid.rows, grid.columns),
                        "keep only the row or column of the values");
  }
  const bool bin_row = even && (grid.rows == 2 || (values[0] == 0 && grid.columns > 2)) &&
                       counts_up(values, grid.columns, 1) && !counts_up(values, values.size(), 1);
  const bool last_column = even && grid.columns == 2 && counts_up(std::span(values).subspan(1), grid.rows, 2);
  if (bin_column || last_column || bin_row) {
    throw text.error_at(
        grid.first_row,
        fmt::format("starts a table whose {} may only number the bins", bin_column    ? "first column"
                                                                        : last_column ? "last column"
                                                                                      : "first row"),
        "keep only the values, in one row or one column");
  }
  return values;
}

Matrix parse_matrix(std::string_view bytes, const std::string& name) {
  const NumberText text(bytes, name);
  NumberGrid grid = unambiguous_grid(text, 2);
  require_even_rows(text, grid);
  return matrix_of(std::move(grid));
}

Matrix parse_signature(std::string_view bytes, const std::string& name) {
  const NumberText text(bytes, name);
  NumberGrid grid = unambiguous_grid(text, 2);
  require_even_rows(text, grid);
  // Weights of 1, 2 and 3 are likely enough, unless a heading calls them something else.
  const std::string_view first = first_cell(grid.first_row, text.separator()).text;
  const std::string_view title = first_cell(text.heading(), text.separator()).text;
  if (!grid.labelled && !text.is_list() && grid.columns > 2 &&
      (first == "0" || (first == "1" && grid.named)) && !(grid.named && boost::icontains(title, "weight")) &&
      counts_up(grid.values, grid.rows, grid.columns)) {
    throw text.error_at(grid.first_row,
                        "starts a table whose first column may be weights or only number the rows",
                        "remove that column, or name it weight in a heading");
  }
  CellCursor names(text.heading(), text.separator());
  for (bool after_name = false; const std::optional cell = names.next();) {
    if (grid.named && text.separator() != ' ' && after_name && boost::iequals(cell->text, "weight"))
      throw text.error_at(cell->text, "is not the first column", "put the weights before the coordinates");
    after_name |= !cell->text.empty();
  }
  return matrix_of(std::move(grid));
}

}  // namespace bow
