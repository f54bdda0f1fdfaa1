#pragma once

// The ways to write one number.

#include <array>
#include <optional>
#include <string_view>

namespace bow {

struct Notation {
  char decimal;
  char grouping;  ///< between thousands; a blank or an apostrophe also stands for its typographic forms
};

/// The first is the notation of programs.
constexpr std::array<Notation, 6> kNotations = {
    {{'.', ','}, {'.', ' '}, {'.', '\''}, {',', '.'}, {',', ' '}, {',', '\''}}};

/// The value of `text`, if all of it is a number in this notation. A number out of range is NaN.
std::optional<double> number_in(std::string_view text, Notation notation = kNotations[0]);

}  // namespace bow
