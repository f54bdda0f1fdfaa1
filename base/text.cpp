#include "bow/base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glib.h>

#include <boost/algorithm/string/split.hpp>
#include <memory>

#include "bow/base/support/glib_text.h"

namespace bow {
namespace {

std::string take(gchar* text) { return GlibText(text).get(); }

std::string hex_escape(unsigned char byte) { return fmt::format("\\x{:02x}", byte); }

}  // namespace

std::string escape_invalid_utf8(std::string_view text,
                                const std::function<std::string(unsigned char)>& escape) {
  std::string result;
  const char* end = nullptr;
  while (!text.empty() && g_utf8_validate_len(text.data(), text.size(), &end) == 0) {
    result.append(text.data(), end).append(escape(static_cast<unsigned char>(*end)));
    text.remove_prefix(static_cast<size_t>(end - text.data()) + 1);
  }
  return result.append(text);
}

std::string printable(std::string_view text) {
  const std::string valid = escape_invalid_utf8(text, hex_escape);
  std::string result;
  for (const char* at = valid.c_str(); *at != 0;) {
    const bool control = g_unichar_iscntrl(g_utf8_get_char(at)) != 0;
    for (const char* next = g_utf8_next_char(at); at != next; ++at) {
      result += control ? hex_escape(static_cast<unsigned char>(*at)) : std::string(1, *at);
    }
  }
  return result;
}

std::string html_escaped(std::string_view text) {
  return take(g_markup_escape_text(printable(text).c_str(), -1));
}

std::string base64(std::string_view bytes) {
  return take(g_base64_encode(reinterpret_cast<const guchar*>(bytes.data()), bytes.size()));
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string join(std::span<const std::string_view> words) {
  if (words.size() < 2) return fmt::format("{}", fmt::join(words, ""));
  return fmt::format("{} or {}", fmt::join(words.first(words.size() - 1), ", "), words.back());
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  return boost::split(parts, text, [&](char c) { return c == separator; });
}

}  // namespace bow
