#pragma once

#include "bow/base/io/files.h"
#include "bow/invindex/update.h"
#include "bow/invindex/uploads.h"

namespace bow {

enum class UploadCheck { kWhole, kHeader };

/// Throws UsageError for a name that cannot be used, and PhotoError for bytes that are no whole photo.
void check_upload(const NewUpload& upload, UploadCheck check = UploadCheck::kWhole);

/// Changes to the files in Models::uploads(). It holds their lock for as long as it lives, so nobody else can
/// be told that a file is stored while this batch may still delete it.
class UploadBatch {
 public:
  /// Waits for the lock.
  explicit UploadBatch(const Models& models);

  /// Takes an upload that check_upload has passed.
  Upload store(const NewUpload& upload);
  /// Deletes the files that this batch stored and that the latest commit lacks, so that no later build adds
  /// them.
  void withdraw_uncommitted();

 private:
  const Models& models_;
  File lock_;
  PathSet stored_;
};

}  // namespace bow
