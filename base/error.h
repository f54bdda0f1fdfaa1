#pragma once

#include <stdexcept>

namespace bow {

/// A failure whose message is for the user: one line with the cause and, where there is one, the remedy.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// An option, or a combination of options, that makes no sense.
struct UsageError : Error {
  using Error::Error;
};

/// A photo that cannot be used. Work on many photos names it and goes on.
struct PhotoError : Error {
  using Error::Error;
};

/// Stored data that fails its checksum or contradicts itself.
struct DamageError : Error {
  using Error::Error;
};

/// Another process is writing to the same models folder.
struct BusyError : Error {
  using Error::Error;
};

/// The caller asked, through its Monitor, that the work stop.
struct Interrupted : Error {
  using Error::Error;
};

}  // namespace bow
