#include "bow/search/pairs.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>

#include "bow/base/parallel.h"
#include "bow/base/support/wording.h"
#include "bow/extract/media/folder_listing.h"
#include "bow/search/index_state.h"
#include "bow/search/instance/neighbours.h"

namespace bow {
namespace {

constexpr Kinds kSinglePictures = kinds_of({Kind::kPhoto, Kind::kRaw});

/// The photos that take part, in the order of their paths.
struct Members {
  std::vector<ItemId> photos;
  std::vector<std::string> names;
};

/// Two members.
struct Link {
  uint32_t first;
  uint32_t second;
  float score;
  int inliers;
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

std::vector<Link> find_links(const Snapshot& snapshot, const Members& members, const PairsOptions& options,
                             const Monitor& monitor) {
  std::vector<uint32_t> place(snapshot.id_count());
  for (uint32_t i = 0; i < members.photos.size(); ++i) place[members.photos[i]] = i;
  std::vector<Link> links;
  const auto work = [&](size_t i) -> Finish {
    return [&, i,
            neighbours =
                neighbours_of(snapshot, members.photos[i], members.photos, options.top, options.verify)] {
      for (const Ranked& neighbour : neighbours) {
        const auto [first, second] = std::minmax({static_cast<uint32_t>(i), place[neighbour.photo]});
        links.push_back({first, second, neighbour.score, neighbour.verdict.inliers});
      }
      monitor.progress("Pairing", i + 1, members.photos.size());
    };
  };
  parallel_ordered(members.photos.size(), work, monitor.cancelled);
  monitor.throw_if_cancelled();
  const auto ends = [](const Link& link) { return std::pair(link.first, link.second); };
  std::sort(links.begin(), links.end(), [&](const Link& a, const Link& b) {
    return std::tuple(ends(a), b.inliers, b.score) < std::tuple(ends(b), a.inliers, a.score);
  });
  links.erase(std::unique(links.begin(), links.end(),
                          [&](const Link& a, const Link& b) { return ends(a) == ends(b); }),
              links.end());
  snapshot.require_intact();
  name_the_unpaired(members, links, monitor);
  return links;
}

/// The deepest folder that holds the indexed folders.
std::string default_root(const Index& index) {
  const auto& photos = index.photos();

  fs::path root = fs::path(photos.front().first).parent_path();
  while (!is_under(photos.back().first, root.native())) root = root.parent_path();
  for (const std::string& folder : state_of(index).commit.manifest.places.folders) {
    if (is_under(root.native(), folder)) return folder;
  }
  return root.string();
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
  for (const Link& link : find_links(snapshot_of(index), members, options, monitor)) {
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
  for (const Link& link : find_links(snapshot_of(index), members, options, monitor))
    sets.union_set(size_t{link.first}, size_t{link.second});
  std::vector<std::vector<std::string>> groups(count);
  for (size_t i = 0; i < count; ++i) groups[sets.find_set(i)].push_back(members.names[i]);
  std::erase_if(groups, [](const auto& group) { return group.size() < 2; });
  std::sort(groups.begin(), groups.end(),
            [](const auto& a, const auto& b) { return a.size() != b.size() ? a.size() > b.size() : a < b; });
  return groups;
}

MatchList match_list(const Index& index, PairsOptions options, const Monitor& monitor) {
  if (options.root.empty() && !index.photos().empty()) options.root = default_root(index);
  const Members members =
      members_of(index, options.root, kinds_of({Kind::kPhoto}), monitor, colmap_skip_reason);
  if (members.photos.empty() && !index.photos().empty())
    throw Error("no photo has a name that a COLMAP match list can carry",
                worded("rename them, or give --root the folder that holds them"));
  MatchList list{"", 0, options.root};
  for (const Link& link : find_links(snapshot_of(index), members, options, monitor)) {
    list.text += members.names[link.first] + ' ' + members.names[link.second] + '\n';
    ++list.pairs;
  }
  return list;
}

}  // namespace bow
