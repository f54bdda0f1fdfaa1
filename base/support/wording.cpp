#include "bow/base/support/wording.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

namespace bow {

Message option_name(std::string_view name) {
  std::string keyword(name);
  std::ranges::replace(keyword, '-', '_');
  return {fmt::format("`{}`", name), fmt::format("--{}", name), fmt::format("`{}`", keyword)};
}

std::string reworded(std::string_view text, Interface interface) {
  std::string result(text);
  if (interface == Interface::kCommand) return result;
  if (interface == Interface::kPython) {
    boost::replace_all(result, "bow-build-index", "Index.add()");
    boost::replace_all(result, "bow-train", "bow.train()");
    boost::replace_all(result, "--remove", "Index.remove()");
  }
  for (size_t at = result.find("--"); at != std::string::npos; at = result.find("--", at)) {
    const size_t end = std::min(result.size(), result.find_first_not_of("abcdefghijklmnopqrstuvwxyz-", at));
    result.replace(at, end - at, option_name(result.substr(at + 2, end - at - 2)).in(interface));
  }
  return result;
}

}  // namespace bow
