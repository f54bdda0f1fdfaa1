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

std::string seal(FileKind kind, std::string_view payload) {
  Envelope envelope{{}, kind.version, ~kind.version, payload.size(), checksum(payload)};
  kind.magic.copy(envelope.magic.data(), envelope.magic.size());
  return std::string(bytes_of_value(envelope)).append(payload);
}

Unsealed unseal_start(FileKind kind, std::string_view file, const std::string& name) {
  Envelope envelope{};
  if (file.size() < sizeof envelope) throw DamageError("it is cut off");
  std::memcpy(&envelope, file.data(), sizeof envelope);
  if (bytes_of(envelope.magic) != kind.magic) throw DamageError("it does not start like a file of its kind");
  if (envelope.version == 0 || envelope.version_complement != ~envelope.version)
    throw DamageError("its format number is garbled");
  if (envelope.version > kind.version) {
    throw Error(fmt::format("{} has format {}, newer than format {} that this bow reads", name,
                            envelope.version, kind.version),
                "upgrade bow");
  }
  const std::string_view payload = file.substr(sizeof envelope, envelope.size);
  if (payload.size() < envelope.size) throw DamageError("it is cut off");
  if (checksum(payload) != envelope.checksum) throw DamageError("its checksum is wrong");
  return {envelope.version, payload};
}

Unsealed unseal(FileKind kind, std::string_view sealed, const std::string& name) {
  const Unsealed unsealed = unseal_start(kind, sealed, name);
  if (sealed.size() != kEnvelopeBytes + unsealed.payload.size()) throw DamageError("it has the wrong length");
  return unsealed;
}

}  // namespace bow
