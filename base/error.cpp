#include "bow/base/error.h"

#include "bow/base/support/wording.h"

namespace bow {
namespace {

Message one_line(const Message& cause, const Message& remedy) {
  return remedy.empty() ? cause : worded("{}; {}", cause, remedy);
}

}  // namespace

Error::Error(Message cause, Message remedy)
    : std::runtime_error(one_line(cause, remedy).in(Interface::kLibrary)),
      parts_(std::make_shared<const std::pair<Message, Message>>(std::move(cause), std::move(remedy))) {}

Message Error::message() const { return one_line(cause(), remedy()); }

Error system_failure(std::string_view action, const std::string& what, std::error_code error) {
  const std::string cause = fmt::format("cannot {} {}: {}", action, what, error.message());
  switch (error.value()) {
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
      return Error(cause, "free some space and try again");
    case EACCES:
    case EPERM:
    case EROFS:
      return Error(cause, "check the permissions, or choose another place");
    default:
      return Error(cause);
  }
}

}  // namespace bow
