#include "bow/search/html.h"

#include <fmt/format.h>

#include <algorithm>

#include "bow/base/parallel.h"
#include "bow/base/text.h"
#include "bow/extract/decode.h"
#include "bow/extract/encode.h"
#include "bow/extract/formats/colour_profile.h"
#include "bow/extract/formats/photo_file.h"

namespace bow {
namespace {

constexpr int kThumbnailSide = 360;

constexpr std::string_view kStyle = R"(
:root{color-scheme:light dark;--ink:#1c2024;--soft:#60676f;--page:#f6f7f8;--card:#fff;--line:#dde0e3;--good:#13803f}
@media(prefers-color-scheme:dark){:root{--ink:#e8eaec;--soft:#9aa2aa;--page:#16181a;--card:#212427;--line:#363b40;--good:#4ad27f}}
body{margin:0 auto;padding:24px;max-width:1200px;font:15px/1.45 system-ui,sans-serif;color:var(--ink);background:var(--page)}
h1{font-size:24px}h2{font-size:18px;margin:32px 0 4px;overflow-wrap:anywhere}h3{font-size:15px;margin:20px 0 8px;color:var(--soft)}
.grid{display:grid;gap:14px;grid-template-columns:repeat(auto-fill,minmax(210px,1fr))}
figure{margin:0;padding:8px;background:var(--card);border:1px solid var(--line);border-radius:8px}
figure.match{border-color:var(--good)}figure.match b{color:var(--good)}
figcaption{margin-top:6px;font-size:13px;overflow-wrap:anywhere}figcaption small{display:block;color:var(--soft)}
.photo{display:block;width:100%;aspect-ratio:4/3}div.photo{display:grid;place-items:center;color:var(--soft)}
.photo polygon{fill:#19e06b22;stroke:#19e06b;stroke-width:3px;stroke-linejoin:round;vector-effect:non-scaling-stroke}
)";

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
  return fmt::format(
      R"(<figure class="{}" title="{}">{}<figcaption>{}<small>{}</small><small>{}score {:.3g}</small></figcaption></figure>)",
      verdict.match ? "match" : "", html_escaped(result.path),
      html_thumbnail(result.path, kThumbnailSide, verdict.outline), html_escaped(path.filename().string()),
      html_escaped(path.parent_path().string()), match, result.score);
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

std::string html_page(std::string_view title, std::string_view body, std::string_view style) {
  return fmt::format(R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none';img-src data:;style-src 'unsafe-inline'">
<title>{0}</title><style>{1}{2}</style>
<body><h1>{0}</h1>
{3}
</body></html>
)",
                     html_escaped(title), kStyle, style, body);
}

std::string html_thumbnail(const std::string& path, int side, std::span<const Point> outline) {
  Picture picture;
  try {
    picture = decode(PhotoFile(path).bytes(), side);
  } catch (const PhotoError&) {
    return R"(<div class="photo">Out of reach</div>)";
  }
  std::string points;
  for (const Point corner : outline) points += fmt::format("{:.1f},{:.1f} ", corner.x, corner.y);
  return fmt::format(
      R"(<svg class="photo" role="img" aria-label="{3}" viewBox="0 0 {0} {1}"><image width="{0}" height="{1}" )"
      R"(preserveAspectRatio="none" href="data:image/jpeg;base64,{2}"/>{4}</svg>)",
      picture.full.width, picture.full.height, base64(encode_jpeg(in_srgb(picture.image, picture.profile))),
      html_escaped(fs::path(path).filename().string()),
      points.empty() ? "" : fmt::format(R"(<polygon points="{}"/>)", points));
}

std::string results_page(std::span<const Answer> answers, const SearchOptions& options) {
  std::string body;
  for (const Answer& answer : answers) body += answer_section(answer, options) + '\n';
  return html_page("Search results", body);
}

}  // namespace bow
