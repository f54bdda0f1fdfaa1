#include "bow/search/measures/number_notation.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>
#include <utility>

namespace bow {
namespace {

std::optional<double> plain_number(std::string_view text) {
  double value = NAN;  // and so it stays for a number out of range
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), value);
  return text.empty() || parsed.ptr != text.data() + text.size() ? std::nullopt : std::optional(value);
}

size_t leading_digits(std::string_view text) {
  return std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; }) - text.begin();
}

/// The length of the grouping mark that `text` starts with, or 0.
size_t grouping_length(std::string_view text, char grouping) {
  constexpr std::array<std::pair<char, std::string_view>, 4> kTypographic = {
      {{' ', "\u00a0"}, {' ', "\u202f"}, {' ', "\u2009"}, {'\'', "\u2019"}}};
  for (const auto& [plain, mark] : kTypographic) {
    if (plain == grouping && text.starts_with(mark)) return mark.size();
  }
  return text.starts_with(grouping) ? 1 : 0;
}

}  // namespace

std::optional<double> number_in(std::string_view text, Notation notation) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const size_t sign = text.starts_with('-') ? 1 : 0;
  const size_t digits = leading_digits(text.substr(sign));
  std::string_view rest = text.substr(sign + digits);
  if (rest.empty() || (rest[0] == '.' && notation.decimal == '.')) return plain_number(text);

  std::string plain(text.substr(0, sign + digits));
  if (digits >= 1 && digits <= 3 && text[sign] != '0') {
    while (const size_t mark = grouping_length(rest, notation.grouping)) {
      if (leading_digits(rest.substr(mark)) != 3) return std::nullopt;
      plain += rest.substr(mark, 3);
      rest.remove_prefix(mark + 3);
    }
  }
  if (rest.starts_with(notation.decimal)) {
    plain += '.';
    rest.remove_prefix(1);
  } else if (rest.starts_with('.')) {
    return std::nullopt;
  }
  return plain_number(plain += rest);
}

}  // namespace bow
