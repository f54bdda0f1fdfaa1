#include "bow/invindex/labels/label_table.h"

#include <glib.h>

#include <boost/algorithm/string/predicate.hpp>

#include "bow/base/io/csv.h"
#include "bow/base/support/glib_text.h"
#include "bow/base/support/wording.h"

namespace bow {
namespace {

constexpr size_t kMostTableBytes = size_t{1} << 30;
/// Titles and empty lines may stand above the row of headings.
constexpr size_t kMostRowsAbove = 20;
/// The first of these that a table has names its files.
constexpr std::array<std::string_view, 6> kPathHeadings = {"path",      "file",  "filename",
                                                           "file name", "image", "photo"};

constexpr std::string_view kIdHeading = "id";

struct Headings {
  size_t row = 0;
  std::optional<size_t> path_column;  ///< without one, the ids name the files
  char separator = ',';
};

std::optional<size_t> column_named(const CsvRow& row, std::string_view heading) {
  const auto found =
      std::ranges::find_if(row.cells, [&](const std::string& cell) { return boost::iequals(cell, heading); });
  return found == row.cells.end() ? std::nullopt : std::optional<size_t>(found - row.cells.begin());
}

/// The separator is the one under which a row has one of `wanted`, and another heading beside it.
std::optional<Headings> find_headings(std::string_view text, std::span<const std::string_view> wanted) {
  constexpr size_t kHeadBytes = size_t{1} << 16;
  for (const char separator : {',', ';', '\t', '|'}) {
    const std::vector<CsvRow> rows = parse_csv(text.substr(0, kHeadBytes), separator);
    for (size_t row = 0; row < std::min(rows.size(), kMostRowsAbove); ++row) {
      const bool has_several =
          std::ranges::count_if(rows[row].cells, [](const std::string& cell) { return !cell.empty(); }) > 1;
      for (const std::string_view heading : wanted) {
        if (const auto column = column_named(rows[row], heading); column && has_several)
          return Headings{row, *column, separator};
      }
    }
  }
  return std::nullopt;
}

/// A Mac spells an accented letter as two characters, and most other systems as one.
std::string normalised(const std::string& text, GNormalizeMode form) {
  if (g_str_is_ascii(text.c_str()) != 0) return text;
  const GlibText normal(g_utf8_normalize(text.c_str(), -1, form));
  return normal ? normal.get() : text;
}

std::string composed(const std::string& text) { return normalised(text, G_NORMALIZE_NFC); }

/// Finds indexed files by the paths that people write.
class FileFinder {
 public:
  FileFinder(const LabelEditor& editor, const std::string& table)
      : editor_(editor), table_folder_(fs::path(table).parent_path()) {
    for (const auto& [path, file] : editor.files())
      by_name_.emplace(composed(fs::path(path).filename()), file);
  }

  /// A path starts at the table's folder, or at an indexed one. A bare name may lie anywhere.
  std::vector<ItemId> find(std::string path) const {
    if (!by_name_.contains(composed(fs::path(path).filename()))) std::ranges::replace(path, '\\', '/');
    const PathSet& folders = editor_.places().folders;
    std::vector<ItemId> found = at(index_path(table_folder_ / path, folders));
    if (!found.empty()) return found;
    std::set<ItemId> all;
    for (const fs::path folder : folders) {
      for (const fs::path& start : {folder, folder.parent_path()})
        std::ranges::copy(at(absolute_path(start / path)), std::inserter(all, all.end()));
    }
    const auto [first, end] = by_name_.equal_range(composed(path));
    // Two are enough to tell that it is ambiguous.
    for (auto named = first; named != end && (all.empty() || named != first) && all.size() < 2; ++named)
      all.insert(named->second);
    return {all.begin(), all.end()};
  }

 private:
  std::vector<ItemId> at(const std::string& path) const {
    std::vector<ItemId> files;
    const std::string decomposed = normalised(path, G_NORMALIZE_NFD);
    for (const std::string& spelling : {path, composed(path), decomposed}) {
      if (files.empty()) files = items_at(editor_.files(), spelling);
    }
    return files;
  }

