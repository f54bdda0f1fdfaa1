#include "bow/search/duplicates/leads.h"

#include <algorithm>
#include <cmath>

#include "bow/base/parallel.h"
#include "bow/search/pairing/neighbours.h"

namespace bow {
namespace {

/// Versions of one exposure share so many features that a few of them will do.
constexpr SignatureTable::Effort kLeadsEffort{.features = 160, .window = 128, .flipped_features = 64};
constexpr float kLeastScore = 3 * kScoreOfAVote;
constexpr float kLeastMirroredScore = 2 * kScoreOfAVote;
constexpr size_t kMostLeads = 8;
constexpr size_t kMostFarLeads = 3;

/// A photo with fewer features than this in the index may have copies that its features do not find.
constexpr size_t kFewFeatures = 250;
/// It is compared with this many photos on either side in the order of their tones.
constexpr ptrdiff_t kToneWindow = 400;
constexpr float kMostToneDistance = 3;
constexpr size_t kMostToneLeads = 4;

/// What neither resizing nor turning changes: the ratio of the sides, and the mean and the deviation of each
/// of L*, a* and b*.
struct Tones {
  Tones(const Appearance& appearance, Size size)
      : aspect(std::abs(std::log(static_cast<float>(size.width) / static_cast<float>(size.height)))) {
    for (size_t c = 0; c < 3; ++c) {
      float squares = 0;
      for (const auto& colour : appearance.palette) {
        moments[c] += static_cast<float>(colour[0] * colour[c + 1]) / 255;
        squares += static_cast<float>(colour[0] * colour[c + 1] * colour[c + 1]) / 255;
      }
      moments[3 + c] = std::sqrt(std::max(0.0F, squares - moments[c] * moments[c]));
    }
  }

  float distance(const Tones& other) const {
    constexpr float kAspectWeight = 100;
    float squares = std::pow(kAspectWeight * (aspect - other.aspect), 2.0F);
    for (size_t i = 0; i < moments.size(); ++i)
      squares += (moments[i] - other.moments[i]) * (moments[i] - other.moments[i]);
    return std::sqrt(squares);
  }

  float aspect;
  std::array<float, 6> moments{};
};

/// A sky has no features, and a thumbnail few. Their copies lie near them when the photos are sorted by tone.
void add_leads_by_tone(const Snapshot& snapshot, std::span<const ItemId> photos,
                       std::span<std::vector<LeadTo>> leads) {
  std::vector<std::pair<Tones, MemberId>> order;
  for (const ItemId photo : photos)
    order.emplace_back(Tones(snapshot.appearance(photo), snapshot.item_size(photo)),
                       static_cast<MemberId>(order.size()));
  // Copies may fall on either side of the border between two bands, so there are two sets of bands.
  for (const float offset : {0.0F, 0.5F}) {
    std::ranges::sort(order, {}, [&](const auto& entry) {
      const auto& moments = entry.first.moments;
      const auto band = [&](size_t i) {
        return static_cast<int>(moments[i] / (2 * kMostToneDistance) + offset);
      };
      return std::tuple(band(1), band(2), band(3), moments[0], entry.second);
    });
    parallel_runs(order.size(), 1024, [&](size_t begin, size_t end) {
      for (auto at = static_cast<ptrdiff_t>(begin); at < static_cast<ptrdiff_t>(end); ++at) {
        const auto& [tones, member] = order[at];
        if (snapshot.feature_count(photos[member]) >= kFewFeatures) continue;
        std::vector<std::pair<float, MemberId>> near;
        for (ptrdiff_t i = std::max<ptrdiff_t>(0, at - kToneWindow);
             i < std::min(std::ssize(order), at + kToneWindow); ++i) {
          const float distance = tones.distance(order[i].first);
          if (i != at && distance <= kMostToneDistance) near.emplace_back(distance, order[i].second);
        }
        std::ranges::sort(near);
        for (const auto& [distance, other] : std::span(near).first(std::min(near.size(), kMostToneLeads))) {
          const auto is_known = [other = other](const LeadTo& lead) {
            return lead.other == other && !lead.lead.by_features;
          };
          if (std::ranges::none_of(leads[member], is_known)) leads[member].push_back({other, {}});
        }
      }
    });
  }
}

}  // namespace

std::vector<std::vector<LeadTo>> find_leads(const Snapshot& snapshot, std::span<const ItemId> photos,
                                            const Monitor& monitor) {
  std::vector<std::vector<LeadTo>> leads(photos.size());
  const SignatureTable table(snapshot, photos, kLeadsEffort, monitor);
  for_each_member(photos.size(), "Finding candidates", monitor, [&](MemberId member) {
    const std::vector<Scored> plain = table.similar_to(member);
    for (const Scored& other : std::span(plain).first(std::min(plain.size(), kMostLeads))) {
      if (other.score >= kLeastScore) leads[member].push_back({other.member, {true, false}});
    }
    for (const Scored& other : far_neighbours(plain, kMostFarLeads, kMostLeads))
      leads[member].push_back({other.member, {true, false}});
    for (const Scored& other : flipped_neighbours(table, member, {.mirrored = true}, plain)) {
      if (other.score >= kLeastMirroredScore) leads[member].push_back({other.member, {true, true}});
    }
  });
  add_leads_by_tone(snapshot, photos, leads);
  snapshot.require_intact();
  return leads;
}

}  // namespace bow
