#pragma once

// The first bytes of every stored file. docs/file-format.md describes them.

#include <cstdint>
#include <string>
#include <string_view>

namespace bow {

/// Each kind of file has a version of its own, so a change to one leaves the others as they are.
struct FileKind {
  std::string_view magic;  ///< eight bytes
  uint32_t version;        ///< the one that is written; all from 1 on are read
};

/// What seal() adds to a payload.
constexpr size_t kEnvelopeBytes = 32;

/// Puts the magic, the version and a checksum before `payload`.
std::string seal(FileKind kind, std::string_view payload);

struct Unsealed {
  uint32_t version;
  std::string_view payload;
};

/// Checks the sealed file called `name`. Throws DamageError with the cause alone, and Error for a newer
/// version.
Unsealed unseal(FileKind kind, std::string_view sealed, const std::string& name);

/// The same for a file in which more follows the payload.
Unsealed unseal_start(FileKind kind, std::string_view file, const std::string& name);

}  // namespace bow
