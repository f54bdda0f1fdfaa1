#pragma once

// From leads to groups, in which each photo has been compared with the keeper itself.

#include "bow/search/duplicates/leads.h"

namespace bow {

struct PhotoGroup {
  struct Member {
    MemberId photo;
    PhotoComparison::Role role;
    bool has_more_detail;  ///< than the keeper
  };

  MemberId keeper;
  std::vector<Member> members;
};

/// What the disk says about the photos.
class Standing {
 public:
  virtual ~Standing() = default;

  /// Whether it has a file that is within reach and unchanged.
  virtual bool is_present(MemberId photo) = 0;
  virtual bool is_protected(MemberId photo) = 0;
  /// Whether it is the better keeper of two whose contents do not decide.
  virtual bool goes_before(MemberId a, MemberId b) = 0;
  /// Whether it has further files with the same bytes.
  virtual bool has_twins(MemberId photo) = 0;
};

/// `photos` have different bytes. A crop or an edit that has copies of its own is the keeper of those, and is
/// not listed with its source.
std::vector<PhotoGroup> group_photos(const Index& index, std::span<const ItemId> photos, Standing& standing,
                                     const Monitor& monitor);

}  // namespace bow
