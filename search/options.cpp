#include "bow/search/options.h"

#include <fmt/format.h>

#include "bow/base/error.h"
#include "bow/base/option.h"
#include "bow/base/support/wording.h"

namespace bow {
namespace {

Rect parse_region(std::string_view text) {
  const std::vector<std::string> parts = split(text, ',');
  if (parts.size() != 4)
    throw UsageError(worded("--region takes X,Y,WIDTH,HEIGHT in pixels, not '{}'", text));
  const auto pixels = [&](size_t i, double least) {
    return static_cast<int>(
        parse_number(worded("a {} of --region", i < 2 ? "corner" : "side"), parts[i], least, 1e9));
  };
  return {pixels(0, -1e9), pixels(1, -1e9), pixels(2, 1), pixels(3, 1)};
}

/// Takes seconds, or a time as results show it, such as 12:04 or 1:12:04.
double parse_time(const Message& option, std::string_view text) {
  constexpr double kMostSeconds = kMostVideoHours * 3600;
  const std::vector<std::string> parts = split(text, ':');
  if (parts.size() < 2 || parts.size() > 3) return parse_number(option, text, 0, kMostSeconds);
  double seconds = parse_number(option, parts[0], 0, kMostSeconds);
  for (const std::string& part : std::span(parts).subspan(1))
    seconds = 60 * seconds + parse_number(worded("a later part of {}", option), part, 0, 60);
  return parse_number(option, fmt::to_string(seconds), 0, kMostSeconds);
}

std::vector<WeightedFeature> parse_features(std::string_view text) {
  std::vector<WeightedFeature> features;
  for (const std::string& item : split(text, ',')) {
    const size_t colon = item.find(':');
    const std::string name = item.substr(0, colon);
    const Feature feature = parse_feature(name);
    for (const WeightedFeature& earlier : features) {
      if (earlier.feature == feature) throw UsageError(worded("--features names {} twice", name));
    }
    features.push_back({feature, colon == std::string::npos ? 1
                                                            : parse_number(worded("a weight in --features"),
                                                                           item.substr(colon + 1), 0, 1e6)});
  }
  std::erase_if(features, [](const WeightedFeature& feature) { return feature.weight == 0; });
  if (features.empty()) throw UsageError(worded("--features needs a weight above zero"));
  return features;
}

}  // namespace

Feature parse_feature(std::string_view name) {
  return static_cast<Feature>(
      parse_choice(option_name("features"), name == "color" ? "colour" : name, kFeatureNames));
}

Option order_option(double& p) {
  return number_option("p", p, 1e-3, 1e3, "Exponent of the minkowski measure");
}

Options position_options(Position& position, const std::string& prefix, const std::string& what) {
  return {count_option(prefix + "page", position.page, 1, kMostPages,
                       "This page of " + what + " alone, if it is a document"),
          {prefix + "time", "X",
           "The frame of " + what + " at this time alone, in seconds or as 12:04, if it is a video",
           [&position, name = option_name(prefix + "time")](std::string_view text) {
             position.time = parse_time(name, text);
           }}};
}

Options options_of(SearchOptions& options) {
  const Options position = position_options(options.position, "", "the query");
  return {
      count_option("top", options.top, 1, UINT32_MAX, "Results for each query"),
      {"region", "X,Y,W,H", "Search for this part of the query alone, in pixels",
       [&](std::string_view text) { options.region = parse_region(text); }},
      position[0],
      position[1],
      flag_option("merge-pages", options.merge_pages, "Give one answer for all the pages of a document"),
      flag_option("mirror", options.mirror, "Find mirror images even beside a clear match"),
      flag_option("negative", options.negative, "Find negatives even beside a clear match"),
      {"metric", "NAME", "Measure: " + join(kMetricNames) + " (default for words: asmk)",
       [&](std::string_view text) {
         options.metric = static_cast<Metric>(parse_choice(option_name("metric"), text, kMetricNames));
       }},
      order_option(options.p),
      {"features", "F[:WEIGHT],...", "Find look-alikes by these features: " + join(kFeatureNames),
       [&](std::string_view text) { options.features = parse_features(text); }},
      flag_option("no-verify", options.no_verify, "Skip geometric verification; nothing is then a match"),
      flag_option("no-colour", options.no_colour, "Let colour have no say in the default search"),
      flag_option("no-embedding", options.no_embedding, "Search as if the index had no learned embedding"),
      flag_option("no-expand", options.no_expand, "Do not search on from the best results"),
      list_option("under", "FOLDER", options.under,
                  "Rank only the photos in this folder; it may be given several times"),
      {"where", "KEY=VALUE", "Rank only the photos with this label; it may be given several times",
       [&](std::string_view text) { options.where.insert(parse_label(option_name("where"), text)); }, true},
  };
}

}  // namespace bow
