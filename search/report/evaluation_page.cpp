#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "bow/base/parallel.h"
#include "bow/base/text.h"
#include "bow/search/classify.h"
#include "bow/search/html.h"
#include "bow/search/index_state.h"
#include "bow/search/report/curves.h"
#include "bow/search/report/page.h"
#include "bow/search/report/tables.h"

namespace bow {
namespace {

constexpr size_t kExamples = 4;
constexpr size_t kResultsShown = 6;
constexpr size_t kClassCurves = 6;
constexpr int kExampleSide = 240;

constexpr std::string_view kReportStyle = R"(
p{margin:4px 0 12px;color:var(--soft);max-width:90ch}
.tiles,.charts,.example{display:grid;gap:10px;margin-bottom:10px}
.tiles{grid-template-columns:repeat(auto-fit,minmax(120px,1fr))}.tiles b{display:block;font-size:26px}
.charts{grid-template-columns:repeat(auto-fit,minmax(min(420px,100%),1fr))}
.example{grid-template-columns:repeat(auto-fill,minmax(150px,1fr));break-inside:avoid}.miss{border-color:#d55e00}
.chart h3{margin:4px 8px}.chart text{fill:var(--soft);font-size:12px;text-anchor:middle}.rule{stroke:var(--line)}
.chart polyline{fill:none;stroke-width:2;stroke-linejoin:round}.chart span{display:inline-block;margin:0 8px}
.chart i{display:inline-block;width:16px;height:3px;margin:0 5px 3px 0}
.table{max-height:640px;overflow:auto;margin-bottom:14px;background:var(--card);border:1px solid var(--line);border-radius:8px}
table{width:100%;border-collapse:collapse;font-size:14px;font-variant-numeric:tabular-nums}
th,td{padding:4px 10px;text-align:right;border-bottom:1px solid var(--line)}[colspan]{text-align:center}
thead{position:sticky;top:0;background:var(--card)}thead tr:first-child th:first-child,tbody th{text-align:left}
tbody th{font-weight:400}.confusion{width:fit-content;max-width:100%;max-height:none}.confusion td{text-align:center}
.confusion thead th{vertical-align:bottom;text-align:center}
.confusion span{writing-mode:vertical-rl;rotate:180deg;max-height:140px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis}
@media print{.table{max-height:none}h2,h2+p{break-after:avoid}*{print-color-adjust:exact}}
)";

std::string section(std::string_view title, std::string_view note, std::string_view body) {
  return fmt::format("<h2>{}</h2><p>{}</p>{}\n", title, note, body);
}

std::string tile(std::string_view name, double value, int decimals = 1) {
  return fmt::format("<figure><b>{:.{}f}</b>{}</figure>", value, decimals, name);
}

std::string summary(const Index& index, const Evaluation& evaluation, const SearchOptions& options,
                    size_t classes) {
  const Figures& figures = evaluation.figures;
  return fmt::format(
      "<p><b>{}</b>{}. Queries: {}, classes: {}, indexed photos: {}, vocabulary: {}. A photo is relevant "
      "if its "
      "folder has the name of the query's. One past the first {} results counts as never found. An indexed "
      "query "
      "is left out of its own ranking for mAP, top-1 and the curves, and counts for the rest.</p>"
      R"(<div class="tiles">{}</div>)",
      html_escaped(typed(options)),
      options.under.empty() ? ""
                            : ", under " + html_escaped(fmt::format("{}", fmt::join(options.under, " and "))),
      figures.queries, classes, snapshot_of(index).size(), vocabulary_description(index.info()), options.top,
      tile("mAP, %", figures.map) + tile("Top-1, %", figures.top1) + tile("NS, of 4", figures.ns, 2) +
          tile("Precision at 5, %", figures.precision[1]) + tile("Precision at 20, %", figures.precision[3]) +
          tile("Recall at 20, %", figures.recall[3]));
}

std::string charts(const Evaluation& evaluation, const ByClass& by_class, const Trials& trials,
                   std::span<const std::string> classes) {
  std::multimap<double, const ByClass::value_type*, std::greater<>> best_first;
  for (const auto& entry : by_class) best_first.emplace(mean_figures(entry.second).map, &entry);
  std::vector<NamedCurve> of_classes = {{"all queries", precision_by_recall(evaluation.outcomes, classes)}};
  const size_t count = std::min(kClassCurves, by_class.size());
  for (size_t i = 0; i < count; ++i) {
    const auto place = static_cast<ptrdiff_t>(i * (by_class.size() - 1) / std::max<size_t>(count - 1, 1));
    const auto& [name, outcomes] = *std::next(best_first.begin(), place)->second;
    of_classes.push_back({name, precision_by_recall(outcomes, classes)});
  }
  std::vector<NamedCurve> of_searches;
  for (const Trial& trial : trials.searches)
    of_searches.push_back({trial.name, precision_by_recall(trial.outcomes, classes)});
  return fmt::format(
      R"(<div class="charts">{}{}</div>)",
      curves_figure(fmt::format("{} of the {} classes, from the best to the worst", count, by_class.size()),
                    of_classes),
      curves_figure(fmt::format("Features, on {} of the queries", trials.queries), of_searches));
}

std::string photo_figure(const std::string& path, std::string_view kind, std::string_view caption) {
  return fmt::format(
      R"(<figure class="{}">{}<figcaption><b>{}</b><small>{}/{}</small></figcaption></figure>)", kind,
      html_thumbnail(path, kExampleSide), caption, html_escaped(class_of(path)),
      html_escaped(fs::path(path).filename().string()));
}

std::string example(const Index& index, const Outcome& outcome) {
  std::string row = photo_figure(outcome.query, "", fmt::format("Query, AP {:.1f}", outcome.figures.map));
  size_t rank = 0;
  for (const ItemId photo : outcome.ranking) {
    if (photo == outcome.self) continue;
    if (++rank > kResultsShown) break;
    const std::string path = snapshot_of(index).path(photo);
    const bool relevant = class_of(path) == outcome.label;
    row += photo_figure(path, relevant ? "match" : "miss",
                        fmt::format("{}. {}", rank, relevant ? "Relevant" : "Other class"));
  }
  return fmt::format(R"(<div class="example">{}</div>)", row);
}

/// The queries that come first by `order` of their average precision, one of each class at most.
template <class Order>
std::string examples(const Index& index, const ByClass& by_class, const Order& order) {
  const auto precision = [](const Outcome& outcome) { return outcome.figures.map; };
  std::multimap<double, const Outcome*, Order> firsts;
  for (const auto& entry : by_class) {
    const Outcome& first = *std::ranges::min_element(entry.second, order, precision);
    // With nothing to find, a query is neither good nor bad.
    if (first.relevant > (first.self ? 1 : 0)) firsts.emplace(precision(first), &first);
  }
  std::string html;
  size_t shown = 0;
  for (auto at = firsts.begin(); at != firsts.end() && shown++ < kExamples; ++at)
    html += example(index, *at->second);
  return html;
}

std::string timings(const Evaluation& evaluation, const Trials& trials) {
  const std::vector<double>& searches = trials.searches[0].seconds;
  return fmt::format(
      R"(<div class="tiles">{}</div>)",
      tile("s for all queries, on " + counted(thread_count(), "thread"), evaluation.seconds) +
          tile("queries a second", static_cast<double>(evaluation.figures.queries) / evaluation.seconds) +
          tile("ms to read and describe a query", 1e3 * trials.seconds_to_read) +
          tile("ms to search, median", searches.empty() ? 0 : 1e3 * searches[(searches.size() - 1) / 2], 2));
}

}  // namespace

std::string evaluation_page(const Index& index, const Evaluation& evaluation, const SearchOptions& options,
                            const Monitor& monitor) {
  std::vector<std::string> classes(snapshot_of(index).id_count());
  for (const auto& [path, photo] : index.photos()) classes[photo] = class_of(path);
  ByClass by_class;
  for (const Outcome& outcome : evaluation.outcomes) by_class[outcome.label].push_back(outcome);
  const Trials trials = run_trials(index, evaluation, options, classes, monitor);

  std::string body = summary(index, evaluation, options, by_class.size());
  body += section("Precision and recall",
                  "Interpolated precision, averaged over the queries. It counts as zero at a recall that a "
                  "query's results do "
                  "not reach; a larger --top follows the curves further.",
                  charts(evaluation, by_class, trials, classes));
  body += section("Figures by class", "The hardest class comes first.", classes_table(by_class));
  body +=
      section("Confusion matrix", "A column is the class of the first result other than the query itself.",
              confusion_table(by_class, classes));
  body += section("Features and measures",
                  fmt::format("Each row searches for the same {} of the queries, drawn at random. Times "
                              "leave out reading the query, "
                              "and verification of the alternatives that it cannot reorder. A dash marks a "
                              "measure that makes no sense for a feature.",
                              trials.queries),
                  searches_table(trials) + measures_table(trials));
  body += section("Timings", "The last two are for one query at a time.", timings(evaluation, trials));
  body += section("Best queries", "By average precision (AP), one of each class at most.",
                  examples(index, by_class, std::greater()));
  body += section("Worst queries", "By average precision (AP), one of each class at most.",
                  examples(index, by_class, std::less()));
  return html_page("Retrieval evaluation", body, kReportStyle);
}

}  // namespace bow
