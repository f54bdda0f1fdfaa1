#pragma once

#include <map>
#include <optional>

#include "bow/base/api.h"
#include "bow/base/option.h"
#include "bow/extract/image.h"
#include "bow/extract/media.h"
#include "bow/search/metric.h"

namespace bow {

enum class Feature { kWords, kColour, kTexture, kShape, kEmbedding };
constexpr std::array<std::string_view, 5> kFeatureNames = {"words", "colour", "texture", "shape",
                                                           "embedding"};

constexpr std::string_view name_of(Feature feature) { return kFeatureNames[static_cast<size_t>(feature)]; }

struct WeightedFeature {
  Feature feature;
  double weight = 1;
};

struct SearchOptions {
  /// Whether this is the default search, rather than one by given features or a given measure.
  bool is_instance_search() const {
    return features.empty() && metric.value_or(Metric::kAsmk) == Metric::kAsmk;
  }

  size_t top = 10;
  std::optional<Rect> region = {};  ///< of the query, in pixels of the full-size photo
  bool mirror = false;              ///< look for the mirror image even if the query itself has a clear match
  bool negative = false;            ///< the same for the negative
  std::optional<Metric> metric = {};
  double p = kDefaultOrder;                    ///< of the Minkowski distance
  std::vector<WeightedFeature> features = {};  ///< none finds the same object or place; some, look-alikes
  bool no_verify = false;
  bool no_colour = false;
  bool no_expand = false;
  std::vector<std::string> under = {};  ///< folders, in one of which each result must lie
  Position position = {};    ///< one page or frame of the query; by default a document or a video means all
  bool merge_pages = false;  ///< whether Index::search_all gives a document one answer, as Index::search does
  bool no_embedding = false;
  /// Labels that each result must have. Of those with the same key, one is enough.
  std::multimap<std::string, std::string> where = {};
};

Feature parse_feature(std::string_view name);

/// --p, of the Minkowski distance.
Option order_option(double& p);

/// --page and --time, with `prefix` before each name. `what` is the file that they lie in.
BOW_API Options position_options(Position& position, const std::string& prefix, const std::string& what);

BOW_API Options options_of(SearchOptions& options);

}  // namespace bow
