#pragma once

#include <string>
#include <string_view>

namespace bow {

/// A self-contained page that can run no script and load nothing. `title` is text; `body` and `style` are
/// markup.
std::string html_page(std::string_view title, std::string_view body, std::string_view style = "");

}  // namespace bow
