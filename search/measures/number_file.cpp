#include "bow/search/measures/number_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glib.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <boost/tokenizer.hpp>
#include <charconv>
#include <cmath>
#include <memory>
#include <optional>

#include "bow/base/option.h"
#include "bow/base/support/wording.h"
#include "bow/base/text.h"

namespace bow {
namespace {

struct Line {
  size_t number;
  std::vector<double> values;
};

/// UTF-8, with plain line ends, blanks and minus signs.
std::string plain_text(std::string_view bytes, const std::string& name) {
  std::string text(bytes);
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    const std::unique_ptr<char, decltype(&g_free)> utf8(
        g_convert(bytes.data(), std::ssize(bytes), "UTF-8", "UTF-16", nullptr, nullptr, nullptr), g_free);
    text = utf8 ? utf8.get() : "";
  }
  if (text.find('\0') != std::string::npos)
    throw Error(fmt::format("{} is neither a photo nor text", name), "save it as CSV in UTF-8");
  constexpr std::array<std::array<std::string_view, 2>, 8> kSpellings = {{{"\ufeff", ""},
                                                                          {"\r\n", "\n"},
                                                                          {"\r", "\n"},
                                                                          {"\u00a0", " "},
                                                                          {"\u2212", "-"},
                                                                          {"\x1a", ""},
                                                                          {"[", " "},
                                                                          {"]", " "}}};
  for (const auto& spelling : kSpellings) boost::replace_all(text, spelling[0], spelling[1]);
  return text;
}

std::optional<double> number_in(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  double value = NAN;  // and so it stays for a number out of range
  const auto parsed = std::from_chars(word.data(), word.data() + word.size(), value);
  return word.empty() || parsed.ptr != word.data() + word.size() ? std::nullopt : std::optional(value);
}

std::string with_point(std::string word) {
  std::ranges::replace(word, ',', '.');
  return word;
}

std::vector<std::string> words_of(const std::string& text, const char* separators) {
  const boost::tokenizer words(text, boost::char_separator<char>(separators));
  return {words.begin(), words.end()};
}

/// A title, a comment or the names of the columns, but not a spreadsheet's failed cell.
bool is_heading(const std::string& line) {
  const std::vector<std::string> words = words_of(line, " \t,;\"");
  if (words.empty()) return true;
  const auto is_first = [&](const char* word) { return boost::iequals(words[0], word); };
  if (std::ranges::any_of(std::array{"#N/A", "N/A", "NA", "null"}, is_first) ||
      (words[0].starts_with('#') && words[0].ends_with('!')))
    return false;
  if (line.starts_with('#')) return true;
  const auto is_numeric = [](const std::string& word) {
    return number_in(word) || std::string_view("0123456789+-.").find(word[0]) != std::string_view::npos;
  };
  // A title may hold a year, but no cell of it is a number.
  const std::vector<std::string> cells = words_of(line, "\t,;\"");
  const auto is_number = [](const std::string& cell) {
    return number_in(boost::trim_copy(cell)).has_value();
  };
  return !is_numeric(words[0]) && std::ranges::none_of(cells, is_number) &&
         2 * std::ranges::count_if(words, is_numeric) <= std::ssize(words);
}

/// Throws Error with the cause alone.
double parse_word(const std::string& word) {
  const auto refuse = [&](std::string_view cause, const char* remedy) {
    return Error(fmt::format("'{}' {}", word.substr(0, 40), cause), remedy);
  };
  // A comma that gets here was quoted, or stands between semicolons or tabs.
  const size_t comma = word.find(',');
  const size_t first = word.find_first_not_of("+-");
  if (comma != std::string::npos && comma + 4 == word.size() && comma - first <= 3 && word[first] != '0')
    throw refuse("may have a decimal or a thousands comma", "write a decimal point, or no separator");
  const std::optional value = number_in(with_point(word));
  if (!value) throw refuse("is not a number", "keep only plain numbers below the heading");
  if (!std::isfinite(*value)) throw refuse("is not a finite number", "replace it with one");
  if (word.size() > first + 1 && word[first] == '0' &&
      std::isdigit(static_cast<unsigned char>(word[first + 1])))
    throw refuse("looks like the end of a number that a comma or blank split",
                 "write a decimal point and no separator");
  return *value;
}

std::vector<double> parse_line(const std::string& line, char separator) {
  const boost::tokenizer cells(line, boost::escaped_list_separator<char>('\0', separator, '"'));
  std::vector<double> values;
  bool after_gap = false;
  for (const std::string& cell : cells) {
    const std::vector<std::string> words = words_of(cell, " \t");
    if (after_gap && !words.empty() && separator != '\t')
      throw Error("a cell is empty", "write 0 if that is meant");
    after_gap = words.empty() && !values.empty();
    for (const std::string& word : words) values.push_back(parse_word(word));
  }
  return values;
}

/// Between semicolons or tabs, a comma is a decimal one, unless the numbers have points.
char separator_of(const std::vector<std::string>& lines) {
  const auto holds = [&](std::string_view part) {
    return std::ranges::any_of(
        lines, [&](const std::string& line) { return boost::contains(boost::trim_copy(line), part); });
  };
  if (holds(";")) return ';';
  return holds("\t") && !holds(".") && !holds(",\t") && !holds(", ") ? '\t' : ',';
}

struct Text {
  std::vector<std::string> lines;  ///< with headings and comments left blank
  size_t named_columns = 0;        ///< by the last heading
};

Text text_of(std::string_view bytes, const std::string& name, const Monitor& monitor) {
  Text text{split(plain_text(bytes, name), '\n')};
  bool in_heading = true;
  for (std::string& line : text.lines) {
    in_heading = in_heading && is_heading(line);
    if (in_heading && !line.starts_with('#') && !line.starts_with("sep=") &&
        !words_of(line, " \t,;").empty()) {
      text.named_columns = words_of(line, "\t,;").size();
      if (line.find_first_of("0123456789") != std::string::npos)
        monitor.notice(fmt::format("{}: took '{}' for a heading", name, line.substr(0, 40)));
    }
    // A spreadsheet's #N/A is no comment.
    line.resize(in_heading ? 0 : std::min(line.size(), (line + ' ').find("# ")));
  }
  return text;
}

std::vector<Line> parse_lines(const std::vector<std::string>& lines, const std::string& name) {
  const char separator = separator_of(lines);
  std::vector<Line> parsed;
  for (size_t i = 0; i < lines.size(); ++i) {
    try {
      Line line{i + 1, parse_line(lines[i], separator)};
      if (!line.values.empty()) parsed.push_back(std::move(line));
    } catch (const Error& error) {
      throw Error(worded("{}, line {}: {}", name, i + 1, error.cause()), error.remedy());
    }
  }
  if (parsed.empty()) throw Error(fmt::format("{} holds no numbers", name), "give a text file of numbers");
  return parsed;
}

/// A column such as 0,5 and 0,25 is two numbers a line by the rules, but was hardly meant so.
void refuse_decimal_commas(const std::vector<std::string>& lines, const std::string& name,
                           const Monitor& monitor) {
  const std::vector<std::string> words = words_of(fmt::format("{}", fmt::join(lines, " ")), " ");
  const auto is_decimal = [](const std::string& word) {
    return word.find('.') == std::string::npos && !word.ends_with(',') && number_in(with_point(word));
  };
  const auto has_comma = [](const std::string& word) { return word.find(',') != std::string::npos; };
  if (words.size() < 2 || !std::ranges::all_of(words, is_decimal) || std::ranges::none_of(words, has_comma))
    return;
  // A spreadsheet writes no zero at the end of a fraction.
  const auto may_be_fraction = [&](const std::string& word) {
    return !has_comma(word) || !word.ends_with('0');
  };
  const auto below_one = std::ranges::count_if(
      words, [](const std::string& word) { return word.starts_with("0,") || word.starts_with("-0,"); });
  const auto is_long = [&](const std::string& word) {
    return has_comma(word) && word.size() > word.find(',') + 2;
  };
  const bool telling =
      2 * below_one > std::ssize(words) || (below_one > 0 && std::ranges::any_of(words, is_long));
  if (telling && std::ranges::all_of(words, may_be_fraction))
    throw Error(fmt::format("{} seems to have decimal commas", name),
                "write points, or a blank after a comma that separates");
  monitor.notice(
      fmt::format("{}: its commas were read as separators; if they are decimal, write points", name));
}

/// Whether three or more numbers count up from zero or one, and so are the numbers of bins.
bool counts_up(std::span<const double> values) {
  const auto breaks = [](double a, double b) { return b != a + 1; };
  return values.size() >= 3 && (values[0] == 0 || values[0] == 1) &&
         std::adjacent_find(values.begin(), values.end(), breaks) == values.end();
}

}  // namespace

