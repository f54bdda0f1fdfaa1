// Evaluation against a file of right, hard and ignored images.

#include <fmt/format.h>

#include <algorithm>

#include "bow/base/io/paths.h"
#include "bow/base/support/stopwatch.h"
#include "bow/extract/media/folder_listing.h"
#include "bow/search/evaluate.h"
#include "bow/search/index_state.h"
#include "bow/search/report/search_queries.h"
#include "bow/search/report/truth_file.h"

namespace bow {
namespace {

using NameSet = std::set<std::string>;
using Truth = std::map<std::string, TruthLabels>;

/// The longest ending of `path` that `names` has, or else its file name.
std::string name_among(const auto& names, const std::string& path) {
  for (size_t start = 0;;) {
    const size_t slash = path.find('/', start);
    if (std::string name = path.substr(start); slash == std::string::npos || names.contains(name))
      return name;
    start = slash + 1;
  }
}

NameSet united(NameSet a, const NameSet& b) {
  a.insert(b.begin(), b.end());
  return a;
}

/// The area under the curve of precision and recall, by the trapezoid rule.
double trapezoid_precision(std::span<const std::string> ranking, const NameSet& right,
                           const NameSet& ignored) {
  double rank = 0;
  double found = 0;
  double sum = 0;
  for (const std::string& name : ranking) {
    if (ignored.contains(name)) continue;
    if (right.contains(name)) {
      sum += ((rank == 0 ? 1 : found / rank) + (found + 1) / (rank + 1)) / 2;
      ++found;
    }
    ++rank;
  }
  return sum / static_cast<double>(right.size());
}

class Percentage {
 public:
  void add(double share) {
    sum_ += share;
    ++count_;
  }
  void count(bool holds) { add(holds ? 1 : 0); }
  std::optional<double> value() const {
    return count_ > 0 ? std::optional(100 * sum_ / count_) : std::nullopt;
  }

 private:
  double sum_ = 0;
  double count_ = 0;
};

struct TruthTally {
  /// `images` are all the names that the truth file has for images.
  void add(const TruthLabels& labels, std::span<const Result> results, const NameSet& images) {
    std::vector<std::string> ranking;
    NameSet seen;
    NameSet matches;
    for (const Result& result : results) {
      const std::string name = name_among(images, result.path);
      if (labels.junk.contains(name)) continue;
      if (seen.insert(name).second) ranking.push_back(name);
      if (result.verdict.match) matches.insert(name);
    }
    const NameSet right = united(labels.easy, labels.hard);
    if (!right.empty()) {
      map.add(trapezoid_precision(ranking, right, {}));
      top1.count(!ranking.empty() && right.contains(ranking[0]));
    }
    if (!labels.hard.empty()) hard.add(trapezoid_precision(ranking, labels.hard, labels.easy));
    for (const std::string& name : right) confirmed.count(matches.contains(name));
    for (const std::string& name : matches)
      wrong.count(!right.contains(name) && !labels.may_match.contains(name));
  }

  Percentage map;
  Percentage hard;
  Percentage top1;
  Percentage confirmed;
  Percentage wrong;
};

/// The path of each query that is to be had, by its name.
std::map<std::string, std::string> find_queries(const Truth& truth, const std::string& file,
                                                const Index& index, std::span<const std::string> given,
                                                const Monitor& monitor) {
  std::vector<std::string> names(given.begin(), given.end());
  const fs::path beside = fs::path(file).parent_path() / "queries";
  if (std::error_code error; names.empty() && fs::is_directory(beside, error)) names.push_back(beside);
  std::vector<std::string> paths;
  if (names.empty()) {
    for (const auto& photo : index.photos()) paths.push_back(photo.first);
  } else {
    paths = list_photos(names, index.models().root().string(), monitor);
  }
  std::map<std::string, std::string> queries;
  for (const std::string& path : paths) {
    const std::string name = name_among(truth, absolute_path(path));
    if (!truth.contains(name)) continue;
    const std::string& known = queries.try_emplace(name, path).first->second;
    if (absolute_path(known) != absolute_path(path)) {
      throw Error(fmt::format("the query {} of {} may be {} or {}", name, file, known, path),
                  "write its folder before its name");
    }
  }
  if (queries.empty())
    throw Error(fmt::format("none of the queries of {} was found", file), "name the folder that holds them");
  return queries;
}

/// Returns the names of all images, and tells the monitor of right ones that are not indexed.
NameSet images_of(const Truth& truth, const Index& index, const Monitor& monitor) {
  NameSet images;
  NameSet missing;
  for (const auto& [query, labels] : truth) {
    for (const NameSet* list : {&labels.easy, &labels.hard}) missing.insert(list->begin(), list->end());
    for (const NameSet* list : {&labels.junk, &labels.may_match}) images.insert(list->begin(), list->end());
  }
  images.insert(missing.begin(), missing.end());
  for (const auto& photo : index.photos()) missing.erase(name_among(images, photo.first));
  if (!missing.empty()) {
    monitor.notice(
        fmt::format("{} of the right images, such as {}, are not indexed, and count as never found",
                    missing.size(), *missing.begin()));
  }
  return images;
}

}  // namespace

TruthEvaluation evaluate_against(const std::string& truth, const Index& index,
                                 std::span<const std::string> queries, const SearchOptions& options,
                                 const Monitor& monitor) {
  Truth unanswered = read_truth_file(truth);
  const size_t count = unanswered.size();
  const NameSet images = images_of(unanswered, index, monitor);
  std::map<std::string, std::string> names;
  std::vector<std::string> paths;
  for (const auto& [name, path] : find_queries(unanswered, truth, index, queries, monitor)) {
    names[path] = name;
    paths.push_back(path);
  }
  TruthTally tally;
  const auto score = [&](const Answer& answer) {
    tally.add(unanswered.extract(names.at(answer.query)).mapped(), answer.results, images);
  };
  const Stopwatch stopwatch;
  const size_t failed = search_queries(index, paths, queries, options, score, monitor);
  if (!unanswered.empty()) {
    monitor.notice(
        fmt::format("{} of the queries, such as {}, are missing or cannot be used, and count as zero",
                    unanswered.size(), unanswered.begin()->first));
  }
  for (const auto& [query, labels] : unanswered) tally.add(labels, {}, images);
  return {count,
          options.top,
          tally.map.value(),
          tally.hard.value(),
          tally.top1.value(),
          tally.confirmed.value(),
          tally.wrong.value(),
          stopwatch.seconds(),
          failed};
}

}  // namespace bow
