#include "bow/search/measures/number_text.h"

#include <fmt/format.h>
#include <glib.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <memory>

#include "bow/base/io/csv.h"
#include "bow/base/text.h"
#include "bow/search/measures/number_notation.h"

namespace bow {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr std::string_view kDigits = "0123456789";

/// The text with plain line ends and minus signs.
std::string plain_text(std::string_view bytes, const std::string& name) {
  std::string text = decoded_text(bytes, name);
  boost::replace_all(text, "\u2212", "-");
  return text;
}

/// The next word of `rest`, or an empty one at its end.
std::string_view take_word(std::string_view& rest) {
  std::string_view word;
  while (word.empty() && !rest.empty()) word = unpadded(take_until(rest, " \t,;\"[]"));
  return word;
}

gunichar initial_of(std::string_view word) {
  return g_utf8_get_char_validated(word.data(), std::ssize(word));
}

/// Whether `word` is what a program or a person writes in place of a number.
bool is_placeholder(std::string_view word) {
  constexpr std::array kWords = {"#N/A", "#NV",   "N/A", "NA",     "<NA>",   "null",  "None",
                                 "true", "false", "?",   "\u2013", "\u2014", "\u221e"};
  return std::ranges::any_of(kWords, [&](const char* known) { return boost::iequals(word, known); }) ||
         word.starts_with("Err:") || (word.starts_with('#') && (word.ends_with('!') || word.ends_with('?')));
}

bool is_comment(std::string_view line) { return line.starts_with('#') && !is_placeholder(take_word(line)); }

bool is_empty_row(std::string_view row) {
  // A lone pair of quotes is how CSV tells a missing value from an empty line.
  return unpadded(row) != "\"\"" && unpadded(row).find_first_not_of(" \t\n,;\"") == kNowhere;
}

/// A semicolon outranks a tab, a tab a comma, and a comma a blank. Tabs that only pad do not count.
char separator_of(std::string_view body, bool is_list) {
  bool comma = false;
  bool list_comma = false;  // one that cannot be part of a number
  bool tab = false;
  bool inner_tab = false;
  bool inner_blank = false;  // one between two numbers that cannot group thousands
  bool quoted = false;
  char last = '\n';  // the last character that is no blank or tab
  for (size_t i = 0; i < body.size(); ++i) {
    const char c = body[i];
    quoted = c != '\n' && quoted != (c == '"');
    if (quoted) continue;
    if (c == ';') return ';';
    tab |= c == '\t';
    if (c == ' ' || c == '\t') continue;
    const char before = i > 0 ? body[i - 1] : '\n';
    comma |= c == ',';
    list_comma |= last == ',' && g_ascii_isspace(before != ',' ? before : c);
    if (c != '\n' && last != '\n' && g_ascii_isspace(before)) {
      const bool after_tab = body[body.find_last_not_of(' ', i - 1)] == '\t';
      inner_tab |= after_tab;
      inner_blank |= !after_tab && g_ascii_isdigit(last) && !g_ascii_isalpha(c) &&
                     std::min(body.find_first_not_of(kDigits, i), body.size()) != i + 3;
    }
    last = c;
  }
  if (tab && !is_list && !list_comma && !inner_blank && (inner_tab || !comma)) return '\t';
  return comma ? ',' : ' ';
}

}  // namespace

std::string_view unpadded(std::string_view text) {
  constexpr std::string_view kNoBreak = "\u00a0";
  const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\n'; };
  while (!text.empty() && (is_blank(text.front()) || text.starts_with(kNoBreak)))
    text.remove_prefix(is_blank(text.front()) ? 1 : kNoBreak.size());
  while (!text.empty() && (is_blank(text.back()) || text.ends_with(kNoBreak)))
    text.remove_suffix(is_blank(text.back()) ? 1 : kNoBreak.size());
  return text;
}

std::string_view take_until(std::string_view& rest, std::string_view ends) {
  const std::string_view taken =
      rest.substr(0, ends.size() == 1 ? rest.find(ends[0]) : rest.find_first_of(ends));
  rest.remove_prefix(std::min(taken.size() + 1, rest.size()));
  return taken;
}

std::optional<TextCell> CellCursor::next() {
  if (!rest_) return std::nullopt;
  const bool by_blanks = separator_ == ' ';
  const std::string_view rest = by_blanks ? unpadded(*rest_) : *rest_;
  size_t end = 0;
  for (bool quoted = false; end < rest.size(); ++end) {
    quoted = quoted != (rest[end] == '"');
    if (!quoted && (by_blanks ? g_ascii_isspace(rest[end]) : rest[end] == separator_)) break;
  }
  rest_ = end < rest.size() ? std::optional(rest.substr(end + 1)) : std::nullopt;
  const std::string_view text = unpadded(rest.substr(0, end));
  if (text.size() < 2 || text.front() != '"' || text.back() != '"') return TextCell{text};
  return TextCell{unpadded(text.substr(1, text.size() - 2)), true};
}

