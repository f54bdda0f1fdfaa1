#include "bow/search/pairs.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>

#include "bow/base/support/wording.h"
#include "bow/extract/media/folder_listing.h"
#include "bow/search/index_state.h"
#include "bow/search/pairing/links.h"
#include "bow/search/pairing/name_groups.h"

namespace bow {
namespace {

constexpr Kinds kSinglePictures = kinds_of({Kind::kPhoto, Kind::kRaw});

/// The photos that take part, in the order of their paths.
struct Members {
  std::vector<ItemId> photos;
  std::vector<std::string> names;
};

using SkipReason = std::function<std::string(const std::string& name)>;

/// `skip_reason` gives the reason to skip a photo, if there is one.
Members members_of(
    const Index& index, const std::string& given_root, Kinds kinds, const Monitor& monitor,
    const SkipReason& skip_reason = [](const std::string&) { return ""; }) {
  const std::string root = given_root.empty() ? "" : known_path(index, given_root);
  const size_t outside =
      root.empty() ? 0 : index.photos().size() - photos_under(index, root, option_name("root")).size();
  Members members;
  std::vector<std::string> missing;
  size_t others = 0;
  for (const auto& [path, photo] : index.photos()) {
    if (!root.empty() && !is_under(path, root)) continue;
    std::string name = root.empty() ? path : name_under(path, root);
    if (!includes(kinds, snapshot_of(index).location(photo).kind)) {
      ++others;
    } else if (const std::string reason = skip_reason(name); !reason.empty()) {
      monitor.skipped(path, reason);
    } else if (index.photo(photo).displaced) {
      monitor.skipped(path, "its drive is unplugged, and the file at its path is another photo");
    } else {
      if (stamp_of(path) == 0) missing.push_back(path);
      members.photos.push_back(photo);
      members.names.push_back(std::move(name));
    }
  }
  if (outside > 0) monitor.notice(fmt::format("left out {} outside {}", counted(outside, "photo"), root));
  if (others > 0)
    monitor.notice(fmt::format("left out {} of other kinds than {}", counted(others, "file"),
                               fmt::join(names_of(kinds), " and ")));
  if (!missing.empty()) {
    monitor.advise(
        worded("cannot find {} of the index, such as {}; if the photos have changed, run bow-build-index",
               counted(missing.size(), "photo"), missing[0]));
  }
  return members;
}

void name_the_unpaired(const Members& members, std::span<const Link> links, const Monitor& monitor) {
  std::vector<bool> paired(members.photos.size());
  for (const Link& link : links) paired[link.first] = paired[link.second] = true;
  const auto first = std::find(paired.begin(), paired.end(), false);
  if (first == paired.end()) return;
  monitor.notice(fmt::format("found no partner for {}, such as {}",
                             counted(std::count(first, paired.end(), false), "photo"),
                             members.names[first - paired.begin()]));
}

std::vector<Link> links_of(const Snapshot& snapshot, const Members& members, const PairsOptions& options,
                           const Monitor& monitor) {
  std::vector<Link> links = find_links(snapshot, members.photos, options, monitor);
  name_the_unpaired(members, links, monitor);
  return links;
}

/// COLMAP splits a line at white space, skips one that starts with #, and reads \ as /.
std::string colmap_skip_reason(const std::string& name) {
  if (name.find_first_of(" \t\n\r\v\f\\") == std::string::npos && !name.starts_with('#')) return "";
  return "a COLMAP match list cannot carry a name with white space, a backslash or a leading #; rename it";
}

}  // namespace

Options options_of(PairsOptions& options) {
  return {count_option("top", options.top, 1, UINT32_MAX, "Partners for each photo"),
          flag_option("verify", options.verify, "Keep only the pairs that geometry confirms"),
          text_option("root", "DIR", options.root,
                      "Pair the photos in this folder, and name them from it: COLMAP's --image_path")};
}

std::vector<Pair> find_pairs(const Index& index, const PairsOptions& options, const Monitor& monitor) {
  const Members members = members_of(index, options.root, kSinglePictures, monitor);
  std::vector<Pair> pairs;
  for (const Link& link : links_of(snapshot_of(index), members, options, monitor)) {
    pairs.push_back({members.names[link.first], members.names[link.second], link.score,
                     options.verify ? std::optional(link.inliers) : std::nullopt});
  }
  return pairs;
}

std::vector<std::vector<std::string>> find_groups(const Index& index, PairsOptions options,
                                                  const Monitor& monitor) {
  options.verify = true;
  const Members members = members_of(index, options.root, kSinglePictures, monitor);
  const size_t count = members.photos.size();
  boost::disjoint_sets_with_storage<> sets(count);
  for (const Link& link : links_of(snapshot_of(index), members, options, monitor))
    sets.union_set(size_t{link.first}, size_t{link.second});
  NamesByPart parts;
  for (size_t i = 0; i < count; ++i) parts[sets.find_set(i)].push_back(members.names[i]);
  return sorted_groups(std::move(parts)).groups;
}

MatchList match_list(const Index& index, PairsOptions options, const Monitor& monitor) {
  if (options.root.empty() && !index.photos().empty()) options.root = common_folder(index);
  const Members members =
      members_of(index, options.root, kinds_of({Kind::kPhoto}), monitor, colmap_skip_reason);
  if (members.photos.empty() && !index.photos().empty())
    throw Error("no photo has a name that a COLMAP match list can carry",
                worded("rename them, or give --root the folder that holds them"));
  MatchList list{"", 0, options.root};
  for (const Link& link : links_of(snapshot_of(index), members, options, monitor)) {
    list.text += members.names[link.first] + ' ' + members.names[link.second] + '\n';
    ++list.pairs;
  }
  return list;
}

}  // namespace bow
