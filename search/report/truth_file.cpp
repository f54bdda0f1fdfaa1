#include "bow/search/report/truth_file.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "bow/base/error.h"
#include "bow/base/io/files.h"

namespace bow {

std::map<std::string, TruthLabels> read_truth_file(const std::string& path) {
  constexpr size_t kMostBytes = size_t{1} << 28;
  const auto fault = [&](std::string_view cause) {
    return Error(fmt::format("cannot use {}: {}", path, cause),
                 R"(write it as {"query.jpg": {"easy": ["a.jpg"], "hard": [], "junk": []}})");
  };
  using Lists = std::map<std::string, std::set<std::string>>;
  std::map<std::string, Lists> queries;
  try {
    queries = nlohmann::json::parse(read_file(path, kMostBytes));
  } catch (const nlohmann::json::exception& error) {
    const std::string_view reason = error.what();  // it starts with the library's code in brackets
    throw fault(reason.substr(reason.find(' ') + 1, 200));
  }
  if (queries.empty()) throw fault("it names no query");
  std::map<std::string, TruthLabels> truth;
  for (auto& [query, lists] : queries) {
    TruthLabels& labels = truth[query];
    for (const auto& [kind, list] : {std::pair("easy", &labels.easy),
                                     {"hard", &labels.hard},
                                     {"junk", &labels.junk},
                                     {"may_match", &labels.may_match}}) {
      if (auto entry = lists.extract(kind)) *list = std::move(entry.mapped());
    }
    if (!lists.empty())
      throw fault(fmt::format("{} has the list '{}', which is none of easy, hard, junk and may_match", query,
                              lists.begin()->first));
  }
  return truth;
}

}  // namespace bow
