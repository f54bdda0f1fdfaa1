#pragma once

// The indexed files, by their bytes.

#include <map>

#include "bow/search/duplicates.h"
#include "bow/search/duplicates/companions.h"
#include "bow/search/pairing/signature_table.h"

namespace bow {

/// An indexed file that is within reach and unchanged.
struct PresentFile : DuplicateFile {
  bool is_protected = false;
  bool is_link = false;
  bool is_linked_to = false;  ///< by an indexed link, which would lead nowhere without it
  bool has_partner = false;
  bool is_kept = false;  ///< by DuplicatesOptions::keep
  bool may_move = true;  ///< as far as DuplicatesOptions::files goes
  int64_t modified = 0;  ///< the earliest among it and its partners
};

/// Each content is numbered, the photos first. The disk is asked only about the files that turn out to
/// matter.
class Contents {
 public:
  Contents(const Index& index, const DuplicatesOptions& options, Companions& companions);

  size_t size() const { return starts_.size() - 1; }
  /// One for each content that is a photo.
  std::span<const ItemId> photos() const { return photos_; }
  /// The files that have a content, the best keeper first. A link is not listed beside what it leads to.
  const std::vector<PresentFile>& files_of(size_t content);
  /// How many of the files that were asked about are out of reach or have changed, and one of them.
  const std::pair<size_t, std::string>& absent() const { return absent_; }

  /// Whether it has a file that is within reach and unchanged.
  bool is_present(MemberId photo) { return !files_of(photo).empty(); }
  bool is_protected(MemberId photo) { return files_of(photo)[0].is_protected; }
  /// Whether `a` is the better keeper of two photos whose pixels do not decide.
  bool goes_before(MemberId a, MemberId b);
  /// Whether several files have its bytes.
  bool has_twins(MemberId photo) {
    return starts_[photo + 1] - starts_[photo] > 1 && files_of(photo).size() > 1;
  }

 private:
  PresentFile describe(const IndexedFile& indexed, Size size);
  void choose_photo(size_t content);

  const Index& index_;
  Companions& companions_;
  PathSet protected_;
  PathSet kept_;
  PathSet chosen_;
  std::vector<ItemId> items_;  ///< the first of each file, sorted by content
  std::vector<size_t> starts_;
  std::vector<ItemId> photos_;
  std::map<size_t, std::vector<PresentFile>> files_;
  std::pair<size_t, std::string> absent_;
};

}  // namespace bow