bool is_heading(std::string_view line) {
  const auto is_numeric = [](std::string_view word) {
    return g_unichar_isdigit(initial_of(word)) || word[0] == '+' || word[0] == '-' || word[0] == '.' ||
           number_in(word);
  };
  std::string_view rest = line;
  const std::string_view first = take_word(rest);
  if (first.empty() || is_numeric(first) || is_placeholder(first)) return false;

  // A title may hold a year, but no cell of it is a number, and it does not open a list of numbers.
  for (std::string_view cells = line; !cells.empty();) {
    if (number_in(unpadded(take_until(cells, "\t,;\"")))) return false;
  }
  const size_t bracket = line.rfind('[');
  if (bracket != kNowhere && line.find(']', bracket) == kNowhere &&
      line.find_first_of(kDigits, bracket) != kNowhere)
    return false;
  size_t words = 1;
  size_t numbers = 0;
  for (std::string_view word; !(word = take_word(rest)).empty(); ++words) numbers += is_numeric(word) ? 1 : 0;
  if (first.find_first_of(kDigits) == kNowhere) return 2 * numbers <= words;
  // A name such as x1 starts with a letter, unlike $5 or <0.1.
  const gunichar initial = initial_of(first);
  return (g_unichar_isalpha(initial) || !g_unichar_validate(initial)) && 2 * numbers < words;
}

NumberText::NumberText(std::string_view bytes, std::string name)
    : name_(std::move(name)), text_(plain_text(bytes, name_)), body_(text_) {
  find_heading();
  // A spreadsheet's #N/A is no comment.
  for (size_t at = text_.size() - body_.size(); (at = text_.find('#', at)) != kNowhere; ++at) {
    if (at + 1 < text_.size() && !g_ascii_isspace(text_[at + 1])) continue;
    const size_t end = std::min(text_.find('\n', at), text_.size());
    std::fill(text_.data() + at, text_.data() + end, ' ');
  }
  if (unpadded(body_).starts_with('[') || unpadded(body_).ends_with(']'))
    row_ends_ = std::ranges::count(body_, '[') > 1 ? "[]" : "[]\n";
  if (separator_ == 0) separator_ = separator_of(body_, is_list());
  if (std::string_view rest = body_; !next_row(rest))
    throw Error(fmt::format("{} holds no numbers", name_), "give a text file of numbers");
}

void NumberText::find_heading() {
  bool below_another = false;
  bool missing_number = false;  // a lone pair of quotes is one, unless more of the heading follows
  for (std::string_view rest = body_; !rest.empty();) {
    const std::string_view line = take_until(rest, "\n");
    if (line.starts_with("sep=")) {
      if (line.starts_with("sep=;")) separator_ = ';';
    } else if (unpadded(line) == "\"\"") {
      missing_number = true;
    } else if (!is_empty_row(line) && !is_comment(unpadded(line))) {
      if (!is_heading(line)) break;
      below_another = !heading_.empty() && heading_.data() + heading_.size() + 1 == line.data();
      heading_ = line;
      missing_number = false;
    }
    if (!missing_number) body_ = rest;
  }
  // "Run 2" is a title, but "about 2.5" may be the first value, and so may "about 2" below a column's name.
  std::string_view words = heading_;
  take_word(words);
  const std::string_view number = take_word(words);
  const bool touches_body = !body_.empty() && heading_.data() + heading_.size() + 1 == body_.data();
  if (touches_body && number_in(number) && take_word(words).empty() &&
      (below_another || number.find('.') != kNowhere))
    throw error_at(heading_, "may be a title or a value", "start a title with #, or keep only the number");
}

std::optional<std::string_view> NumberText::next_row(std::string_view& rest) const {
  while (!rest.empty()) {
    const std::string_view row = take_until(rest, row_ends_);
    if (!is_empty_row(row)) return row;
  }
  return std::nullopt;
}

size_t NumberText::line_of(std::string_view part) const {
  return 1 + std::count(text_.data(), part.data(), '\n');
}

Error NumberText::error_at(std::string_view part, std::string_view cause, std::string_view remedy) const {
  constexpr size_t kShown = 40;
  if (part.find('\n') != kNowhere) part = unpadded(part);
  std::string shown(part.substr(0, std::min(kShown, part.find('\n'))));
  std::ranges::replace(shown, '\t', ' ');
  return Error(fmt::format("{}, line {}: '{}{}' {}", name_, line_of(part), printable(shown),
                           shown.size() < part.size() ? "..." : "", cause),
               std::string(remedy));
}

}  // namespace bow
