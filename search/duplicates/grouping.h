#pragma once

// From leads to groups, in which each photo has been compared with the keeper itself.

#include "bow/search/duplicates/comparison.h"
#include "bow/search/duplicates/contents.h"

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

/// A crop or an edit that has copies of its own is the keeper of those, and is not listed with its source.
std::vector<PhotoGroup> group_photos(const Index& index, Contents& contents, const Monitor& monitor);

}  // namespace bow
