#include "bow/base/io/csv.h"

#include <fmt/format.h>
#include <glib.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <memory>

#include "bow/base/error.h"
#include "bow/base/support/glib_text.h"
#include "bow/base/text.h"

namespace bow {

std::string decoded_text(std::string_view bytes, const std::string& name) {
  std::string text(bytes);
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    gsize size = 0;
    const GlibText utf8(
        g_convert(bytes.data(), std::ssize(bytes), "UTF-8", "UTF-16", nullptr, &size, nullptr));
    text = utf8 ? std::string(utf8.get(), size) : std::string(1, '\0');
  }
  if (text.find('\0') != std::string::npos)
    throw Error(fmt::format("{} is not text", name), "save it as CSV in UTF-8");
  constexpr std::array<std::array<std::string_view, 2>, 4> kSpellings = {
      {{"\ufeff", ""}, {"\r\n", "\n"}, {"\r", "\n"}, {"\x1a", ""}}};
  for (const auto& [spelling, plain] : kSpellings) {
    if (text.find(spelling) != std::string::npos) boost::replace_all(text, spelling, plain);
  }
  return text;
}

std::vector<CsvRow> parse_csv(std::string_view text, char separator) {
  std::vector<CsvRow> rows = {{1, {""}}};
  size_t line = 1;
  bool is_quoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char next = text[at];
    std::string& cell = rows.back().cells.back();
    line += static_cast<size_t>(next == '\n');
    if (is_quoted && text.substr(at).starts_with(R"("")")) {
      cell += text[++at];
    } else if (next == '"' && (is_quoted || cell.find_first_not_of(' ') == std::string::npos)) {
      is_quoted = !is_quoted;
    } else if (is_quoted || (next != separator && next != '\n')) {
      cell += next;
    } else if (next == separator) {
      rows.back().cells.emplace_back();
    } else {
      rows.push_back({line, {""}});
    }
  }
  rows.back().is_unclosed = is_quoted;
  for (CsvRow& row : rows) {
    for (std::string& cell : row.cells)
      boost::trim_if(cell, [](char blank) { return g_ascii_isspace(blank); });
  }
  return rows;
}

std::string csv_cell(std::string_view text) {
  const std::string plain = printable(text);
  const size_t first = plain.find_first_not_of(' ');
  const bool is_formula = first != std::string::npos && plain.find_first_of("=+-@", first) == first;
  return fmt::format(R"("{}{}")", is_formula ? "'" : "", boost::replace_all_copy(plain, "\"", "\"\""));
}

}  // namespace bow
