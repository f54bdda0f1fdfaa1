#include "bow/search/duplicates.h"

#include <algorithm>

#include "bow/base/support/wording.h"
#include "bow/extract/media/file_kind.h"
#include "bow/search/duplicates/contents.h"

namespace bow {
namespace {

std::string reason_to_spare(const PresentFile& file, bool has_more_detail) {
  if (file.is_protected) return "it is protected";
  if (file.is_link) return "it is a link";
  if (file.is_linked_to) return "a link leads to it";
  return has_more_detail ? "it has more detail than the keeper" : "";
}

void add_files(DuplicateGroup& group, std::span<const PresentFile> files, const PhotoComparison::Role& role,
               bool has_more_detail) {
  for (const PresentFile& file : files) {
    const Relation relation = role.relation.value_or(Relation::kIdentical);
    group.others.push_back({file, relation,
                            relation <= Relation::kCopy ? reason_to_spare(file, has_more_detail) : "",
                            role.in_keeper, role.changes});
  }
}

DuplicateGroup group_of(Contents& contents, size_t keeper, std::span<const PhotoGroup::Member> members) {
  const std::vector<PresentFile>& twins = contents.files_of(keeper);
  DuplicateGroup group{twins[0], {}};
  add_files(group, std::span(twins).subspan(1), {}, false);
  for (const PhotoGroup::Member& member : members)
    add_files(group, contents.files_of(member.photo), member.role, member.has_more_detail);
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
          "Prefer the files in this folder as keepers, and never move them; it may be given several times")};
}

std::vector<DuplicateGroup> find_duplicates(const Index& index, const DuplicatesOptions& options,
                                            const Monitor& monitor) {
  Companions companions;
  Contents contents(index, options, companions);
  std::vector<DuplicateGroup> groups;
  std::vector<bool> is_grouped(contents.size());
  for (const PhotoGroup& found : group_photos(index, contents.photos(), contents, monitor)) {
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
