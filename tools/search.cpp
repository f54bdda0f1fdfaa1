#include <fmt/format.h>

#include <algorithm>

#include "bow/base/io/paths.h"
#include "bow/base/text.h"
#include "bow/search/export.h"
#include "bow/search/html.h"
#include "bow/search/json.h"
#include "bow/tools/command.h"

namespace bow {
namespace {

constexpr size_t kMostQueriesOnAPage = 250;  // each brings a thumbnail for every result

std::string headline(const Answer& answer, const SearchOptions& options) {
  const auto matches = std::count_if(answer.results.begin(), answer.results.end(),
                                     [](const Result& result) { return result.verdict.match; });
  if (answer.results.empty())
    return options.where.empty() ? "no match; the index is empty" : "no match; no photo has those labels";
  if (!options.features.empty()) return "the photos that look most alike";
  if (!answer.verified) return "the nearest photos, not verified";
  if (matches == 0) {
    return "no match. These are only the nearest photos:";
  }
  const bool full = static_cast<size_t>(matches) == options.top;
  return fmt::format("{} {}{}", matches, matches == 1 ? "match" : "matches",
                     full ? "; a larger --top may show more" : "");
}

std::string table(const Answer& answer, const SearchOptions& options) {
  const std::string here = fs::current_path().string();
  std::error_code error;
  const bool distances = !answer.results.empty() && answer.results[0].distance;
  std::string text =
      fmt::format("{}: {}\n{:>4}  {:>9}  {:<8}  {:>7}  photo\n",
                  printable(with_place(answer.query, name_of(answer.position))), headline(answer, options),
                  "#", distances ? "distance" : "score", "match", "inliers");
  size_t rank = 0;
  for (const Result& result : answer.results) {
    const Verdict& verdict = result.verdict;
    const std::string_view match = !verdict.match                          ? "-"
                                   : verdict.transform == QueryTransform() ? "yes"
                                                                           : name_of(verdict.transform);
    text += fmt::format(
        "{:>4}  {:>9.4f}  {:<8}  {:>7}  {}\n", ++rank, result.distance.value_or(result.score), match,
        verdict.match ? std::to_string(verdict.inliers) : "-",
        printable(with_place(name_under(result.path, here), place_of(result))) +
            (result.id.empty() ? "" : fmt::format("  (id {})", result.id)) +
            (result.outlines.empty() ? "" : fmt::format("  ({} times)", result.outlines.size())) +
            (result.query_position == Position()
                 ? ""
                 : fmt::format("  (query {})", name_of(result.query_position))) +
            (verdict.via ? fmt::format("  (via {})", printable(name_under(result.via, here))) : "") +
            (result.displaced || !fs::exists(result.path, error) ? "  (moved, deleted or unplugged)" : ""));
  }
  return text;
}

}  // namespace
}  // namespace bow

int main(int argc, char** argv) {
  using namespace bow;
  Command command(
      "bow-search",
      "Find the indexed photos, pages and stretches of video that show the same object, place or picture.",
      "  bow-search query.jpg\n"
      "  bow-search print.jpg --html results.html\n"
      "  bow-search shelf.jpg --region 120,80,400,300 --json\n"
      "  bow-search book.pdf --page 12\n"
      "  bow-search query.jpg --metric cosine\n"
      "  bow-search sunset.jpg --features colour:2,texture");
  std::vector<std::string> queries;
  SearchOptions options;
  OutputFormat format = OutputFormat::kText;
  std::string html;
  command.list("QUERY", queries, "Photos, documents or videos, or folders of them", true);
  command.add(options_of(options));
  command.format_flags(format, "Print one line of JSON for each query",
                       "Print a line of CSV for each result");
  command.text("html", "FILE", html, "Also write a page of thumbnails and outlines");
  return command.run(argc, argv, [&] {
    check_output_file(html);
    const Index index(command.models());
    std::vector<Answer> answers;
    size_t count = 0;
    const auto show = [&](Answer answer) {
      if (format == OutputFormat::kCsv && count == 0) command.console.print(kAnswerHeadings);
      command.console.print(format == OutputFormat::kCsv ? to_csv(answer)
                            : format == OutputFormat::kJson
                                ? to_json(answer) + '\n'
                                : (count > 0 ? "\n" : "") + table(answer, options));
      ++count;
      if (!html.empty() && count <= kMostQueriesOnAPage) answers.push_back(std::move(answer));
    };
    const size_t failed = index.search_all(queries, options, show, command.console.monitor());
    if (!html.empty()) write_output_file(html, results_page(answers, options, index.info().folders));
    if (!html.empty() && count > answers.size()) {
      command.console.say(fmt::format("note: {} shows the first {} queries", html, answers.size()));
    }
    if (count > 1)
      command.console.say(
          fmt::format("Searched for {} photos in {:.1f} s.", count, command.console.seconds()));
    return failed == 0;
  });
}
