#include "bow/base/option.h"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <charconv>

#include "bow/base/error.h"
#include "bow/base/support/wording.h"

namespace bow {
namespace {

template <class T>
T parse_between(const Message& what, std::string_view text, T least, T most, std::string_view kind) {
  T value{};
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, value);
  if (parsed.ec != std::errc() || parsed.ptr != end || !(value >= least && value <= most)) {
    throw UsageError(worded("{} takes {} from {} to {}, not '{}'", what, kind, least, most, text));
  }
  return value;
}

}  // namespace

const Option& find_option(const Options& options, std::string_view name) {
  std::vector<std::string_view> names;
  for (const Option& option : options) {
    if (option.name == name) return option;
    names.emplace_back(option.name);
  }
  throw UsageError(fmt::format("there is no option '{}'", name), fmt::format("use {}", join(names)));
}

uint64_t parse_count(const Message& what, std::string_view text, uint64_t least, uint64_t most) {
  return parse_between(what, text, least, most, "a whole number");
}

double parse_number(const Message& what, std::string_view text, double least, double most) {
  return parse_between(what, text, least, most, "a number");
}

size_t parse_choice(const Message& what, std::string_view text, std::span<const std::string_view> choices) {
  const auto found = std::find(choices.begin(), choices.end(), text);
  if (found == choices.end()) throw UsageError(worded("{} takes {}, not '{}'", what, join(choices), text));
  return static_cast<size_t>(found - choices.begin());
}

Option flag_option(const std::string& name, bool& field, const std::string& help) {
  static constexpr std::array<std::string_view, 4> kValues = {"true", "1", "false", "0"};
  return {name, "", help, [=, &field](std::string_view text) {
            // Python's requests sends True.
            field = text.empty() ||
                    parse_choice(option_name(name), boost::to_lower_copy(std::string(text)), kValues) < 2;
          }};
}

Option text_option(const std::string& name, const std::string& value_name, std::string& field,
                   const std::string& help) {
  return {name, value_name, help, [&field, name](std::string_view value) {
            if (value.empty()) throw UsageError(worded("{} is empty", option_name(name)));
            field = value;
          }};
}

Option list_option(const std::string& name, const std::string& value_name, std::vector<std::string>& field,
                   const std::string& help) {
  const auto append = [&field, name](std::string_view value) {
    std::string text;
    text_option(name, "", text, "").set(value);
    field.push_back(std::move(text));
  };
  return {name, value_name, help, append, true};
}

Options only(Options options, std::initializer_list<std::string_view> names) {
  std::erase_if(options, [&](const Option& option) { return std::ranges::count(names, option.name) == 0; });
  return options;
}

Option threads_option(size_t& field) {
  return count_option("threads", field, 1, 4096, "Threads to use (default: all cores)");
}

Option number_option(const std::string& name, double& field, double least, double most,
                     const std::string& help) {
  return {name, "X", fmt::format("{} (default: {})", help, field),
          [=, &field](std::string_view text) { field = parse_number(option_name(name), text, least, most); }};
}

}  // namespace bow
