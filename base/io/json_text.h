#pragma once

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "bow/base/text.h"

namespace bow {

using Json = nlohmann::ordered_json;

/// A file name, or any bytes but NUL, as a string that dump() can write.
inline std::string json_text(std::string_view bytes) {
  // The JSON library refuses lone surrogates, so such a byte passes through it as NUL and two hex digits.
  return escape_invalid_utf8(
      bytes, [](unsigned char byte) { return byte == 0 ? "?" : fmt::format("{}{:02x}", '\0', byte); });
}

/// One line. A byte of json_text() that is not UTF-8 becomes \udc80 to \udcff, as in Python's os.fsdecode, so
/// that the name can be had back.
inline std::string dump(const Json& json) {
  constexpr std::string_view kNul = "\\u0000";
  std::string text = json.dump();
  for (size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
    if (text.compare(at, kNul.size(), kNul) == 0) text.replace(at, kNul.size(), "\\udc");
  }
  return text;
}

}  // namespace bow
