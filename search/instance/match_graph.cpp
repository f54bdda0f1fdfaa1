#include "bow/search/instance/match_graph.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "bow/base/parallel.h"
#include "bow/search/instance/points.h"
#include "bow/search/instance/subject.h"

namespace bow {
namespace {

// Each step scans the inverted file, so a large collection gets fewer. They are taken a round at a time, in
// parallel.
constexpr size_t kMostSteps = 40;
constexpr size_t kStepsPerRound = 4;
constexpr size_t kMostItemsScanned = 1'000'000;

// A step aligns its best results, until this many in a row have failed.
constexpr size_t kMostFailures = 3;
constexpr size_t kMostAlignments = 12;
// A result seldom aligns unless its words have these points, or this many votes. Points alone would not do
// where most photos are related, since the typical one then scores high.
constexpr float kPointsToAlign = 5;
constexpr float kVotesToAlign = 4;

// A link that may well be true is good enough to rank by. A chain confirms if the subject has stayed in view,
// and the product of its probabilities is that of a match. The subject is lost more often than a link is
// wrong, so each doubt counts twice.
constexpr float kProbabilityToRank = 0.3F;
constexpr float kDoubtPerLink = 2;
/// Even a sure link loses the subject now and then, so a long chain counts less than a short one.
constexpr float kSubjectKept = 0.985F;
constexpr float kVisibleToRank = 0.1F;
constexpr float kVisibleToConfirm = 0.5F;

/// Unrelated photos get up to this many points above the typical one.
constexpr float kChancePoints = 3;
/// The same for their embeddings, in standard deviations.
constexpr float kChanceLikeness = 2;
/// A photo whose chain has this much evidence passes on its points in full.
constexpr float kFullEvidence = 60;
/// One step gives a photo at most this many points, and half of them for a word score of kHalfwayPoints.
constexpr float kPointsPerStep = 12;
constexpr float kHalfwayPoints = 15;
constexpr float kPointsPerChainEvidence = 0.08F;
/// A photo that an earlier step gave this many points is half as urgent to follow, since it shows less that
/// is new.
constexpr float kFamiliarPoints = 5;

/// A photo in which the subject has been located, though perhaps not surely enough for a match.
struct Node {
  ItemId photo = 0;
  Verdict verdict;
  Subject subject = {};  ///< only if the verdict has a `via`
  bool followed = false;
};

float weight_of(const Node& node) {
  return node.verdict.copy ? 1 : std::min(1.0F, node.verdict.evidence / kFullEvidence);
}

/// The probability of the chain up to a node, which a further link can only lower.
float chain_probability(const Node& node) {
  return node.verdict.via ? node.verdict.probability : std::pow(node.verdict.probability, kDoubtPerLink);
}

/// The verdict on a photo that `link` ties to `from`.
Verdict chained(const Node& from, const Verdict& link, const Sighting& sighting) {
  const bool in_view = sighting.agrees && sighting.subject.visible >= kVisibleToConfirm;
  const float probability =
      in_view ? kSubjectKept * chain_probability(from) * std::pow(link.probability, kDoubtPerLink) : 0;
  return {.match = probability >= kVerdict.least_probability,
          .transform = from.verdict.transform,
          .inliers = std::min(link.inliers, from.verdict.inliers),
          .evidence = std::min(link.evidence, from.verdict.evidence),
          .probability = probability,
          .outline = sighting.subject.outline,
          .via = from.photo,
          .in_query = from.verdict.in_query};
}

/// What the search for one node has found.
struct Step {
  Scores word_points;  ///< above those of the typical photo, with those for the embedding
  std::vector<Node> reached;
  std::vector<ItemId> known;   ///< nodes that it found again
  std::vector<ItemId> beside;  ///< photos that share something with the node, but not the subject
  float subject_share = 0;     ///< of the node's features
};

class Walker {
 public:
  explicit Walker(const WalkInput& input) : in_(input) {
    for (const Ranked& match : input.matches)
      nodes_[match.photo] = {.photo = match.photo, .verdict = match.verdict, .followed = adds_nothing(match)};
    for (const Ranked& ranked : input.unconfirmed) direct_[ranked.photo] = ranked;
  }

