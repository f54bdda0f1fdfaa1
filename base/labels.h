#pragma once

#include <map>
#include <string>

#include "bow/base/api.h"
#include "bow/base/message.h"

namespace bow {

/// What a user says of a file, as values by their keys.
using Labels = std::map<std::string, std::string>;

constexpr size_t kLongestId = 200;
constexpr size_t kLongestLabel = 4096;

/// Parses KEY=VALUE. `option` names it in the UsageError.
BOW_API std::pair<std::string, std::string> parse_label(const Message& option, std::string_view text);

/// These throw UsageError for what is too long or is no text.
BOW_API void check_id(std::string_view id);
void check_label(std::string_view key, std::string_view value);

}  // namespace bow
