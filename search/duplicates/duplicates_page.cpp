#include <fmt/format.h>

#include <cmath>

#include "bow/base/io/paths.h"
#include "bow/base/parallel.h"
#include "bow/base/text.h"
#include "bow/search/duplicates.h"
#include "bow/search/html.h"
#include "bow/search/report/page.h"

namespace bow {
namespace {

constexpr int kSideOfAThumbnail = 300;
/// Each takes about 20 KB of the page.
constexpr size_t kMostFiguresOnAPage = 3000;
constexpr size_t kMostFiguresOfAGroup = 40;

std::string figure_of(const DuplicateFile& file, std::string_view kind, const std::string& role,
                      std::span<const std::vector<Point>> outlines, std::span<const std::string> folders) {
  const fs::path path = file.path;
  return fmt::format(
      R"(<figure class="{}">{}<figcaption><b>{}</b> {}<small>{}</small><small>{} × {} · {}</small></figcaption></figure>)",
      kind, html_thumbnail(file.path, kSideOfAThumbnail, outlines), html_escaped(role),
      html_escaped(path.filename().string()), html_escaped(shown_folder(file.path, folders)), file.size.width,
      file.size.height, readable_bytes(file.bytes));
}

std::string section_of(const DuplicateGroup& group, std::span<const std::string> folders) {
  const std::span shown = std::span(group.others).first(std::min(group.others.size(), kMostFiguresOfAGroup));
  std::string others;
  std::vector<std::vector<Point>> parts;
  for (const Duplicate& file : shown) {
    std::vector<std::vector<Point>> changes;
    for (const Rect place : file.changes) changes.push_back(corners_of(place));
    if (file.relation == Relation::kCrop) parts.push_back(file.in_keeper);
    const std::string fate = file.is_movable()     ? ", to be moved"
                             : file.spared.empty() ? ""
                                                   : ", stays since " + file.spared;
    others += figure_of(file, "", fmt::format("{}{}:", name_of(file.relation), fate), changes, folders);
  }
  if (shown.size() < group.others.size())
    others += fmt::format("<p>and {} more</p>", group.others.size() - shown.size());
  return fmt::format(R"(<h2>{}</h2><div class="grid">{}{}</div>)",
                     html_escaped(fs::path(group.keep.path).filename().string()),
                     figure_of(group.keep, "match", "keep:", parts, folders), others) +
         '\n';
}

}  // namespace

std::string readable_bytes(uint64_t bytes) {
  const auto amount = static_cast<double>(bytes);
  if (amount < 1e6) return fmt::format("{:.0f} KB", std::ceil(amount / 1e3));
  return amount < 1e9 ? fmt::format("{:.1f} MB", amount / 1e6) : fmt::format("{:.1f} GB", amount / 1e9);
}

std::string duplicates_page(std::span<const DuplicateGroup> groups, std::span<const std::string> folders) {
  size_t shown = 0;
  for (size_t figures = 0; shown < groups.size() && figures < kMostFiguresOnAPage; ++shown)
    figures += 1 + std::min(groups[shown].others.size(), kMostFiguresOfAGroup);
  std::vector<std::string> sections(shown);
  parallel_for(shown, [&](size_t i) { sections[i] = section_of(groups[i], folders); });
  std::string body = fmt::format(
      "<p>{}{}. Moving the identical files and the copies aside would free {}. An outline on a keeper shows "
      "a crop, "
      "and one on an edit shows where it differs.</p>",
      counted(groups.size(), "group"),
      shown < groups.size() ? fmt::format(", of which the first {} are shown", shown) : "",
      readable_bytes(movable_bytes(groups)));
  for (const std::string& section : sections) body += section;
  return html_page("Duplicates", body);
}

}  // namespace bow
