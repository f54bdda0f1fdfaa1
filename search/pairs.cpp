#include "bow/search/pairs.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>

#include "bow/base/parallel.h"

namespace bow {
namespace {

/// Two photos, by their places in the order of paths.
struct Link {
  uint32_t first;
  uint32_t second;
  float score;
  int inliers;
};

std::vector<Link> find_links(const Index& index, const PairsOptions& options, const Monitor& monitor) {
  const Snapshot& snapshot = index.snapshot();
  const auto& photos = index.photos();
  const std::vector<PhotoId> candidates = snapshot.photos();
  std::vector<uint32_t> place(snapshot.id_count());
  for (uint32_t i = 0; i < photos.size(); ++i) place[photos[i].second] = i;

  std::vector<Link> links;
  const auto work = [&](size_t i) -> Finish {
    const Query query = query_from_index(snapshot, photos[i].second);
    std::vector<Ranked> ranking =
        best_of(snapshot, candidates, asmk_scores(snapshot, query.views[0].bag), options.top + 1);
    std::erase_if(
        ranking, [&](const Ranked& ranked) { return ranked.photo == photos[i].second || ranked.score <= 0; });
    ranking.resize(std::min(ranking.size(), options.top));
    if (options.verify) verify_all(Verifier(snapshot, query), ranking);
    return [&, i, ranking = std::move(ranking)] {
      for (const Ranked& ranked : ranking) {
        if (options.verify && !ranked.verdict.match) continue;
        const auto [first, second] = std::minmax({static_cast<uint32_t>(i), place[ranked.photo]});
        links.push_back({first, second, ranked.score, ranked.verdict.inliers});
      }
      monitor.progress("Pairing", i + 1, photos.size());
    };
  };
  parallel_ordered(photos.size(), work, monitor.cancelled);
  monitor.throw_if_cancelled();
  const auto ends = [](const Link& link) { return std::pair(link.first, link.second); };
  std::sort(links.begin(), links.end(), [&](const Link& a, const Link& b) {
    return std::tuple(ends(a), b.inliers, b.score) < std::tuple(ends(b), a.inliers, a.score);
  });
  links.erase(std::unique(links.begin(), links.end(),
                          [&](const Link& a, const Link& b) { return ends(a) == ends(b); }),
              links.end());
  return links;
}

}  // namespace

Options options_of(PairsOptions& options) {
  return {count_option("top", options.top, 1, UINT32_MAX, "Partners for each photo"),
          flag_option("verify", options.verify, "Keep only the pairs that geometry confirms")};
}

std::vector<Pair> find_pairs(const Index& index, const PairsOptions& options, const Monitor& monitor) {
  const auto& photos = index.photos();
  std::vector<Pair> pairs;
  for (const Link& link : find_links(index, options, monitor)) {
    pairs.push_back({photos[link.first].first, photos[link.second].first, link.score, link.inliers});
  }
  return pairs;
}

std::vector<std::vector<std::string>> find_groups(const Index& index, PairsOptions options,
                                                  const Monitor& monitor) {
  options.verify = true;
  const auto& photos = index.photos();
  boost::disjoint_sets_with_storage<> sets(photos.size());
  for (const Link& link : find_links(index, options, monitor))
    sets.union_set(size_t{link.first}, size_t{link.second});
  std::vector<std::vector<std::string>> groups(photos.size());
  for (size_t i = 0; i < photos.size(); ++i) groups[sets.find_set(i)].push_back(photos[i].first);
  std::erase_if(groups, [](const auto& group) { return group.size() < 2; });
  std::sort(groups.begin(), groups.end(),
            [](const auto& a, const auto& b) { return a.size() != b.size() ? a.size() > b.size() : a < b; });
  return groups;
}

std::string default_root(const Index& index) {
  const auto& photos = index.photos();
  if (photos.empty()) return "/";
  fs::path root = fs::path(photos.front().first).parent_path();
  while (!is_under(photos.back().first, root.native())) root = root.parent_path();
  for (const std::string& folder : index.commit().manifest.folders) {
    if (is_under(root.native(), folder)) return folder;
  }
  return root.string();
}

std::string name_under(const std::string& path, const std::string& root) {
  if (!is_under(path, root) || path == root) {
    throw Error(fmt::format("{} lies outside {}; give --root a folder that holds every photo", path, root));
  }
  return path.substr(root == "/" ? 1 : root.size() + 1);
}

std::string colmap_name(const std::string& path, const std::string& root) {
  std::string name = name_under(path, root);
  // COLMAP splits a line at white space, skips one that starts with #, and reads \ as /.
  if (name.find_first_of(" \t\n\r\v\f\\") != std::string::npos || name.starts_with('#')) {
    throw Error(
        fmt::format("a COLMAP match list cannot carry the name '{}', for its white space, backslash or "
                    "leading #; rename it, or use --json",
                    name));
  }
  return name;
}

}  // namespace bow
