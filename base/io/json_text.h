#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace bow {

using Json = nlohmann::ordered_json;

/// A file name, or any bytes but NUL, as a string that dump() can write.
std::string json_text(std::string_view bytes);

/// One line. A byte of json_text() that is not UTF-8 becomes \udc80 to \udcff, as in Python's os.fsdecode, so
/// that the name can be had back.
std::string dump(const Json& json);

}  // namespace bow
