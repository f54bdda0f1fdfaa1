#include "bow/invindex/format/manifest.h"

#include "bow/base/io/archive.h"
#include "bow/invindex/format/format_1.h"

namespace bow {

void describe(auto& fields, Root& root) { fields(root.id, root.path, root.identity); }
void describe(auto& fields, Exclusion& exclusion) {
  fields(exclusion.path, exclusion.root, exclusion.fingerprint);
}
void describe(auto& fields, FileRef& ref) { fields(ref.id, ref.stamp); }
void describe(auto& fields, SegmentRef& ref) { fields(ref.segment, ref.file_table, ref.removed); }
void describe(auto& fields, Generation& generation) {
  fields(generation.vocabulary, generation.analysis, generation.segments);
}
void describe(auto& fields, EmbeddingModel& model) {
  fields(model.name, model.checksum, model.side, model.mean, model.deviation);
}
void describe(auto& fields, Manifest& manifest) {
  Places& places = manifest.places;
  fields(manifest.home, places.folders, places.roots, places.exclusions, places.lost, places.kinds,
         places.embedding, manifest.generations);
}

std::string save_manifest(const Manifest& manifest) { return seal(kManifestFile, serialise(manifest)); }

Manifest parse_manifest(std::string_view file, const std::string& name) {
  const Unsealed sealed = unseal(kManifestFile, file, name);
  Manifest manifest =
      sealed.version == 1 ? format_1::parse_manifest(sealed.payload) : deserialise<Manifest>(sealed.payload);
  manifest.format = sealed.version;
  if (manifest.generations.empty() || manifest.generations.size() > 2)
    throw DamageError("it names no vocabulary");
  return manifest;
}

}  // namespace bow
