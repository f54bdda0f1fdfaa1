#include "bow/search/html.h"

#include <fmt/format.h>

#include <algorithm>

#include "bow/base/parallel.h"
#include "bow/base/text.h"
#include "bow/extract/encode.h"
#include "bow/extract/formats/photo_file.h"
#include "bow/search/report/page.h"

namespace bow {
namespace {

constexpr int kThumbnailSide = 360;

std::string result_figure(const Result& result) {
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
  return fmt::format(
      R"(<figure class="{}" title="{}">{}<figcaption>{}<small>{}</small><small>{}score {:.3g}</small></figcaption></figure>)",
      verdict.match ? "match" : "", html_escaped(result.path),
      html_thumbnail(result.displaced ? "" : result.path, kThumbnailSide, verdict.outline),
      html_escaped(path.filename().string()), html_escaped(path.parent_path().string()), match + via,
      result.score);
}

std::string answer_section(const Answer& answer, const SearchOptions& options) {
  std::vector<std::string> figures(answer.results.size());
  parallel_for(figures.size(), [&](size_t i) { figures[i] = result_figure(answer.results[i]); });
  // Look-alikes keep their order. Otherwise the matches stand apart.
  const bool judged = answer.verified && options.is_instance_search();
  std::string first;
  std::string rest;
  for (size_t i = 0; i < figures.size(); ++i)
    (!judged || answer.results[i].verdict.match ? first : rest) += figures[i];

  const std::vector<Point> region = options.region ? corners_of(*options.region) : std::vector<Point>();
  std::string html = fmt::format(
      R"(<h2>{}</h2><div class="grid"><figure>{}<figcaption><b>Query</b></figcaption></figure>{}</div>)",
      html_escaped(answer.query), html_thumbnail(answer.query, kThumbnailSide, region), first);
  if (!rest.empty()) {
    html += fmt::format(R"(<h3>{}</h3><div class="grid">{}</div>)",
                        first.empty() ? "No match. These are only the nearest photos."
                                      : "Nearest other photos, not confirmed",
                        rest);
  }
  return html;
}

}  // namespace

std::string html_thumbnail(const std::string& path, int side, std::span<const Point> outline) {
  Thumbnail picture;
  try {
    picture = thumbnail_of(PhotoFile(path).bytes(), side);
  } catch (const PhotoError&) {
    return R"(<div class="photo">Out of reach</div>)";
  }
  std::string points;
  for (const Point corner : outline) points += fmt::format("{:.1f},{:.1f} ", corner.x, corner.y);
  return fmt::format(
      R"(<svg class="photo" role="img" aria-label="{3}" viewBox="0 0 {0} {1}"><image width="{0}" height="{1}" )"
      R"(preserveAspectRatio="none" href="data:image/jpeg;base64,{2}"/>{4}</svg>)",
      picture.full.width, picture.full.height, base64(picture.jpeg),
      html_escaped(fs::path(path).filename().string()),
      points.empty() ? "" : fmt::format(R"(<polygon points="{}"/>)", points));
}

std::string results_page(std::span<const Answer> answers, const SearchOptions& options) {
  std::string body;
  for (const Answer& answer : answers) body += answer_section(answer, options) + '\n';
  return html_page("Search results", body);
}

}  // namespace bow
