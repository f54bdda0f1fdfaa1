#pragma once

#include <span>
#include <string>
#include <string_view>

namespace bow {

/// A self-contained page that can run no script and load nothing. `title` is text; `body` and `style` are
/// markup.
std::string html_page(std::string_view title, std::string_view body, std::string_view style = "");

/// The folder of a file from the indexed folder that holds it, so that a page that is passed on tells nothing
/// of the rest of the disk. Outside `folders`, it is the last name alone.
std::string shown_folder(const std::string& path, std::span<const std::string> folders);

}  // namespace bow
