#pragma once

#include "bow/search/index.h"

namespace bow {

/// A self-contained page that can run no script and load nothing. `title` is text; `body` and `style` are
/// markup.
std::string html_page(std::string_view title, std::string_view body, std::string_view style = "");

/// A thumbnail of a file, with an outline over it in pixels of the full-size photo. A file that cannot be
/// read gets a placeholder.
std::string html_thumbnail(const std::string& path, int side, std::span<const Point> outline = {});

/// The queries and their results, as thumbnails with outlines.
std::string results_page(std::span<const Answer> answers, const SearchOptions& options);

}  // namespace bow
