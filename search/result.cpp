#include "bow/search/result.h"

#include <fmt/format.h>

namespace bow {

std::string place_of(const Result& result) {
  if (!result.stretch) return name_of(result.position);
  return fmt::format("{} ({} to {})", name_of(result.position), clock_time(result.stretch->start),
                     clock_time(result.stretch->end));
}

std::string with_place(const std::string& name, const std::string& place) {
  return place.empty() ? name : name + ", " + place;
}

}  // namespace bow
