#include <fmt/format.h>

#include "bow/search/export.h"
#include "bow/search/html.h"
#include "bow/search/json.h"
#include "bow/tools/command.h"

namespace bow {
namespace {

std::string table(const Evaluation& evaluation) {
  const Figures& figures = evaluation.figures;
  std::string text = fmt::format(
      "queries  {}\nmAP      {:.2f}, of the first {} results\ntop-1    {:.2f}\nNS       {:.3f}\n\n   k  "
      "precision  recall\n",
      figures.queries, figures.map, evaluation.top, figures.top1, figures.ns);
  for (size_t c = 0; c < kCutoffs.size(); ++c) {
    text += fmt::format("{:>4}  {:>9.2f}  {:>6.2f}\n", kCutoffs[c], figures.precision[c], figures.recall[c]);
  }
  if (std::ranges::any_of(evaluation.outcomes,
                          [](const Outcome& outcome) { return outcome.self.has_value(); })) {
    text +=
        "\nA query's own photo is left out of mAP and top-1. It counts in NS, precision and recall, as in\n"
        "the UKBench and Corel benchmarks.\n";
  }
  return text;
}

std::string table(const TruthEvaluation& evaluation) {
  std::string text =
      fmt::format("queries    {}, with the first {} results of each\n", evaluation.queries, evaluation.top);
  for (const auto& [name, figure] : named_figures(evaluation)) {
    if (figure) text += fmt::format("{:<10} {:.2f}\n", name, *figure);
  }
  return text;
}

}  // namespace
}  // namespace bow

int main(int argc, char** argv) {
  using namespace bow;
  Command command("bow-eval", "Measure how well the index finds a photo's class, which is its folder.",
                  "  bow-eval\n"
                  "  bow-eval queries/ --metric cosine --json\n"
                  "  bow-eval queries/ --truth truth.json\n"
                  "  bow-eval --features colour,texture,shape,words --html report.html");
  std::vector<std::string> queries;
  EvaluationRequest request;
  bool json = false;
  std::string html;
  command.list("QUERIES", queries, "Photos, or folders of them (default: every indexed photo)");
  command.add(options_of(request));
  command.flag("json", json, "Print the figures as JSON");
  command.text("html", "FILE", html, "Also write a report, with features and measures side by side");
  return command.run(argc, argv, [&] {
    check_report_file(html, request);
    const Index index(command.models());
    const Monitor monitor = command.console.monitor();
    const auto print = [&](const auto& evaluation) {
      command.console.print(json ? to_json(evaluation) + '\n' : table(evaluation));
      return evaluation.failed == 0;
    };
    bool succeeded = false;
    if (request.truth.empty()) {
      const Evaluation evaluation = evaluate(index, queries, request.search, monitor);
      succeeded = print(evaluation);
      if (!html.empty()) write_output_file(html, evaluation_page(index, evaluation, request.search, monitor));
    } else {
      succeeded = print(evaluate_against(request.truth, index, queries, request.search, monitor));
    }
    command.console.say(fmt::format("Evaluated in {:.1f} s, with {}.", command.console.seconds(),
                                    vocabulary_description(index.info())));
    return succeeded;
  });
}
