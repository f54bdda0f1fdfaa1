#include "bow/search/pairing/links.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "bow/search/pairing/neighbours.h"

namespace bow {
namespace {

constexpr SignatureTable::Effort kLinksEffort{
    .features = kMostFeatures, .window = 768, .flipped_features = 300};

/// A link, from the photo that found it.
struct Finding {
  MemberId from;
  Scored to;

  std::pair<MemberId, MemberId> ends() const { return std::minmax(from, to.member); }
};

/// For each member, the last one before it with the same bytes, or itself.
std::vector<MemberId> earlier_twins(const Snapshot& snapshot, std::span<const ItemId> members) {
  std::unordered_map<uint64_t, MemberId> latest;
  std::vector<MemberId> twins;
  for (MemberId member = 0; member < members.size(); ++member)
    twins.push_back(
        std::exchange(latest.try_emplace(snapshot.content(members[member]), member).first->second, member));
  return twins;
}

/// Each pair once, from the photo that gave it the higher score. They are sorted by that photo.
std::vector<Finding> find_pairs_once(const Snapshot& snapshot, std::span<const ItemId> members,
                                     const PairsOptions& options, const Monitor& monitor) {
  const std::vector<MemberId> twins = earlier_twins(snapshot, members);
  std::vector<Finding> findings;
  const auto neighbours = find_neighbours(SignatureTable(snapshot, members, kLinksEffort, monitor),
                                          options.top, options.verify, monitor);
  for (MemberId member = 0; member < members.size(); ++member) {
    for (const Scored& other : neighbours[member]) findings.push_back({member, other});
    // Files with the same bytes belong together even if they have no features.
    if (neighbours[member].empty() && twins[member] != member)
      findings.push_back({member, {twins[member], kScoreOfAVote}});
  }
  const auto is_flipped = [](const Finding& finding) { return finding.to.transform != QueryTransform(); };
  std::ranges::sort(findings, [&](const Finding& a, const Finding& b) {
    return std::tuple(a.ends(), is_flipped(b), b.to.score, a.from) <
           std::tuple(b.ends(), is_flipped(a), a.to.score, b.from);
  });
  findings.erase(std::unique(findings.begin(), findings.end(),
                             [](const Finding& a, const Finding& b) { return a.ends() == b.ends(); }),
                 findings.end());
  std::ranges::stable_sort(findings, {}, &Finding::from);
  return findings;
}

Link link_of(const Finding& finding, int inliers = 0) {
  return {finding.ends().first, finding.ends().second, finding.to.score, inliers};
}

/// `findings` are all from one photo.
std::vector<Link> confirmed(const Snapshot& snapshot, std::span<const ItemId> members,
                            std::span<const Finding> findings) {
  if (findings.empty()) return {};
  std::vector<QueryTransform> flips;
  std::ranges::copy_if(std::span(kQueryTransforms).subspan(1), std::back_inserter(flips),
                       [&](QueryTransform flip) {
                         return std::ranges::any_of(
                             findings, [&](const Finding& finding) { return finding.to.transform == flip; });
                       });
  const PreparedQuery query = flipped_query(snapshot, members[findings[0].from], flips, kMostFeatures);
  const Verifier verifier(snapshot, query);
  std::vector<Link> links;
  for (const Finding& finding : findings) {
    const Verdict verdict = verifier.verify(members[finding.to.member]);
    if (verdict.match) links.push_back(link_of(finding, verdict.inliers));
  }
  return links;
}

}  // namespace

std::vector<Link> find_links(const Snapshot& snapshot, std::span<const ItemId> members,
                             const PairsOptions& options, const Monitor& monitor) {
  const std::vector<Finding> findings = find_pairs_once(snapshot, members, options, monitor);
  std::vector<Link> links;
  if (options.verify) {
    std::vector<std::vector<Link>> by_member(members.size());
    for_each_member(members.size(), "Verifying", monitor, [&](MemberId member) {
      const auto start_of = [&](MemberId from) {
        return std::ranges::lower_bound(findings, from, {}, &Finding::from);
      };
      by_member[member] = confirmed(snapshot, members, {start_of(member), start_of(member + 1)});
    });
    for (const std::vector<Link>& found : by_member) links.insert(links.end(), found.begin(), found.end());
  } else {
    for (const Finding& finding : findings) links.push_back(link_of(finding));
  }
  std::ranges::sort(links, {}, [](const Link& link) { return std::pair(link.first, link.second); });
  snapshot.require_intact();
  return links;
}

}  // namespace bow
