#include "bow/search/duplicates.h"

#include <algorithm>

#include "bow/base/support/wording.h"
#include "bow/extract/media/file_kind.h"
#include "bow/search/duplicates/grouping.h"

namespace bow {
namespace {

std::string reason_to_spare(const PresentFile& file, bool has_more_detail) {
  if (file.is_protected) return "it is protected";
  if (file.is_link) return "it is a link";
  if (file.is_linked_to) return "a link leads to it";
  if (file.is_kept) return "it is to be kept";
  if (!file.may_move) return "it was not chosen";
  return has_more_detail ? "it has more detail than the keeper" : "";
}

DuplicateGroup group_of(Contents& contents, size_t keeper, std::span<const PhotoGroup::Member> members) {
  struct Candidate {
    const PresentFile* file;
    PhotoGroup::Member member;
    Relation relation() const { return member.role.relation.value_or(Relation::kIdentical); }
  };
  std::vector<Candidate> all;
  for (const PresentFile& file : contents.files_of(keeper)) all.push_back({&file, {}});
  for (const PhotoGroup::Member& member : members) {
    for (const PresentFile& file : contents.files_of(member.photo)) all.push_back({&file, member});
  }
  // A copy shows the whole picture, so the user may prefer it to the keeper. A crop or an edit does not.
  const auto chosen = std::ranges::find_if(all, [](const Candidate& candidate) {
    return candidate.file->is_kept && !candidate.file->is_link && candidate.relation() <= Relation::kCopy;
  });
  const PresentFile& kept = *(chosen != all.end() ? *chosen : all[0]).file;
  const float zoom = static_cast<float>(kept.size.width) / static_cast<float>(all[0].file->size.width);
  DuplicateGroup group{kept, {}};
  for (auto& [file, member] : all) {
    if (file == &kept) continue;
    const Relation relation = file->checksum == kept.checksum
                                  ? Relation::kIdentical
                                  : member.role.relation.value_or(Relation::kCopy);
    for (Point& corner : member.role.in_keeper) corner = {corner.x * zoom, corner.y * zoom};
    group.others.push_back({*file, relation,
                            relation <= Relation::kCopy ? reason_to_spare(*file, member.has_more_detail) : "",
                            member.role.in_keeper, member.role.changes});
  }
  std::ranges::sort(group.others, {},
                    [](const Duplicate& file) { return std::tie(file.relation, file.path); });
  return group;
}

/// A RAW and its JPEG are one photo, so neither goes unless both do, or another of its kind stays in its
/// place.
void keep_partners_together(std::span<DuplicateGroup> groups, Companions& companions) {
  std::map<std::string, Duplicate*> leaving;
  for (DuplicateGroup& group : groups) {
    for (Duplicate& file : group.others) {
      if (file.is_movable()) leaving[file.path] = &file;
    }
  }
  const auto stays = [&](const std::string& path) {
    return !leaving.contains(path) || !leaving[path]->is_movable();
  };
  for (const auto& [path, file] : leaving) {
    const std::vector<std::string> partners = companions.partners_of(path);
    const auto staying = std::ranges::find_if(partners, stays);
    const auto takes_its_place = [&, &path = path](const std::string& other) {
      return stays(other) && kind_by_name(other) == kind_by_name(path);
    };
    if (staying != partners.end() && std::ranges::none_of(companions.namesakes_of(path), takes_its_place))
      file->spared = "it is one photo with " + fs::path(*staying).filename().string();
  }
}

}  // namespace

Options options_of(DuplicatesOptions& options) {
  return {
      list_option("under", "FOLDER", options.under,
                  "Look only at the files in this folder; it may be given several times"),
      list_option(
          "protect", "FOLDER", options.protect,
          "Prefer the files in this folder as keepers, and never move them; it may be given several times"),
      list_option("keep", "FILE", options.keep,
                  "Make this copy the keeper of its group; it may be given several times")};
}

std::vector<DuplicateGroup> find_duplicates(const Index& index, const DuplicatesOptions& options,
                                            const Monitor& monitor) {
  Companions companions;
  Contents contents(index, options, companions);
  std::vector<DuplicateGroup> groups;
  std::vector<bool> is_grouped(contents.size());
  for (const PhotoGroup& found : group_photos(index, contents, monitor)) {
    groups.push_back(group_of(contents, found.keeper, found.members));
    is_grouped[found.keeper] = true;
    for (const PhotoGroup::Member& member : found.members) is_grouped[member.photo] = true;
  }
  for (MemberId content = 0; content < contents.size(); ++content) {
    monitor.throw_if_cancelled();
    if (!is_grouped[content] && contents.has_twins(content))
      groups.push_back(group_of(contents, content, {}));
  }
  std::ranges::sort(groups, {},
                    [](const DuplicateGroup& group) -> const std::string& { return group.keep.path; });
  keep_partners_together(groups, companions);
  if (const auto& [count, path] = contents.absent(); count > 0) {
    monitor.advise(
        worded("left out {} that may have duplicates, such as {}: out of reach or changed; plug the drive "
               "in, or run bow-build-index",
               counted(count, "file"), path));
  }
  return groups;
}

uint64_t movable_bytes(std::span<const DuplicateGroup> groups) {
  uint64_t bytes = 0;
  for (const DuplicateGroup& group : groups) {
    for (const Duplicate& file : group.others) bytes += file.is_movable() ? file.bytes : 0;
  }
  return bytes;
}

}  // namespace bow