  Walk run() {
    const size_t budget = std::clamp(kMostItemsScanned / in_.snapshot.size(), kStepsPerRound, kMostSteps);
    for (size_t taken = 0; taken < budget && walk_.matches.size() < in_.wanted;) {
      const std::vector<Node*> round = next_round();
      if (round.empty()) break;
      std::vector<Step> steps(round.size());
      parallel_for(round.size(), [&](size_t i) { steps[i] = follow(*round[i]); });
      for (size_t i = 0; i < round.size(); ++i) add_points(*round[i], steps[i]);
      add_nodes(steps);
      taken += round.size();
    }
    for (const float square : squared_points_) walk_.points.push_back(std::sqrt(square));
    for (const auto& [photo, ranked] : direct_) {
      const auto node = nodes_.find(photo);
      if (node != nodes_.end() && node->second.verdict.match) continue;
      if (node != nodes_.end())
        walk_.points[photo] += kPointsPerChainEvidence * node->second.verdict.evidence;
      walk_.unconfirmed.push_back(ranked);
    }
    return std::move(walk_);
  }

 private:
  /// The query's own file adds only what lies around a region.
  bool adds_nothing(const Ranked& match) const {
    const Size size = in_.snapshot.item_size(match.photo);
    return in_.verifier.is_query(match.photo) && (in_.area == whole_of(size) || match.verdict.inliers == 0);
  }

  /// The surest nodes go first, unless an earlier step has found them so easily that they look the same.
  std::vector<Node*> next_round() {
    const auto urgency = [&](const Node* node) {
      const float familiarity = most_word_points_.empty() ? 0 : most_word_points_[node->photo];
      return weight_of(*node) / (kFamiliarPoints + familiarity);
    };
    std::vector<Node*> open;
    for (auto& [photo, node] : nodes_) {
      if (!node.followed) open.push_back(&node);
    }
    std::ranges::sort(open, [&](const Node* a, const Node* b) {
      if (urgency(a) != urgency(b)) return urgency(a) > urgency(b);
      return ranks_before(in_.snapshot, a->photo, a->verdict.evidence, b->photo, b->verdict.evidence);
    });
    open.resize(std::min(open.size(), kStepsPerRound));
    for (Node* node : open) node->followed = true;
    return open;
  }

  /// Those that are matches already are left out.
  std::vector<Ranked> best_results(const Node& node, const Scores& points) const {
    const size_t matches = in_.matches.size() + walk_.matches.size();
    std::vector<Ranked> results =
        best_of(in_.snapshot, in_.candidates, points, kMostAlignments + matches + 1);
    std::erase_if(results, [&](const Ranked& result) {
      const auto known = nodes_.find(result.photo);
      return result.photo == node.photo || (known != nodes_.end() && known->second.verdict.match);
    });
    results.resize(std::min(results.size(), kMostAlignments));
    return results;
  }

  /// The whole photo is searched for, since a far view may show too little of the subject to be found by
  /// that.
  Step follow(const Node& node) const {
    const PreparedQuery query = query_from_index(in_.snapshot, node.photo);
    const Scores scores = in_.score_words(query.variants[0]);
    Step step{scores, {}, {}, {}};
    const float typical = standardise(step.word_points, in_.snapshot);
    for (float& points : step.word_points) points -= typical;

    const Subject subject = node.verdict.via
                                ? node.subject
                                : subject_of(in_.verifier.align(node.photo, corners_of(in_.area)), in_.area);
    const SubjectFeatures features(subject, query.variants[0].terms);
    step.subject_share = features.share();
    const Scores likeness =
        embedding_deviations(in_.snapshot, in_.snapshot.embedding(node.photo, in_.embedding_model));
    // An embedding describes the whole photo, and so says less where the subject is small.
    for (ItemId photo = 0; photo < likeness.size(); ++photo)
      step.word_points[photo] +=
          std::sqrt(step.subject_share) * std::max(0.0F, likeness[photo] - kChanceLikeness);
    const Verifier verifier(in_.snapshot, query);
    const bool may_confirm = chain_probability(node) >= kVerdict.least_probability;
    size_t failures = 0;
    for (const Ranked& result : best_results(node, step.word_points)) {
      if (result.score < kPointsToAlign && scores[result.photo] < kVotesToAlign * kScoreOfAVote) break;
      // Aligning a photo that has been reached already pays only if that may confirm it.
      if (!may_confirm && nodes_.contains(result.photo)) {
        step.known.push_back(result.photo);
        continue;
      }
      const Alignment link = verifier.align(result.photo, subject.outline);
      if (link.verdict.probability < kProbabilityToRank) {
        if (++failures == kMostFailures) break;
        continue;
      }
      failures = 0;
      Sighting sighting = features.sighting(link, in_.snapshot.item_size(result.photo));
      if (sighting.subject.visible < kVisibleToRank || sighting.absent) {
        step.beside.push_back(result.photo);
      } else {
        // A match in which the subject is too far away to be seen cannot tell whether a nearer view shows it.
        const Verdict verdict = chained(node, link.verdict, sighting);
        step.reached.push_back(
            {result.photo, verdict, std::move(sighting.subject), verdict.match && !sighting.seen});
      }
    }
    return step;
  }

