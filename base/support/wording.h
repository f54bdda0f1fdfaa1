#pragma once

#include <fmt/format.h>

#include <string_view>
#include <type_traits>

#include "bow/base/message.h"

namespace bow {

template <class T>
const auto& wording_of(const T& value, [[maybe_unused]] Interface interface) {
  if constexpr (std::is_same_v<T, Message>) {
    return value.in(interface);
  } else {
    return value;
  }
}

/// Formats a message that is written for the command line, once for each interface. Only `text` is reworded,
/// so a file name among the arguments stays as it is.
template <class... Args>
Message worded(fmt::format_string<decltype(wording_of(std::declval<Args&>(), {}))...> text,
               const Args&... args) {
#if FMT_VERSION >= 100000
  const fmt::string_view pattern = text.get();
#else
  const fmt::string_view pattern = text;
#endif

  const auto in = [&](Interface interface) {
    return fmt::vformat(reworded({pattern.data(), pattern.size()}, interface),
                        fmt::make_format_args(wording_of(args, interface)...));
  };
  return {in(Interface::kLibrary), in(Interface::kCommand), in(Interface::kPython)};
}

}  // namespace bow
