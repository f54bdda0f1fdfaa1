#include "bow/search/report/curves.h"

#include <fmt/format.h>

#include "bow/base/text.h"

namespace bow {
namespace {

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
constexpr std::array<std::string_view, 7> kColours = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                      "#e69f00", "#56b4e9", "#888"};

constexpr size_t kSteps = Curve().size() - 1;

double x_of(double percent) { return 52 + 4.5 * percent; }
double y_of(double percent) { return 290 - 2.8 * percent; }

std::string axes() {
  std::string svg =
      R"svg(<text x="277" y="328">Recall, %</text><text transform="translate(12 150) rotate(-90)">Precision, %</text>)svg";
  for (int percent = 0; percent <= 100; percent += 20) {
    svg += fmt::format(
        R"(<path class="rule" d="M{2} {1}H{3}M{0} {4}V{5}"/><text x="{0}" y="308">{6}</text><text x="34" y="{1}" dy="4">{6}</text>)",
        x_of(percent), y_of(percent), x_of(0), x_of(100), y_of(0), y_of(100), percent);
  }
  return svg;
}

}  // namespace

Curve precision_by_recall(std::span<const Outcome> outcomes, std::span<const std::string> classes) {
  Curve mean{};
  for (const Outcome& outcome : outcomes) {
    const size_t wanted = outcome.relevant - (outcome.self ? 1 : 0);
    Curve best{};
    size_t rank = 0;
    size_t found = 0;
    for (const ItemId photo : outcome.ranking) {
      if (photo == outcome.self) continue;
      ++rank;
      if (classes[photo] != outcome.label) continue;
      const double precision = 100 * static_cast<double>(++found) / static_cast<double>(rank);
      for (size_t step = 0; step <= kSteps && step * wanted <= found * kSteps; ++step)
        best[step] = std::max(best[step], precision);
    }
    for (size_t step = 0; step <= kSteps; ++step)
      mean[step] += best[step] / static_cast<double>(outcomes.size());
  }
  return mean;
}

std::string curves_figure(std::string_view title, std::span<const NamedCurve> curves) {
  std::string lines;
  std::string legend;
  for (size_t i = 0; i < curves.size(); ++i) {
    const std::string_view colour = kColours[i % kColours.size()];
    std::string points;
    for (size_t step = 0; step <= kSteps; ++step)
      points += fmt::format("{:.1f},{:.1f} ", x_of(100.0 * static_cast<double>(step) / kSteps),
                            y_of(curves[i].curve[step]));
    // The first curve is drawn last, on top.
    lines.insert(0, fmt::format(R"(<polyline stroke="{}" points="{}"/>)", colour, points));
    legend +=
        fmt::format(R"(<span><i style="background:{}"></i>{}</span> )", colour, html_escaped(curves[i].name));
  }
  return fmt::format(
      R"(<figure class="chart"><h3>{0}</h3><svg role="img" aria-label="{0}" viewBox="0 0 520 336">{1}{2}</svg><figcaption>{3}</figcaption></figure>)",
      html_escaped(title), axes(), lines, legend);
}

}  // namespace bow