std::vector<double> parse_vector(std::string_view bytes, const std::string& name, const Monitor& monitor) {
  const Text text = text_of(bytes, name, monitor);
  const std::vector<Line> lines = parse_lines(text.lines, name);
  refuse_decimal_commas(text.lines, name, monitor);
  std::vector<double> values;
  std::array<std::vector<double>, 2> ends;  // the first and the last of each line
  for (const Line& line : lines) {
    values.insert(values.end(), line.values.begin(), line.values.end());
    ends[0].push_back(line.values.front());
    ends[1].push_back(line.values.back());
  }
  const size_t columns = lines[0].values.size();
  const auto is_full = [&](const Line& line) { return line.values.size() == columns; };
  if (lines.size() == 1 || columns == 1 || !std::ranges::all_of(lines, is_full)) return values;

  // Several rows and columns are one long vector, unless they are a table with the bins beside the values.
  const bool bin_column = columns == 2 && counts_up(ends[0]);
  if (bin_column && text.named_columns == 2) {
    monitor.notice(name + ": took its first column for the numbers of the bins, and compared the second");
    return ends[1];
  }
  const bool bin_row = lines.size() == 2 && counts_up(lines[0].values) && !counts_up(values);
  const bool fractions = std::ranges::any_of(values, [](double value) { return value != std::floor(value); });
  if (text.named_columns == columns || (fractions && (bin_column || (bin_row && values[0] == 0)))) {
    throw Error(fmt::format("{} is a table of {} rows and {} columns", name, lines.size(), columns),
                "keep only the row or column of the values");
  }
  if (bin_column || bin_row)
    monitor.notice(name + ": all its numbers were compared; if some only number the bins, take those out");
  return values;
}

Matrix parse_table(std::string_view bytes, const std::string& name, const Monitor& monitor) {
  const std::vector<Line> lines = parse_lines(text_of(bytes, name, monitor).lines, name);
  for (const Line& line : lines) {
    if (line.values.size() == lines[0].values.size()) continue;
    throw Error(fmt::format("{}, line {}: it has {}, but line {} has {}", name, line.number,
                            counted(line.values.size(), "number"), lines[0].number, lines[0].values.size()),
                "give every line as many");
  }
  Matrix table(lines.size(), lines[0].values.size());
  for (size_t i = 0; i < lines.size(); ++i) std::ranges::copy(lines[i].values, table[i].begin());
  return table;
}

}  // namespace bow