  /// The points of the steps add as squares, so that one clear link is worth several faint ones.
  void add_points(const Node& node, const Step& step) {
    const Scores& points = step.word_points;
    squared_points_.resize(points.size());
    most_word_points_.resize(points.size());
    // A photo that was not aligned shows the subject about as often as those that were. Where few were, the
    // size of the subject decides: what resembles a page of text seldom shows the small picture on it.
    const auto with_subject = static_cast<float>(step.reached.size() + step.known.size());
    const float share = (std::sqrt(step.subject_share) + with_subject) /
                        (1 + with_subject + static_cast<float>(step.beside.size()));
    std::map<ItemId, float> aligned = {{node.photo, 1}};
    for (const Node& reached : step.reached) aligned[reached.photo] = 1;
    for (const ItemId photo : step.known) aligned[photo] = 1;
    for (const ItemId photo : step.beside) aligned[photo] = 0;
    for (ItemId photo = 0; photo < points.size(); ++photo) {
      const float excess = points[photo] - kChancePoints;
      if (excess <= 0) continue;
      most_word_points_[photo] = std::max(most_word_points_[photo], points[photo]);
      const auto known = aligned.find(photo);
      const float earned = (known != aligned.end() ? known->second : share) * weight_of(node) *
                           kPointsPerStep * excess / (excess + kHalfwayPoints);
      squared_points_[photo] += earned * earned;
    }
  }

  /// Each photo keeps its best chain, and is verified against the query too, whose own verdict comes first.
  void add_nodes(std::span<Step> steps) {
    std::vector<Ranked> round;
    for (Step& step : steps) {
      for (Node& node : step.reached) {
        const ItemId photo = node.photo;
        if (std::ranges::count(round, photo, &Ranked::photo) == 0)
          round.push_back(direct_.try_emplace(photo, Ranked{photo, 0, {}, {}}).first->second);
        Node& known = nodes_[photo];
        if (std::pair(node.verdict.match, node.verdict.evidence) <=
            std::pair(known.verdict.match, known.verdict.evidence))
          continue;
        // What was followed as a doubtful node may confirm more as a match.
        node.followed |= known.followed && known.verdict.match == node.verdict.match;
        known = std::move(node);
      }
    }
    verify_all(in_.verifier, round);
    std::vector<Ranked> matches;
    for (const Ranked& ranked : round) {
      direct_[ranked.photo] = ranked;
      Verdict& verdict = nodes_[ranked.photo].verdict;

      if (ranked.verdict.match) verdict = ranked.verdict;
      if (verdict.match) matches.push_back({ranked.photo, ranked.verdict.evidence, {}, verdict, true});
    }
    sort_ranking(in_.snapshot, matches);
    walk_.matches.insert(walk_.matches.end(), matches.begin(), matches.end());
  }

  const WalkInput& in_;

  std::map<ItemId, Node> nodes_;
  /// The query's own verdicts, apart from the matches that the walk began with.
  std::map<ItemId, Ranked> direct_;
  Scores most_word_points_;  ///< that any step gave
  Scores squared_points_;
  Walk walk_;
};

}  // namespace

Walk walk_match_graph(const WalkInput& input) { return Walker(input).run(); }

}  // namespace bow
