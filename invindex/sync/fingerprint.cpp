#include "bow/invindex/sync/fingerprint.h"

#include "bow/extract/media/folder_listing.h"
#include "bow/extract/media/media_file.h"

namespace bow {
namespace {

constexpr size_t kWitnesses = 16;
constexpr size_t kMostEntriesSearched = 2000;  // for witnesses, in a folder that may have none

/// Zero if the file cannot be read.
uint64_t checksum_of_file(const std::string& path) {
  try {
    return MediaFile(path).checksum();
  } catch (const PhotoError&) {
    return 0;
  }
}

}  // namespace

std::vector<IndexedFile> sample_of(std::span<const IndexedFile> files) {
  const size_t count = std::min(kWitnesses, files.size());
  std::vector<IndexedFile> sample;
  for (size_t i = 0; i < count; ++i) sample.push_back(files[i * files.size() / count]);
  return sample;
}

std::vector<Witness> witnesses_among(std::span<const IndexedFile> files, const std::string& path) {
  std::vector<Witness> witnesses;
  for (const IndexedFile& file : sample_of(files))
    witnesses.push_back({rest_under(file.path, path), file.content, file.bytes});
  return witnesses;
}

Fingerprint fingerprint_on_disk(const std::string& path, const Models& models) {
  Fingerprint fingerprint{identity_of(path), {}};
  const auto add = [&](const std::string& file) {
    if (const uint64_t content = may_hold_pictures(file) ? checksum_of_file(file) : 0; content != 0)
      fingerprint.witnesses.push_back({rest_under(file, path), content, status_of(file).bytes});
  };
  size_t searched = 0;
  std::error_code error;
  if (fs::is_regular_file(path, error)) add(path);
  for (fs::recursive_directory_iterator at(path, fs::directory_options::skip_permission_denied, error);
       at != fs::end(at) && fingerprint.witnesses.size() < kWitnesses && searched++ < kMostEntriesSearched;
       at.increment(error)) {
    if (at->path() == models.root() || is_hidden_folder(at->path().filename().native())) {
      at.disable_recursion_pending();
    } else if (at->is_regular_file(error)) {
      add(at->path());
    }
  }
  return fingerprint;
}

bool has_bytes_of(const std::string& path, const Witness& witness) {
  return (witness.bytes == 0 || witness.bytes == status_of(path).bytes) &&
         checksum_of_file(path) == witness.content;
}

bool is_at(const IndexedFile& file, const std::string& path) {
  return stamp_of(path) == file.stamp || has_bytes_of(path, {"", file.content, file.bytes});
}

size_t witnesses_at(const Fingerprint& fingerprint, const std::string& path) {
  return static_cast<size_t>(std::ranges::count_if(fingerprint.witnesses, [&](const Witness& witness) {
    return has_bytes_of(joined(path, witness.path), witness);
  }));
}

bool has_gone_to(const Fingerprint& fingerprint, const std::string& from, const std::string& to) {
  if (fingerprint.identity.is_same(identity_of(to))) return true;
  if (fingerprint.witnesses.empty()) return stamp_of(from) == 0 && stamp_of(to) != 0;
  return 2 * witnesses_at(fingerprint, to) > fingerprint.witnesses.size();
}

}  // namespace bow
