#include "bow/search/report/trials.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "bow/base/support/random.h"
#include "bow/base/support/stopwatch.h"
#include "bow/search/index_state.h"
#include "bow/search/lookalike/histograms.h"

namespace bow {
namespace {

struct Sampled {
  Outcome outcome;
  std::optional<Query> query;  ///< empty if the photo cannot be used
};

/// Each sampled query is searched in about fifty trials, so a larger index gets a smaller sample.
std::vector<Sampled> read_sample(const Index& index, const Evaluation& evaluation, SearchOptions options) {
  size_t count = std::clamp<size_t>(2'000'000 / (snapshot_of(index).size() + 1), 20, 200);
  if (evaluation.outcomes.size() <= 2 * count)
    count = evaluation.outcomes.size();  // use them all, so that the page's figures agree
  // A photo without words can still be a query by colour, texture or shape.
  options.features = {{Feature::kColour}, {Feature::kEmbedding}};
  Random random(1);
  std::vector<Sampled> sample;
  for (const uint32_t i : draw(count, evaluation.outcomes.size(), random)) {
    sample.push_back({evaluation.outcomes[i], {}});
    sample.back().outcome.ranking.clear();
    try {
      sample.back().query = index.query(sample.back().outcome.query, options);
    } catch (const QueryError&) {
      // The evaluation has already reported this query. Here too it counts as finding nothing.
      sample.back().query.reset();
    }
  }
  return sample;
}

void run(Trial& trial, const Index& index, std::span<const Sampled> sample,
         std::span<const std::string> classes) {
  for (const Sampled& sampled : sample) {
    Outcome& outcome = trial.outcomes.emplace_back(sampled.outcome);
    if (sampled.query && can_answer(prepared(*sampled.query), trial.options)) {
      const Stopwatch stopwatch;
      const Answer answer = index.search(*sampled.query, trial.options);
      trial.seconds.push_back(stopwatch.seconds());
      outcome.ranking = files_of(index, answer);
    }
    outcome.figures = figures_of(outcome, classes);
  }
  std::ranges::sort(trial.seconds);
}

Trials plan(const SearchOptions& evaluated, bool has_embedding) {
  Trials trials;
  const auto add = [&](std::vector<Trial>& list, std::vector<WeightedFeature> features,
                       std::optional<Metric> metric) {
    SearchOptions options{.top = evaluated.top,
                          .region = evaluated.region,
                          .mirror = evaluated.mirror,
                          .negative = evaluated.negative,
                          .metric = metric,
                          .features = std::move(features),
                          .under = evaluated.under,
                          .where = evaluated.where};
    const std::string name = typed(options);
    // Verification never reorders look-alikes.
    options.no_verify = !options.features.empty();
    if (&list == &trials.measures || name != list[0].name) list.push_back({name, options, {}, {}});
  };
  trials.searches.push_back({typed(evaluated), evaluated, {}, {}});
  add(trials.searches, {}, {});
  for (size_t f = 0; f < kFeatureNames.size(); ++f) {
    const auto feature = static_cast<Feature>(f);
    if (feature == Feature::kEmbedding && !has_embedding) continue;
    trials.features.push_back(feature);
    add(trials.searches, {{feature}}, {});
    for (size_t m = 0; m < kMetricNames.size(); ++m) {
      if (suits(static_cast<Metric>(m), feature)) add(trials.measures, {{feature}}, static_cast<Metric>(m));
    }
  }
  add(trials.searches, {{Feature::kColour}, {Feature::kTexture}, {Feature::kShape}, {Feature::kWords}}, {});
  return trials;
}

}  // namespace

std::string typed(const SearchOptions& options) {
  std::vector<std::string> features;
  for (const WeightedFeature& named : options.features) {
    const std::string_view name = name_of(named.feature);
    features.push_back(named.weight == 1 ? std::string(name) : fmt::format("{}:{}", name, named.weight));
  }
  std::vector<std::string> parts;
  if (!features.empty()) parts.push_back(fmt::format("--features {}", fmt::join(features, ",")));
  if (options.metric) parts.push_back(fmt::format("--metric {}", name_of(*options.metric)));
  if (options.metric == Metric::kMinkowski) parts.push_back(fmt::format("--p {}", options.p));
  if (const auto& r = options.region)
    parts.push_back(fmt::format("--region {},{},{},{}", r->x, r->y, r->width, r->height));
  if (options.mirror) parts.emplace_back("--mirror");
  if (options.negative) parts.emplace_back("--negative");
  if (options.no_verify) parts.emplace_back("--no-verify");
  if (options.no_colour) parts.emplace_back("--no-colour");
  if (options.no_embedding) parts.emplace_back("--no-embedding");
  if (options.no_expand) parts.emplace_back("--no-expand");
  return parts.empty() ? "default search" : fmt::format("{}", fmt::join(parts, " "));
}

Trials run_trials(const Index& index, const Evaluation& evaluation, const SearchOptions& options,
                  std::span<const std::string> classes, const Monitor& monitor) {
  Trials trials = plan(options, !embedding_model_of(index).empty() && !options.no_embedding);
  const Stopwatch reading;
  const std::vector<Sampled> sample = read_sample(index, evaluation, options);
  trials.queries = sample.size();
  trials.seconds_to_read = reading.seconds() / static_cast<double>(sample.size());
  // One search runs at a time, so that each is timed as a user would wait for it.
  size_t done = 0;
  for (std::vector<Trial>* list : {&trials.searches, &trials.measures}) {
    for (Trial& trial : *list) {
      monitor.throw_if_cancelled();
      run(trial, index, sample, classes);
      monitor.progress("Comparing", ++done, trials.searches.size() + trials.measures.size());
    }
  }
  return trials;
}

}  // namespace bow
