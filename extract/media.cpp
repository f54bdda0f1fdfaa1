#include "bow/extract/media.h"

#include <fmt/format.h>

#include <cmath>

namespace bow {

std::vector<std::string> names_of(Kinds kinds) {
  std::vector<std::string> names;
  for (size_t kind = 0; kind < kinds.size(); ++kind) {
    if (kinds[kind]) names.emplace_back(kKindNames[kind]);
  }
  return names;
}

std::string clock_time(double seconds) {
  const auto whole = std::lround(seconds);
  return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                      : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string name_of(const Position& position) {
  if (position.time) return "at " + clock_time(*position.time);
  return position.page > 0 ? fmt::format("page {}", position.page) : "";
}

}  // namespace bow
