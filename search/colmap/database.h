#pragma once

// COLMAP's database in the schema of its release 3.13, which later releases migrate when they open it.

#include <map>
#include <memory>

#include "bow/base/io/paths.h"
#include "bow/search/colmap/two_view.h"

namespace bow::colmap {

/// SQLite's application id of a database that bow wrote: "bowC".
constexpr int kApplicationId = 0x626f7743;

using ImageId = uint32_t;
/// The smaller id comes first.
using ImagePair = std::pair<ImageId, ImageId>;

/// Tells whether a file still holds what was read.
struct FileVersion {
  uint64_t stamp = 0;
  uint64_t checksum = 0;
};

struct StoredImage {
  ImageId id = 0;
  std::optional<FileVersion> version;  ///< unless another program added it
  bool is_paired = false;              ///< whether all its pairs have been matched
};

/// By their names in the folder of images.
using StoredImages = std::map<std::string, StoredImage>;

struct NewImage {
  std::string name;
  FileVersion version;
  Camera camera;
  std::optional<std::string> camera_key;  ///< images with the same key share a camera
  std::optional<GpsPosition> position;
  Features features;
};

/// Its calls may come from any thread, and each change is a transaction. They throw an Error that names the
/// file.
class Database {
 public:
  virtual ~Database() = default;

  virtual const fs::path& file() const = 0;

  virtual StoredImages images() const = 0;
  /// Replaces the image of that name, if there is one, and drops its pairs. Throws PhotoError if the camera
  /// that it must share has another size.
  virtual void add(const NewImage& image) = 0;
  virtual void restamp(ImageId image, uint64_t stamp) = 0;
  virtual View view(ImageId image) const = 0;
  virtual std::vector<Descriptor> descriptors(ImageId image) const = 0;

  /// Each pair that has been matched, and whether the mapper will use it.
  virtual std::map<ImagePair, bool> pairs() const = 0;
  virtual void add(ImagePair pair, std::span<const Match> matches, const PairGeometry& geometry) = 0;
  virtual void mark_all_paired() = 0;
};

/// Opens or creates it, and keeps other programs out. It refuses a file that it did not write, or wrote with
/// other `settings`.
std::unique_ptr<Database> open_database(const fs::path& file, const std::string& settings);

}  // namespace bow::colmap
