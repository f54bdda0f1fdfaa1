#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "bow/base/api.h"
#include "bow/base/monitor.h"
#include "bow/base/option.h"
#include "bow/extract/media.h"
#include "bow/invindex/models.h"

namespace bow {

/// A photo that has no file of its own. store_upload describes its name.
struct NewUpload {
  std::string name;
  std::string_view bytes;
};

struct Update {
  /// Files and folders to read. Without any, and with nothing to remove, the remembered folders are read.
  std::vector<std::string> photos = {};
  /// Files and folders to take out. They stay out until they are named in `photos`.
  std::vector<std::string> remove = {};
  /// Whether a newly trained vocabulary is taken up, and missing embeddings are made. Both read indexed
  /// photos again.
  bool adopt_vocabulary = true;
  /// Photos to store in the models folder and to add. If the update fails, those that it stored and did not
  /// commit are deleted again.
  std::vector<NewUpload> uploads = {};
  /// Whether the files of the uploads that `remove` names are deleted too. No other file ever is.
  bool delete_uploads = false;
  /// Whether every photo is indexed again with today's defaults. The old index answers until the new one is
  /// whole, and later updates go on with it.
  bool rebuild = false;
  /// Folders whose photos are dropped unless they are there now: those of a drive that is gone for good, when
  /// another has taken its place.
  std::vector<std::string> drop_unplugged = {};
  /// Whether a new or rebuilt index keeps far fewer features of each photo. Without a value, an index stays
  /// as it is, and a new one is not compact.
  std::optional<bool> compact = {};
  /// The kinds of file that are read from now on. Files of other kinds leave the index. Without a value, an
  /// index goes on as before, and a new one reads all.
  std::optional<Kinds> kinds = {};
  /// Whether the remembered folders are read if there are no `photos` and nothing is removed.
  bool rescan = true;
  /// The model of the embedding that each picture gets from now on: `dinov2-small`, the path of an ONNX file,
  /// or `none`. If it is empty, an index goes on as before.
  std::string embedding = {};
  /// The side of its input in pixels, and the mean and standard deviation of red, green and blue from 0 to 1.
  uint32_t embedding_size = 0;
  std::optional<std::array<float, 3>> embedding_mean = {};
  std::optional<std::array<float, 3>> embedding_std = {};
  /// The user's own name for the one photo that the update names. A photo that had it is removed, and passes
  /// on its labels.
  std::string id = {};
  /// For all files in `photos`, `uploads` and `relabel`. They keep their other labels, and an empty value
  /// takes one away.
  Labels labels = {};
  /// Indexed files and folders that get the id or the labels without being read.
  std::vector<std::string> relabel = {};
  /// A CSV with a column of paths, perhaps one of ids, and one for each label.
  std::string labels_file = {};
  std::vector<std::string> remove_ids = {};
};

BOW_API Options options_of(Update& update);

struct UpdateReport {
  bool has_changes() const { return added + refreshed + moved + dropped + removed + embedded + labelled > 0; }

  size_t added = 0;
  size_t refreshed = 0;
  size_t moved = 0;
  size_t dropped = 0;  ///< deleted from the disk
  size_t removed = 0;  ///< by name or by kind
  size_t unchanged = 0;
  size_t skipped = 0;
  size_t other_files = 0;           ///< that hold no pictures, or are of a kind that is not read
  size_t photos = 0;                ///< in the index now
  bool interrupted = false;         ///< the monitor cancelled it; what was read by then is committed
  std::vector<std::string> stored;  ///< the paths of Update::uploads, in their order
  size_t embedded = 0;              ///< files that were indexed already, and have got their embedding now
  size_t labelled = 0;
};

/// Brings the index up to date with the disk. When it returns, the changes would survive a kill.
BOW_API UpdateReport update_index(const Models& models, const Update& update, const Monitor& monitor = {});

/// The photos that update_index would have to read for `photos`, apart from those already staged.
BOW_API std::vector<std::string> photos_to_index(const Models& models, std::span<const std::string> photos,
                                                 const Monitor& monitor = {});

/// Calls `on_change` at the start, and whenever files in the remembered folders have changed and come to
/// rest, until the monitor cancels it. `on_change` returns whether it has dealt with the change; if not, it
/// is called again.
///
/// It lists the folders, since no notification tells of network disks or of a drive that is plugged in. That
/// takes at most a twentieth of one core.
BOW_API void watch_folders(const Models& models, const std::function<bool()>& on_change,
                           const Monitor& monitor);

}  // namespace bow
