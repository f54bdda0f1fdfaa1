#pragma once

// Text for people to read. A file name is any bytes, and these keep it text, whatever it is put into.

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bow {

/// `text` with each byte that is no part of valid UTF-8 replaced by what `escape` makes of it.
std::string escape_invalid_utf8(std::string_view text,
                                const std::function<std::string(unsigned char)>& escape);

/// For one line of a terminal: control characters and invalid bytes become \xNN.
std::string printable(std::string_view text);

/// For the text or a quoted attribute of an HTML page.
std::string html_escaped(std::string_view text);

std::string base64(std::string_view bytes);

/// "1 photo", "2 photos".
std::string counted(size_t count, std::string_view noun);

/// "a, b or c".
std::string join(std::span<const std::string_view> words);

std::vector<std::string> split(std::string_view text, char separator);

}  // namespace bow