  const LabelEditor& editor_;
  fs::path table_folder_;
  std::unordered_multimap<std::string, ItemId> by_name_;
};

}  // namespace

LabelTable::LabelTable(const std::string& file) : file_(file) {
  const std::string text = decoded_text(read_file(file, kMostTableBytes), file);
  if (g_utf8_validate(text.data(), std::ssize(text), nullptr) == 0)
    throw Error(fmt::format("{} is not in UTF-8", file), "save it as CSV UTF-8");
  std::optional<Headings> headings = find_headings(text, kPathHeadings);
  if (!headings) {
    headings = find_headings(text, std::array{kIdHeading});
    if (headings) headings->path_column.reset();
  }
  if (!headings)
    throw Error(fmt::format("{} has no row of headings with 'path' or 'id' among them", file),
                "start it with a row such as: path,id,product");
  const std::vector<CsvRow> rows = parse_csv(text, headings->separator);
  const std::vector<std::string>& keys = rows[headings->row].cells;
  const std::optional<size_t> id_column = column_named(rows[headings->row], kIdHeading);
  std::unordered_map<std::string, size_t> lines_of_ids;
  for (const CsvRow& row : std::span(rows).subspan(headings->row + 1)) {
    Row parsed{row.line, "", "", {}};
    try {
      if (row.is_unclosed) throw Error("a quote is never closed");
      for (size_t column = 0; column < std::max(keys.size(), row.cells.size()); ++column) {
        const std::string cell = column < row.cells.size() ? row.cells[column] : "";
        if (column >= keys.size() && !cell.empty())
          throw Error("it has more cells than there are headings",
                      "put quotes around a cell that holds the separator");
        if (column == headings->path_column || column == id_column) {
          (column == id_column ? parsed.id : parsed.path) = cell;
        } else if (column < keys.size() && !keys[column].empty()) {
          check_label(keys[column], cell);
          if (!parsed.labels.emplace(keys[column], cell).second)
            throw Error("two columns have the heading " + keys[column]);
        }
      }
      if ((headings->path_column ? parsed.path : parsed.id).empty()) continue;
      if (!parsed.id.empty()) check_id(parsed.id);
      if (!parsed.id.empty() && !lines_of_ids.emplace(parsed.id, row.line).second) {
        throw Error(fmt::format("line {} has the id {} too", lines_of_ids[parsed.id], parsed.id),
                    "an id names one photo, so give the column another heading, such as product");
      }
    } catch (const Error& error) {
      throw Error(worded("{}, line {}: {}", file, row.line, error.cause()), error.remedy());
    }
    rows_.push_back(std::move(parsed));
  }
}

size_t LabelTable::apply(LabelEditor& editor, const Monitor& monitor) const {
  const FileFinder finder(editor, file_);
  std::map<ItemId, size_t> lines;
  std::map<ItemId, std::string> without_id;  // the files that lose theirs to another
  for (const Row& row : rows_) {
    const std::optional<ItemId> holder = editor.file_with_id(row.id);
    const std::vector<ItemId> files = !row.path.empty() ? finder.find(row.path)
                                      : holder          ? std::vector{*holder}
                                                        : std::vector<ItemId>();
    if (files.size() != 1) {
      monitor.skipped(
          row.path.empty() ? row.id : row.path,
          fmt::format("line {} of {} names {}", row.line, file_,
                      files.empty() ? "no indexed file" : "several indexed files; give more of its path"));
    } else if (const auto [earlier, is_new] = lines.emplace(files[0], row.line); !is_new) {
      monitor.skipped(row.path, fmt::format("line {} of {} names the file of line {} again", row.line, file_,
                                            earlier->second));
    } else {
      if (holder && *holder != files[0]) without_id[*holder] = row.id;
      if (!row.id.empty()) without_id.erase(files[0]);
      editor.set_labels(files[0], row.labels);
      if (!row.id.empty()) editor.set_id(files[0], row.id);
    }
  }
  for (const auto& [file, id] : without_id) {
    monitor.notice(fmt::format("{} gave the id {} to another file, so {} stays in the index without one",
                               file_, id, editor.path_of(file)));
  }
  if (lines.empty() && !rows_.empty())
    throw Error(fmt::format("no row of {} names an indexed file", file_),
                "name the folder of the photos too, and give paths from there or from its own folder");
  return lines.size();
}

}  // namespace bow
