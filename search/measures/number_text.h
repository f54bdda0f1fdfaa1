#pragma once

// Divides a text file of numbers into a heading, rows and cells. All of them are views of one text, so an
// error can name the line of any of them.

#include <optional>
#include <string>
#include <string_view>

#include "bow/base/error.h"

namespace bow {

struct TextCell {
  std::string_view text;  ///< without its quotes and padding
  bool quoted = false;
};

/// The cells of a row in turn, with the empty ones. A blank as the separator stands for any run of blanks.
class CellCursor {
 public:
  CellCursor(std::string_view row, char separator) : rest_(row), separator_(separator) {}
  std::optional<TextCell> next();

 private:
  std::optional<std::string_view> rest_;
  char separator_;
};

inline TextCell first_cell(std::string_view row, char separator) {
  return CellCursor(row, separator).next().value_or(TextCell());
}

/// `text` without the blanks around it, including no-break ones.
std::string_view unpadded(std::string_view text);

/// Takes the text up to the first of `ends` off `rest`.
std::string_view take_until(std::string_view& rest, std::string_view ends);

/// Whether `line` is a title or names of columns, rather than numbers or a failed attempt at some.
bool is_heading(std::string_view line);

class NumberText {
 public:
  /// Errors name the file as `name`.
  NumberText(std::string_view bytes, std::string name);
  NumberText(const NumberText&) = delete;
  NumberText& operator=(const NumberText&) = delete;

  /// The last line of text above the numbers. It may be a title, names of columns, or empty.
  std::string_view heading() const { return heading_; }
  /// All below the heading, with comments blanked.
  std::string_view body() const { return body_; }
  /// The one separator of the file.
  char separator() const { return separator_; }
  /// Whether the body is in square brackets.
  bool is_list() const { return row_ends_ != "\n"; }

  /// Takes the next row that is not empty off `rest`, which starts as body(). A row is a line, or one of
  /// several lists.
  std::optional<std::string_view> next_row(std::string_view& rest) const;

  size_t line_of(std::string_view part) const;
  /// The error that names the file and the line of `part`, and quotes `part` before `cause`.
  Error error_at(std::string_view part, std::string_view cause, std::string_view remedy) const;

 private:
  /// Moves the start of the body past the heading.
  void find_heading();

  std::string name_;
  std::string text_;
  std::string_view heading_;
  std::string_view body_;
  std::string_view row_ends_ = "\n";
  char separator_ = 0;
};

}  // namespace bow
