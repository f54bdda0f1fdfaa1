#include "bow/search/html.h"

#include <fmt/format.h>

#include <algorithm>

#include "bow/base/parallel.h"
#include "bow/base/text.h"
#include "bow/extract/encode.h"
#include "bow/extract/media/media_file.h"
#include "bow/search/report/page.h"
#include "bow/search/verify/polygon.h"

namespace bow {
namespace {

constexpr int kThumbnailSide = 360;

/// A match that is too small to judge in the whole picture is also shown with its surroundings alone.
std::string enlargements(const Result& result, std::span<const std::vector<Point>> outlines) {
  constexpr size_t kMostEnlarged = 4;
  constexpr int kLeastZoom = 4;
  std::string html;
  for (const std::vector<Point>& outline : outlines.first(std::min(outlines.size(), kMostEnlarged))) {
    const Rect box = bounds_within(outline, result.size);
    const int side = std::max(box.width, box.height);
    if (box.width == 0 || box.height == 0 ||
        kLeastZoom * side > std::max(result.size.width, result.size.height))
      continue;
    const Rect around{box.x - side / 4, box.y - side / 4, box.width + side / 2, box.height + side / 2};
    html += html_thumbnail(result.path, kThumbnailSide, std::span(&outline, 1), result.position,
                           bounds_within(corners_of(around), result.size));
  }
  return html;
}

std::string result_figure(const Result& result, std::span<const std::string> folders) {
  const Verdict& verdict = result.verdict;
  const fs::path path = result.path;
  const std::string match = verdict.match
                                ? fmt::format("<b>{}, {} inliers</b> · ",
                                              verdict.transform == QueryTransform()
                                                  ? "Match"
                                                  : "Match, " + std::string(name_of(verdict.transform)),
                                              verdict.inliers)
                                : "";
  const std::string via =
      verdict.via ? fmt::format("via {} · ", html_escaped(fs::path(result.via).filename().string())) : "";
  const std::span outlines = result.outlines.empty() ? std::span(&verdict.outline, 1) : result.outlines;
  const std::string times = outlines.size() > 1 ? fmt::format("{} times · ", outlines.size()) : "";
  const std::string found_by =
      result.query_position == Position() ? "" : fmt::format("query {} · ", name_of(result.query_position));
  return fmt::format(
      R"(<figure class="{}" title="{}">{}<figcaption>{}<small>{}</small><small>{}score {:.3g}</small></figcaption></figure>)",
      verdict.match ? "match" : "", html_escaped(path.filename().string()),
      html_thumbnail(result.displaced ? "" : result.path, kThumbnailSide, outlines, result.position) +
          (result.displaced ? "" : enlargements(result, outlines)),
      html_escaped(with_place(path.filename().string(), place_of(result))),
      html_escaped(shown_folder(result.path, folders)), match + times + via + found_by, result.score);
}

/// Whether the query is far larger than the picture that it shows, as a shelf is.
bool is_small_part(const Result& result) {
  return area_of(result.verdict.outline) >
         2.0F * static_cast<float>(result.size.width) * static_cast<float>(result.size.height);
}

std::string answer_section(const Answer& answer, const SearchOptions& options,
                           std::span<const std::string> folders) {
  std::vector<std::string> figures(answer.results.size());
  parallel_for(figures.size(), [&](size_t i) { figures[i] = result_figure(answer.results[i], folders); });
  // Look-alikes keep their order. Otherwise the matches stand apart.
  const bool judged = answer.verified && options.is_instance_search();
  std::string first;
  std::string rest;
  for (size_t i = 0; i < figures.size(); ++i)
    (!judged || answer.results[i].verdict.match ? first : rest) += figures[i];

  // The query shows what its best result was found for, with each match that is only a part of it.
  const Position position = answer.position != Position() || answer.results.empty()
                                ? answer.position
                                : answer.results[0].query_position;
  std::vector<std::vector<Point>> parts;
  if (options.region) parts.push_back(corners_of(*options.region));
  for (const Result& result : answer.results) {
    if (!result.verdict.via && (result.query_position == Position() || result.query_position == position) &&
        is_small_part(result))
      parts.push_back(result.verdict.in_query);
  }
  std::string html = fmt::format(
      R"(<h2>{}</h2><div class="grid"><figure>{}<figcaption><b>Query</b></figcaption></figure>{}</div>)",
      html_escaped(with_place(fs::path(answer.query).filename(), name_of(answer.position))),
      html_thumbnail(answer.query, kThumbnailSide, parts, position), first);
  if (!rest.empty()) {
    html += fmt::format(R"(<h3>{}</h3><div class="grid">{}</div>)",
                        first.empty() ? "No match. These are only the nearest photos."
                                      : "Nearest other photos, not confirmed",
                        rest);
  }
  return html;
}

}  // namespace

std::string html_thumbnail(const std::string& path, int side, std::span<const std::vector<Point>> outlines,
                           Position position, std::optional<Rect> part) {
  Thumbnail picture;
  try {
    picture = thumbnail_of(MediaFile(path), side, position, part);
  } catch (const PhotoError&) {
    return R"(<div class="photo">Out of reach</div>)";
  }
  std::string polygons;
  for (const std::vector<Point>& outline : outlines) {
    std::string points;
    for (const Point corner : outline) points += fmt::format("{:.1f},{:.1f} ", corner.x, corner.y);
    if (!points.empty()) polygons += fmt::format(R"(<polygon points="{}"/>)", points);
  }
  const Rect shown = part.value_or(whole_of(picture.full));
  return fmt::format(
      R"(<svg class="photo" role="img" aria-label="{5}" viewBox="{0} {1} {2} {3}"><image x="{0}" y="{1}" )"
      R"(width="{2}" height="{3}" preserveAspectRatio="none" href="data:image/jpeg;base64,{4}"/>{6}</svg>)",
      shown.x, shown.y, shown.width, shown.height, base64(picture.jpeg),
      html_escaped(fs::path(path).filename().string()), polygons);
}

std::string results_page(std::span<const Answer> answers, const SearchOptions& options,
                         std::span<const std::string> folders) {
  std::string body;
  for (const Answer& answer : answers) body += answer_section(answer, options, folders) + '\n';
  return html_page("Search results", body);
}

}  // namespace bow
