#pragma once

#include "bow/search/evaluate.h"

namespace bow {

/// The mean interpolated precision, in percent, at recalls of 0, 5, ... 100%. A query is left out of its own
/// ranking, and precision is zero at a recall that it never reaches.
using Curve = std::array<double, 21>;

Curve precision_by_recall(std::span<const Outcome> outcomes, std::span<const std::string> classes);

struct NamedCurve {
  std::string name;
  Curve curve;
};

/// An SVG chart and its legend.
std::string curves_figure(std::string_view title, std::span<const NamedCurve> curves);

}  // namespace bow
