#include "bow/search/report/tables.h"

#include <fmt/format.h>

#include <algorithm>

#include "bow/base/text.h"

namespace bow {
namespace {

/// A confusion table of more classes would not fit on the page.
constexpr size_t kMostConfusedClasses = 24;

constexpr std::string_view kFigureHeads = "<th>mAP<th>Top-1<th>NS<th>P@5<th>P@20<th>R@20";

std::string shaded(double percent, std::string_view text) {
  return fmt::format(R"html(<td style="background:rgb(0 114 178/{:.0f}%)">{})html", percent * 0.45, text);
}

std::string figure_cells(const Figures& figures) {
  return shaded(figures.map, fmt::format("{:.1f}", figures.map)) +
         fmt::format("<td>{:.1f}<td>{:.2f}<td>{:.1f}<td>{:.1f}<td>{:.1f}", figures.top1, figures.ns,
                     figures.precision[1], figures.precision[3], figures.recall[3]);
}

std::string row_head(std::string_view text) {
  return fmt::format(R"(<tr><th scope="row">{})", html_escaped(text));
}

std::string table(std::string_view heads, std::string_view rows, std::string_view kind = "") {
  return fmt::format(R"(<div class="table {}"><table><thead>{}<tbody>{}</table></div>)", kind, heads, rows);
}

/// The given percentile of the search times.
std::string milliseconds(const Trial& trial, size_t percent) {
  return trial.seconds.empty()
             ? "–"
             : fmt::format("{:.2f}", 1e3 * trial.seconds[(trial.seconds.size() - 1) * percent / 100]);
}

}  // namespace

std::string classes_table(const ByClass& by_class) {
  std::multimap<double, std::string> rows;
  for (const auto& [name, outcomes] : by_class) {
    const Figures figures = mean_figures(outcomes);
    rows.emplace(figures.map, fmt::format("{}<td>{}<td>{}{}", row_head(name), figures.queries,
                                          outcomes[0].relevant, figure_cells(figures)));
  }
  std::string body;
  for (const auto& row : rows) body += row.second;
  return table(fmt::format("<tr><th>Class<th>Queries<th>Photos{}", kFigureHeads), body);
}

std::string confusion_table(const ByClass& by_class, std::span<const std::string> classes) {
  std::multimap<double, std::string> by_top1;
  for (const auto& [name, outcomes] : by_class) by_top1.emplace(mean_figures(outcomes).top1, name);
  std::vector<std::string> shown;
  for (auto at = by_top1.begin(); at != by_top1.end() && shown.size() < kMostConfusedClasses; ++at)
    shown.push_back(at->second);
  std::ranges::sort(shown);

  std::string heads = "<tr><th>Query's class";
  std::string rows;
  for (const std::string& name : shown) {
    heads += fmt::format("<th><span>{}</span>", html_escaped(name));
    const std::vector<Outcome>& outcomes = by_class.at(name);
    std::vector<size_t> counts(shown.size() + 2);
    for (const Outcome& outcome : outcomes) {
      const auto first =
          std::ranges::find_if(outcome.ranking, [&](ItemId photo) { return photo != outcome.self; });
      ++(first == outcome.ranking.end() ? counts.back()
                                        : counts[std::ranges::find(shown, classes[*first]) - shown.begin()]);
    }
    rows += row_head(name);
    for (const size_t count : counts)
      rows += count == 0 ? "<td>·"
                         : shaded(100 * static_cast<double>(count) / static_cast<double>(outcomes.size()),
                                  std::to_string(count));
  }
  const std::string note = shown.size() == by_class.size()
                               ? ""
                               : fmt::format("<p>These are the {} most confused of {} classes.</p>",
                                             shown.size(), by_class.size());
  return note +
         table(heads + "<th><span><i>another</i></span><th><span><i>no result</i></span>", rows, "confusion");
}

std::string searches_table(const Trials& trials) {
  std::string rows;
  for (const Trial& trial : trials.searches) {
    rows += fmt::format("{}{}<td>{}<td>{}", row_head(trial.name), figure_cells(mean_figures(trial.outcomes)),
                        milliseconds(trial, 50), milliseconds(trial, 95));
  }
  return table(fmt::format("<tr><th>Search{}<th>Median ms<th>95th percentile ms", kFigureHeads), rows);
}

std::string measures_table(const Trials& trials) {
  std::string heads = R"(<tr><th rowspan="2">Measure)";
  std::string subheads = "<tr>";
  for (const Feature feature : trials.features) {
    heads += fmt::format(R"(<th colspan="3">{})", name_of(feature));
    subheads += "<th>mAP<th>P@20<th>ms";
  }
  std::string rows;
  for (size_t m = 0; m < kMetricNames.size(); ++m) {
    rows += row_head(kMetricNames[m]);
    for (const Feature feature : trials.features) {
      const auto trial = std::ranges::find_if(trials.measures, [&](const Trial& tried) {
        return tried.options.metric == static_cast<Metric>(m) && tried.options.features[0].feature == feature;
      });
      if (trial == trials.measures.end()) {
        rows += R"(<td colspan="3">–)";
        continue;
      }
      const Figures figures = mean_figures(trial->outcomes);
      rows += fmt::format("{}<td>{:.1f}<td>{}", shaded(figures.map, fmt::format("{:.1f}", figures.map)),
                          figures.precision[3], milliseconds(*trial, 50));
    }
  }
  return table(heads + subheads, rows);
}

}  // namespace bow
