#pragma once

#include <memory>
#include <stdexcept>
#include <system_error>

#include "bow/base/api.h"
#include "bow/base/message.h"

namespace bow {

/// A failure to report to the user. what() is one line with the cause and, where there is one, the remedy.
class BOW_API Error : public std::runtime_error {
 public:
  explicit Error(Message cause, Message remedy = {});

  /// What went wrong.
  const Message& cause() const { return parts_->first; }
  /// What the user can do about it. It may be empty.
  const Message& remedy() const { return parts_->second; }
  /// Both as one line.
  Message message() const;

 private:
  std::shared_ptr<const std::pair<Message, Message>> parts_;  ///< shared, so that copying cannot throw
};

/// An option, or a combination of options, that makes no sense.
struct BOW_API UsageError : Error {
  using Error::Error;
};

/// A photo that cannot be used. Work on many photos names it and goes on.
struct BOW_API PhotoError : Error {
  using Error::Error;
};

/// A photo that could not be read for a reason other than its bytes, such as a failing disk, a lack of memory
/// or a missing codec. An index keeps what it knows of such a photo.
struct BOW_API UnreadablePhoto : PhotoError {
  using PhotoError::PhotoError;
};

/// Stored data that fails its checksum or contradicts itself.
struct BOW_API DamageError : Error {
  using Error::Error;
};

/// Another process is writing to the same models folder.
struct BOW_API BusyError : Error {
  using Error::Error;
};

/// The caller asked, through its Monitor, that the work stop.
struct BOW_API Interrupted : Error {
  using Error::Error;
};

/// The Error for an action, such as "write", that the system refused on `what`. It has a remedy if there is
/// an obvious one.
BOW_API Error system_failure(std::string_view action, const std::string& what, std::error_code error);

}  // namespace bow
