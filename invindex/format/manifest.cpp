#include "bow/invindex/format/manifest.h"

#include <algorithm>

#include "bow/base/io/archive.h"
#include "bow/base/io/envelope.h"
#include "bow/base/io/files.h"

namespace bow {

constexpr std::string_view kManifestMagic = "BOWINDEX";

void describe(auto& fields, Move& move) { fields(move.from, move.to); }
void describe(auto& fields, SegmentRef& ref) { fields(ref.id, ref.stamp, ref.removed, ref.moves); }
void describe(auto& fields, Generation& generation) { fields(generation.vocabulary, generation.segments); }
void describe(auto& fields, Manifest& manifest) {
  fields(manifest.home, manifest.folders, manifest.mounts, manifest.excluded, manifest.lost,
         manifest.generations);
}

void Move::apply(std::string& path) const {
  if (!is_under(path, from)) return;
  const std::string rest = path.substr(std::min(path.size(), from == "/" ? 1 : from.size() + 1));
  path = rest.empty() ? to : to == "/" ? to + rest : to + '/' + rest;
}

std::string save_manifest(const Manifest& manifest) { return seal(kManifestMagic, serialise(manifest)); }

Manifest parse_manifest(std::string_view file, const std::string& name) {
  auto manifest = deserialise<Manifest>(unseal(kManifestMagic, file, name));
  if (manifest.generations.empty() || manifest.generations.size() > 2)
    throw DamageError("it names no vocabulary");
  return manifest;
}

}  // namespace bow
