#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bow/base/api.h"
#include "bow/base/message.h"
#include "bow/base/text.h"

namespace bow {

/// One setting, as the commands, the HTTP API and Python all know it. It is bound to a field of an options
/// struct, which gives its default.
struct Option {
  std::string name;
  std::string value_name;  ///< empty for a flag
  std::string help;
  /// Parses and checks a value. Throws UsageError.
  std::function<void(std::string_view)> set;
  bool repeatable = false;  ///< each value adds to the earlier ones
};

using Options = std::vector<Option>;

/// Throws UsageError for a name that none of them has.
BOW_API const Option& find_option(const Options& options, std::string_view name);

inline void set_option(const Options& options, std::string_view name, std::string_view value) {
  find_option(options, name).set(value);
}

/// `what` names the value in the UsageError.
BOW_API uint64_t parse_count(const Message& what, std::string_view text, uint64_t least, uint64_t most);
BOW_API double parse_number(const Message& what, std::string_view text, double least, double most);
BOW_API size_t parse_choice(const Message& what, std::string_view text,
                            std::span<const std::string_view> choices);

BOW_API Option flag_option(const std::string& name, bool& field, const std::string& help);
BOW_API Option number_option(const std::string& name, double& field, double least, double most,
                             const std::string& help);

/// Refuses an empty value, which is most often an unset shell variable.
BOW_API Option text_option(const std::string& name, const std::string& value_name, std::string& field,
                           const std::string& help);

/// The same, for an option that may be given several times.
BOW_API Option list_option(const std::string& name, const std::string& value_name,
                           std::vector<std::string>& field, const std::string& help);

/// Those of `options` that have one of the names.
BOW_API Options only(Options options, std::initializer_list<std::string_view> names);

BOW_API Option threads_option(size_t& field);

/// A field that starts below `least` has no default to show.
template <class T>
Option count_option(const std::string& name, T& field, uint64_t least, uint64_t most, std::string help) {
  if (field >= least) help += " (default: " + std::to_string(field) + ")";
  return {name, "N", help, [=, &field](std::string_view text) {
            field = static_cast<T>(parse_count(option_name(name), text, least, most));
          }};
}

/// `choices` are the names of the enum's values, in order.
template <class Enum>
Option choice_option(const std::string& name, Enum& field, std::span<const std::string_view> choices,
                     const std::string& help) {
  const std::string initial(choices[static_cast<size_t>(field)]);
  return {name, "NAME", help + ": " + join(choices) + " (default: " + initial + ")",
          [=, &field](std::string_view text) {
            field = static_cast<Enum>(parse_choice(option_name(name), text, choices));
          }};
}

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
