#pragma once

#include "bow/base/api.h"
#include "bow/search/evaluate.h"

namespace bow {

/// A thumbnail of a file or of a `part` of it, with outlines over it in pixels of the full-size picture. A
/// file that cannot be read gets a placeholder.
BOW_API std::string html_thumbnail(const std::string& path, int side,
                                   std::span<const std::vector<Point>> outlines = {}, Position position = {},
                                   std::optional<Rect> part = {});

/// The queries and their results, as thumbnails with outlines. Paths start at the indexed `folders`.
BOW_API std::string results_page(std::span<const Answer> answers, const SearchOptions& options,
                                 std::span<const std::string> folders = {});

/// A self-contained page about an evaluation that was run with `options`. To set features and measures side
/// by side, it searches again for a sample of the queries with each of them.
BOW_API std::string evaluation_page(const Index& index, const Evaluation& evaluation,
                                    const SearchOptions& options, const Monitor& monitor = {});

}  // namespace bow
