#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace bow {

/// The version of every stored file. docs/file-format.md describes it.
constexpr uint32_t kFormatVersion = 1;

/// What seal() adds to a payload.
constexpr size_t kEnvelopeBytes = 32;

/// Puts a magic of eight bytes, the format version and a checksum before `payload`.
std::string seal(std::string_view magic, std::string_view payload);

/// The payload of the sealed file called `name`. Throws DamageError with the cause alone.
std::string_view unseal(std::string_view magic, std::string_view sealed, const std::string& name);

}  // namespace bow
