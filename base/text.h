#pragma once

// Text for people to read. A file name may be any bytes, so it is escaped for the place that it is shown in.

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bow/base/api.h"

namespace bow {

/// `text` with each byte that is no part of valid UTF-8 replaced by what `escape` makes of it.
BOW_API std::string escape_invalid_utf8(std::string_view text,
                                        const std::function<std::string(unsigned char)>& escape);

/// For one line of a terminal: control characters and invalid bytes become \xNN.
BOW_API std::string printable(std::string_view text);

/// For the text or a quoted attribute of an HTML page.
BOW_API std::string html_escaped(std::string_view text);

std::string base64(std::string_view bytes);

/// "1 photo", "2 photos".
BOW_API std::string counted(size_t count, std::string_view noun);

/// "a, b or c".
BOW_API std::string join(std::span<const std::string_view> words);

BOW_API std::vector<std::string> split(std::string_view text, char separator);

}  // namespace bow
