#include "bow/search/measures/number_grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>

#include "bow/base/text.h"
#include "bow/search/measures/number_notation.h"

namespace bow {
namespace {

/// Where the cells of a row are filled.
struct RowExtent {
  size_t begin = 0;
  size_t end = 0;
  size_t cells = 0;
  bool counts = true;  ///< the filled cells are 0, 1, 2 and so on
};

RowExtent extent_of(std::string_view row, char separator) {
  RowExtent extent;
  for (CellCursor cells(row, separator); const std::optional cell = cells.next(); ++extent.cells) {
    if (cell->text.empty()) continue;
    if (extent.end == 0) extent.begin = extent.cells;
    extent.counts = extent.counts && cell->text == std::to_string(extent.cells - extent.begin);
    extent.end = extent.cells + 1;
  }
  return extent;
}

/// Which cells hold the numbers.
struct GridLayout {
  std::string_view body;
  size_t margin = 0;        ///< empty columns on the left
  size_t named_end = 0;     ///< the column after the last one that has a name
  bool labelled = false;    ///< the column after the margin has labels
  bool must_count = false;  ///< only labels that count the rows prove that they are labels
};

Error label_or_number(const NumberText& text, std::string_view cell) {
  return text.error_at(cell, "may label its row or be one of its numbers",
                       "save the numbers without an index or a heading, and fill every cell");
}

/// A column of labels has no name above it, as pandas and R write it: the heading starts with an empty cell,
/// or is one cell short.
GridLayout layout_of(const NumberText& text) {
  if (text.is_list()) return {.body = text.body()};
  const char separator = text.separator();
  std::string_view rest = text.body();
  const std::string_view top = text.next_row(rest).value_or("");
  const std::string_view below_top = rest;
  const std::string_view next = text.next_row(rest).value_or("");
  const RowExtent names = extent_of(text.heading(), separator);
  const RowExtent first = extent_of(top, separator);
  const RowExtent second = extent_of(next, separator);
  const auto has_corner = [](const RowExtent& above, const RowExtent& row) {
    return above.begin == row.begin + 1 && above.end >= row.end && row.end > 0;
  };
  const auto is_short = [](const RowExtent& above, const RowExtent& row) {
    return above.begin == 0 && above.end > 0 && above.cells + 1 == row.end;
  };

  // pandas names columns by their numbers unless it is told otherwise. A Series may have any labels, but a
  // longer line of such names may be numbers of which the first is missing.
  if (first.counts &&
      (has_corner(first, second) || (separator == ' ' && top.starts_with(' ') && is_short(first, second))))
    return {below_top, second.begin, std::max(first.end, second.end), true, unpadded(top) != ",0"};
  if (has_corner(names, first)) return {text.body(), first.begin, names.end, true};
  if (is_short(names, first)) {
    const TextCell label = first_cell(top, separator);
    const bool indented = text.heading().starts_with(' ');
    const bool quoted_alone =
        label.quoted && text.heading().starts_with('"') && !unpadded(top).ends_with('"');
    if ((quoted_alone && label.text == "1") || ((quoted_alone || indented) && is_heading(label.text)))
      return {text.body(), 0, first.end, true, true};
    // Without quotes, such names look like a title.
    const std::string_view below = first_cell(next, separator).text;
    const bool counts = (label.text == "0" && below == "1") || (label.text == "1" && below == "2") ||
                        (indented && next.empty() && (label.text == "0" || label.text == "1"));
    if (counts && (indented || (separator != ' ' && names.end > 1))) throw label_or_number(text, label.text);
  }
  if (names.begin == first.begin && names.end >= first.end && names.end <= first.cells)
    return {text.body(), first.begin, names.end};
  // An empty first cell may be a missing number, unless a lone column stands beside it.
  return {text.body(), second.end > 0 && first.end == first.begin + 1 ? first.begin : 0};
}

/// Calls `visit` with each cell that must hold a number, and returns the grid without its values.
template <class Visit>
NumberGrid visit_cells(const NumberText& text, const GridLayout& layout, const Visit& visit) {
  const auto empty_cell = [&](std::string_view row, size_t column) {
    return text.error_at(row, fmt::format("has no number in cell {}", column + 1),
                         "write 0 if that is meant, or remove the cell");
  };
  const size_t begin = layout.margin + (layout.labelled ? 1 : 0);
  NumberGrid grid;
  grid.named = layout.named_end > 0;
  grid.labelled = layout.labelled;
  std::optional<double> first_label;
  std::string_view padded_row;  // the shortest so far that ends in an empty cell
  size_t padded_end = SIZE_MAX;
  size_t widest = 0;
  for (std::string_view rest = layout.body; const std::optional row = text.next_row(rest); ++grid.rows) {
    size_t column = 0;
    size_t end = begin;
    for (CellCursor cells(*row, text.separator()); const std::optional cell = cells.next(); ++column) {
      if (cell->text.empty()) continue;
      if (column < layout.margin) throw empty_cell(grid.first_row, column);
      if (column >= begin) {
        if (column > end) throw empty_cell(*row, end);
        visit(*cell);
        ++end;
      } else if (const std::optional label = number_in(cell->text); label && layout.must_count) {
        if (grid.rows == 0 && (*label == 0 || *label == 1)) first_label = label;
        if (first_label == *label - static_cast<double>(grid.rows)) continue;
        throw label_or_number(text, cell->text);
      }
    }
    if (end == begin || (end < layout.named_end && (column > end || layout.labelled)))
      throw empty_cell(*row, end);
    // Only the last row may be padded to the width of the others.
    widest = std::max(widest, end);
    if (padded_end < widest) throw empty_cell(padded_row, padded_end);
    if (column > end && end < padded_end && !text.is_list())
      std::tie(padded_row, padded_end) = std::tie(*row, end);

    if (grid.rows == 0) std::tie(grid.first_row, grid.columns) = std::tuple(*row, end - begin);
    if (end - begin != grid.columns && grid.uneven_row.empty())
      std::tie(grid.uneven_row, grid.uneven_columns) = std::tuple(*row, end - begin);
  }
  return grid;
}

bool is_whole(std::string_view cell) {
  return std::all_of(cell.begin() + (cell.starts_with('-') ? 1 : 0), cell.end(),
                     [](char c) { return c >= '0' && c <= '9'; });
}

double checked_number(const NumberText& text, std::string_view cell, std::optional<double> value) {
  if (!value) {
    throw text.error_at(
        cell, "is not a number",
        "keep only plain numbers below the heading, with decimal points and one kind of separator");
  }
  if (!std::isfinite(*value)) throw text.error_at(cell, "is not a finite number", "replace it with one");
  const size_t first = cell[0] == '-' || cell[0] == '+' ? 1 : 0;
  if (cell.size() > first + 1 && cell[first] == '0' && cell[first + 1] >= '0' && cell[first + 1] <= '9') {
    throw text.error_at(cell, "looks like the end of a number that a comma or blank split",
                        "write a decimal point and no thousands separator");
  }
  return *value;
}

/// The notations that fit every number of the file.
std::vector<Notation> fitting_notations(const NumberText& text, const GridLayout& layout) {
  std::vector<Notation> notations(kNotations.begin(), kNotations.end());
  std::string_view witness;  // the last cell that ruled a notation out
  std::string_view spaced;   // the first that has a plain blank inside
  bool whole = false;
  bool final_zero = false;
  bool comma = false;
  const NumberGrid grid = visit_cells(text, layout, [&](const TextCell& cell) {
    if (is_whole(cell.text)) {
      whole = true;
      return;
    }
    comma |= cell.text.find(',') != std::string_view::npos;
    final_zero |= cell.text.ends_with('0');
    if (spaced.empty() && !cell.quoted && cell.text.find(' ') != std::string_view::npos) spaced = cell.text;
    const auto fits = [&](Notation notation) { return number_in(cell.text, notation).has_value(); };
    if (std::erase_if(notations, std::not_fn(fits)) == 0) return;
    if (notations.empty()) {
      if (std::ranges::none_of(kNotations, fits)) checked_number(text, cell.text, std::nullopt);
      throw text.error_at(cell.text,
                          fmt::format("has other decimal or thousands marks than '{}' on line {}",
                                      printable(witness.substr(0, 40)), text.line_of(witness)),
                          "write decimal points and no thousands separators");
    }
    witness = cell.text;
  });
  if (!spaced.empty() && (text.separator() != ';' || notations[0].decimal != ','))
    throw text.error_at(spaced, "may be one number or several",
                        "remove the blank, or use one kind of separator");

  // A point is a decimal one, unless the file has the look of a spreadsheet that groups by points: it has
  // semicolons, a comma in a number, or 1.500 beside 800, where a program writes 1.5 or 800.000.
  const bool points_may_group =
      comma || text.separator() == ';' ||
      (whole && final_zero && text.separator() != ',' && (grid.rows == 1 || grid.columns == 1));
  if (!points_may_group) notations.resize(1);
  return notations;
}

}  // namespace

NumberGrid read_grid(const NumberText& text) {
  const GridLayout layout = layout_of(text);
  const std::vector<Notation> notations = fitting_notations(text, layout);
  std::vector<double> values;
  NumberGrid grid = visit_cells(text, layout, [&](const TextCell& cell) {
    values.push_back(checked_number(text, cell.text, number_in(cell.text, notations.front())));
    // Notations with the same decimal mark agree wherever both fit.
    if (notations.back().decimal == notations.front().decimal || is_whole(cell.text)) return;
    const double other = checked_number(text, cell.text, number_in(cell.text, notations.back()));
    if (other == values.back()) return;
    throw text.error_at(
        cell.text, fmt::format("may be {} or {}", values.back(), other),
        "remove the mark if it separates thousands, or add a zero at the end if it is decimal");
  });
  grid.values = std::move(values);
  return grid;
}

double read_number(const NumberText& text, std::string_view cell) {
  return checked_number(text, cell,
                        cell.find(',') == std::string_view::npos ? number_in(cell) : std::nullopt);
}

}  // namespace bow
