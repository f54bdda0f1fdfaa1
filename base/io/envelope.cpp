#include "bow/base/io/envelope.h"

#include <fmt/format.h>

#include <array>
#include <cstring>

#include "bow/base/error.h"
#include "bow/base/io/bytes.h"

namespace bow {
namespace {

struct Envelope {
  std::array<char, 8> magic;
  uint32_t version;
  uint32_t version_complement;  // tells a newer file from a damaged version field
  uint64_t size;
  uint64_t checksum;
};
static_assert(sizeof(Envelope) == kEnvelopeBytes);

}  // namespace

std::string seal(std::string_view magic, std::string_view payload) {
  Envelope envelope{{}, kFormatVersion, ~kFormatVersion, payload.size(), checksum(payload)};
  magic.copy(envelope.magic.data(), envelope.magic.size());
  return std::string(bytes_of_value(envelope)).append(payload);
}

std::string_view unseal(std::string_view magic, std::string_view sealed, const std::string& name) {
  Envelope envelope{};
  if (sealed.size() < sizeof envelope) throw DamageError("it is cut off");
  std::memcpy(&envelope, sealed.data(), sizeof envelope);
  if (bytes_of(envelope.magic) != magic) throw DamageError("it does not start like a file of its kind");
  if (envelope.version > kFormatVersion && envelope.version_complement == ~envelope.version) {
    throw Error(fmt::format("{} has format {}, newer than format {} that this bow reads", name,
                            envelope.version, kFormatVersion),
                "upgrade bow");
  }
  if (envelope.version != kFormatVersion || envelope.version_complement != ~kFormatVersion) {
    throw DamageError(fmt::format("it claims the unknown format {}", envelope.version));
  }
  sealed.remove_prefix(sizeof envelope);
  if (sealed.size() < envelope.size) throw DamageError("it is cut off");
  if (sealed.size() > envelope.size) throw DamageError("it has the wrong length");
  if (checksum(sealed) != envelope.checksum) throw DamageError("its checksum is wrong");
  return sealed;
}

}  // namespace bow
