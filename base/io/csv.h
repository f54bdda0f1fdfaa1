#pragma once

// Tables of text, as spreadsheets save and open them.

#include <string>
#include <string_view>
#include <vector>

namespace bow {

/// The text of a file in UTF-8, or in UTF-16 with its mark, with plain line ends. Throws an Error that names
/// the file if it is no text.
std::string decoded_text(std::string_view bytes, const std::string& name);

struct CsvRow {
  size_t line = 0;
  std::vector<std::string> cells;  ///< without their quotes, or the blanks around them
  bool is_unclosed = false;        ///< a quote in it runs to the end of the text
};

std::vector<CsvRow> parse_csv(std::string_view text, char separator);

/// A quoted cell that no spreadsheet takes for a formula.
std::string csv_cell(std::string_view text);

}  // namespace bow
