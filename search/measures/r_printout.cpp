#include "bow/search/measures/r_printout.h"

#include <fmt/format.h>

namespace bow {

bool is_r_printout(const NumberText& text) {
  std::string_view rest = text.body();
  std::string_view line = unpadded(take_until(rest, "\n"));
  const std::string_view position = take_until(line, " \t");
  if (position.starts_with("[,") && position.ends_with(']')) return true;
  return position.size() > 2 && position.starts_with('[') && position.ends_with(']') &&
         position.find_first_not_of("0123456789", 1) + (position.ends_with(",]") ? 2 : 1) ==
             position.size() &&
         !line.empty() && !unpadded(line).starts_with('[') && !unpadded(line).starts_with(',');
}

NumberGrid read_r_printout(const NumberText& text) {
  NumberGrid grid;
  grid.labelled = true;
  std::vector<std::vector<double>> rows(1);
  size_t row = 0;  // of a matrix, the next one in its block
  std::string_view last;
  for (std::string_view rest = text.body(); !rest.empty();) {
    const std::string_view line = unpadded(take_until(rest, "\n"));
    if (line.empty()) continue;
    CellCursor cells(line, ' ');
    const std::string_view position = cells.next().value_or(TextCell()).text;
    if (position == fmt::format("[,{}]", rows[0].size() + 1) ||
        (row > 0 && !line.starts_with('[') && is_heading(line))) {
      row = 0;
      continue;
    }
    const bool in_matrix = position == fmt::format("[{},]", row + 1);
    if (!in_matrix && (row > 0 || position != fmt::format("[{}]", rows[0].size() + 1))) {
      throw text.error_at(position, "is not the position that R prints next",
                          "give one whole vector or matrix, or save it with write.csv");
    }
    if (row == rows.size()) rows.emplace_back();
    while (const std::optional cell = cells.next()) rows[row].push_back(read_number(text, cell->text));
    if (in_matrix) ++row;
    if (grid.first_row.empty()) grid.first_row = line;
    last = line;
  }
  grid.rows = rows.size();
  grid.columns = rows[0].size();
  for (const std::vector<double>& numbers : rows) {
    if (numbers.empty() || numbers.size() != grid.columns) {
      throw text.error_at(last.empty() ? text.body() : last, "ends a matrix that lacks some numbers",
                          "give the whole matrix, or save it with write.csv");
    }
    grid.values.insert(grid.values.end(), numbers.begin(), numbers.end());
  }
  return grid;
}

}  // namespace bow
