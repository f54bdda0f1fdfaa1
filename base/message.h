#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "bow/base/api.h"

namespace bow {

/// The ways to use bow, which have different names for the same options and calls.
enum class Interface {
  kLibrary,  ///< C++ and HTTP
  kCommand,
  kPython,
};

/// Text for a user, in the wording of each interface.
class Message {
 public:
  Message() = default;
  /// Text that reads the same everywhere.
  Message(const std::string& text) : wordings_{text, text, text} {}
  Message(const char* text) : Message(std::string(text)) {}
  Message(std::string library, std::string command, std::string python)
      : wordings_{std::move(library), std::move(command), std::move(python)} {}

  const std::string& in(Interface interface) const { return wordings_[static_cast<size_t>(interface)]; }
  bool empty() const { return wordings_[0].empty(); }

  bool operator==(const Message&) const = default;

 private:
  std::array<std::string, 3> wordings_;
};

/// How each interface writes the option `name`, which has no leading dashes.
BOW_API Message option_name(std::string_view name);

/// Rewrites the options and commands that `text` names, such as --top and bow-build-index, for another
/// interface. `text` must hold none of a user's words.
BOW_API std::string reworded(std::string_view text, Interface interface);

}  // namespace bow
