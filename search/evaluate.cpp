#include "bow/search/evaluate.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "bow/base/support/stopwatch.h"
#include "bow/base/support/wording.h"
#include "bow/extract/media/folder_listing.h"
#include "bow/invindex/info.h"
#include "bow/search/classify.h"
#include "bow/search/export.h"
#include "bow/search/index_state.h"
#include "bow/search/report/search_queries.h"

namespace bow {
namespace {

/// Reports anything that could make the figures misleading.
void report_caveats(const Index& index, const Evaluation& evaluation, const Monitor& monitor) {
  for (const std::string& advice : index.info(monitor.interface).advice) monitor.notice(advice);
  const auto is_alone = [](const Outcome& outcome) { return outcome.relevant == (outcome.self ? 1 : 0); };
  if (const auto alone = std::ranges::find_if(evaluation.outcomes, is_alone);
      alone != evaluation.outcomes.end()) {
    monitor.notice(
        fmt::format("{} of the queries, such as {}, have no other indexed photo in a folder of their name, "
                    "and count as zero",
                    std::ranges::count_if(evaluation.outcomes, is_alone), alone->query));
  }
}

}  // namespace

Figures figures_of(const Outcome& outcome, std::span<const std::string> classes) {
  Figures figures{1};
  const auto relevant = static_cast<double>(outcome.relevant);
  double rank = 0;
  double found = 0;
  for (size_t i = 0; i < outcome.ranking.size(); ++i) {
    const ItemId photo = outcome.ranking[i];
    rank += photo == outcome.self ? 0 : 1;
    if (classes[photo] != outcome.label) continue;
    figures.ns += i < 4 ? 1 : 0;
    for (size_t c = 0; c < kCutoffs.size(); ++c) {
      if (i >= kCutoffs[c]) continue;
      figures.precision[c] += 100 / static_cast<double>(kCutoffs[c]);
      figures.recall[c] += 100 / relevant;
    }
    if (photo == outcome.self) continue;
    figures.map += 100 * ++found / rank / (relevant - (outcome.self ? 1 : 0));
    figures.top1 += rank == 1 ? 100 : 0;
  }
  return figures;
}

Figures mean_figures(std::span<const Outcome> outcomes) {
  Figures mean{outcomes.size()};
  const auto count = static_cast<double>(outcomes.size());
  for (const Outcome& outcome : outcomes) {
    mean.map += outcome.figures.map / count;
    mean.top1 += outcome.figures.top1 / count;
    mean.ns += outcome.figures.ns / count;
    for (size_t c = 0; c < kCutoffs.size(); ++c) {
      mean.precision[c] += outcome.figures.precision[c] / count;
      mean.recall[c] += outcome.figures.recall[c] / count;
    }
  }
  return mean;
}

Evaluation evaluate(const Index& index, std::span<const std::string> queries, const SearchOptions& options,
                    const Monitor& monitor) {
  std::vector<std::string> classes(snapshot_of(index).id_count());
  std::map<std::string, size_t> class_sizes;
  std::vector<std::string> paths;
  for (const auto& [path, photo] : index.photos()) {
    classes[photo] = class_of(path);
    if (queries.empty()) paths.push_back(path);
  }
  if (!queries.empty()) paths = list_photos(queries, index.models().root().string(), monitor);
  if (paths.empty()) throw Error("the index is empty", worded("run bow-build-index on some photos"));

  std::vector<bool> is_ranked(classes.size());
  for (const ItemId photo : index.candidates(options)) {
    if (snapshot_of(index).items_of_file(photo).first != photo) continue;
    is_ranked[photo] = true;
    ++class_sizes[classes[photo]];
  }

  Evaluation evaluation;
  evaluation.top = options.top;
  for (const std::string& path : paths) {
    std::optional<ItemId> self = index.find(path);
    const std::string label = self ? classes[*self] : class_of(path);
    if (self && !is_ranked[*self]) self.reset();
    evaluation.outcomes.push_back({path, label, self, class_sizes[label], {}, {1}});
  }
  auto next = evaluation.outcomes.begin();
  const auto score = [&](const Answer& answer) {
    const auto end = evaluation.outcomes.end();
    // Advance past the queries that were skipped.
    next = std::find_if(next, end, [&](const Outcome& outcome) { return outcome.query == answer.query; });
    if (next == end)
      throw Error("the photos have changed since they were indexed", worded("run bow-build-index"));
    next->ranking = files_of(index, answer);
    next->figures = figures_of(*next, classes);
    ++next;
  };
  const Stopwatch stopwatch;
  evaluation.failed = search_queries(index, paths, queries, options, score, monitor);
  evaluation.seconds = stopwatch.seconds();
  evaluation.figures = mean_figures(evaluation.outcomes);
  report_caveats(index, evaluation, monitor);
  return evaluation;
}

Options options_of(EvaluationRequest& request) {
  constexpr size_t kTopWithTruth = 2000;
  Options options = options_of(request.search);
  options.push_back(text_option("truth", "FILE", request.truth,
                                fmt::format("Score by a JSON file of each query's easy, hard and junk "
                                            "images, in the first {} results by default",
                                            kTopWithTruth)));
  for (Option& option : options) {
    option.set = [&request, set = option.set, is_top = option.name == "top"](std::string_view text) {
      set(text);
      request.has_top |= is_top;
      if (!request.has_top && !request.truth.empty()) request.search.top = kTopWithTruth;
    };
  }
  return options;
}

void check_report_file(const std::string& file, const EvaluationRequest& request) {
  if (!file.empty() && !request.truth.empty())
    throw UsageError(worded("--html reports on classes, and --truth has none"), "leave one of them out");
  check_output_file(file);
}

}  // namespace bow
