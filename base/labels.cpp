#include "bow/base/option.h"

#include <glib.h>

#include "bow/base/error.h"
#include "bow/base/support/wording.h"
#include "bow/base/text.h"

namespace bow {
namespace {

bool is_short_printable(std::string_view text) {
  return !text.empty() && text.size() <= kLongestId && printable(text) == text;
}

}  // namespace

std::pair<std::string, std::string> parse_label(const Message& option, std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos)
    throw UsageError(worded("{} takes KEY=VALUE, not '{}'", option, text));
  std::pair<std::string, std::string> label(text.substr(0, equals), text.substr(equals + 1));
  check_label(label.first, label.second);
  return label;
}

void check_id(std::string_view id) {
  if (!is_short_printable(id))
    throw UsageError(fmt::format("'{}' cannot be an id", printable(id.substr(0, kLongestId))),
                     fmt::format("use 1 to {} bytes of UTF-8 without control characters", kLongestId));
}

void check_label(std::string_view key, std::string_view value) {
  if (!is_short_printable(key) || key.find('=') != std::string_view::npos)
    throw UsageError(fmt::format("'{}' cannot be the key of a label", printable(key.substr(0, kLongestId))),
                     fmt::format("use 1 to {} bytes of UTF-8 without = or control characters", kLongestId));
  if (value.size() > kLongestLabel || g_utf8_validate(value.data(), std::ssize(value), nullptr) == 0)
    throw UsageError(fmt::format("the label {} is not UTF-8 of at most {} bytes", key, kLongestLabel));
}

}  // namespace bow
