#include "bow/vocab/quantise/forest.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "bow/base/parallel.h"
#include "bow/base/support/random.h"
#include "bow/base/support/squared_distance.h"
#include "bow/base/support/wording.h"
#include "bow/vocab/quantise/means.h"
#include "bow/vocab/quantise/projection.h"

namespace bow {
namespace {

// A node estimates variances and quantiles from this many of its points. A quantile is then accurate to about
// 1%.
constexpr size_t kMeasuredPoints = 2048;
// Spill duplicates points at every level. This limits the factor by which their number can grow in one tree.
constexpr double kMostSpillGrowth = 64;

struct Subtree {
  void append(const Subtree& other) {
    nodes.insert(nodes.end(), other.nodes.begin(), other.nodes.end());
    directions.insert(directions.end(), other.directions.begin(), other.directions.end());
    means.insert(means.end(), other.means.begin(), other.means.end());
  }

  std::vector<ForestNode> nodes;
  std::vector<uint8_t> directions;
  std::vector<uint8_t> means;
};

/// Each component is a sum of four uniform integers. That is near enough to Gaussian to make the directions
/// isotropic, and needs no floating point.
std::vector<uint8_t> random_directions(size_t components, Random& random) {
  std::vector<uint8_t> directions(components);
  uint64_t bits = 0;
  for (size_t i = 0; i < directions.size(); ++i, bits >>= 16) {
    if (i % 4 == 0) bits = random();
    directions[i] = static_cast<uint8_t>(128 - 30 + (bits & 15) + (bits >> 4 & 15) + (bits >> 8 & 15) +
                                         (bits >> 12 & 15));
  }
  return directions;
}

/// Draws random directions, stores the one with the largest variance in `direction`, and returns the split
/// along it.
ForestNode choose_split(Vectors points, std::span<const uint32_t> members, const ForestOptions& options,
                        Random& random, std::vector<uint8_t>& direction) {
  std::vector<const uint8_t*> measured(std::min(kMeasuredPoints, members.size()));
  for (size_t i = 0; i < measured.size(); ++i)
    measured[i] = points[members[i * members.size() / measured.size()]];
  const std::vector<uint8_t> drawn = random_directions(options.directions * points.dimension, random);
  const Vectors candidates(drawn, points.dimension);
  const ByteMatrix matrix = ByteMatrix::of_directions(candidates);
  const std::vector<int32_t> all = matrix.project(measured);

  std::vector<double> sums(candidates.size());
  std::vector<double> squares(candidates.size());
  for (size_t i = 0; i < measured.size(); ++i) {
    for (size_t c = 0; c < sums.size(); ++c) {
      const double value = all[i * matrix.stride() + c];
      sums[c] += value;
      squares[c] += value * value;
    }
  }
  const std::vector<uint8_t> origin(points.dimension, 128);
  const auto count = static_cast<double>(measured.size());
  for (size_t c = 0; c < sums.size(); ++c) {
    squares[c] = (squares[c] - sums[c] * sums[c] / count) /
                 squared_distance(candidates[c], origin.data(), points.dimension);
  }
  const auto widest = static_cast<size_t>(std::max_element(squares.begin(), squares.end()) - squares.begin());
  direction.assign(candidates[widest], candidates[widest] + points.dimension);

  std::vector<int32_t> values(measured.size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = all[i * matrix.stride() + widest];
  const auto middle = values.begin() + std::ssize(values) / 2;
  const auto band = static_cast<ptrdiff_t>(count * options.spill / 2);
  std::nth_element(values.begin(), middle, values.end());
  const int32_t median = *middle;
  std::nth_element(values.begin(), middle - band, middle);
  std::nth_element(middle, middle + band, values.end());
  return {ForestNode::kSplit, 0, middle[-band], median, middle[band]};
}

/// The members that go left at a split, and those that go right. Those near the median go both ways.
std::array<std::vector<uint32_t>, 2> split_members(const ForestNode& split, const uint8_t* direction,
                                                   Vectors points, const std::vector<uint32_t>& members) {
  const std::vector<int32_t> values = project_on(direction, points, members);
  std::array sides = {members, members};
  size_t left = 0;
  size_t right = 0;
  for (size_t i = 0; i < members.size(); ++i) {
    sides[0][left] = sides[1][right] = members[i];
    left += static_cast<size_t>(values[i] < split.high);
    right += static_cast<size_t>(values[i] >= split.low);
  }
  sides[0].resize(left);
  sides[1].resize(right);
  return sides;
}

Subtree grow(Vectors points, const std::vector<uint32_t>& members, size_t height,
             const ForestOptions& options, uint64_t seed) {
  Subtree tree;
  std::array<std::vector<uint32_t>, 2> sides;
  Random random(seed);
  if (height > 1 && members.size() >= options.min_items) {
    const ForestNode split = choose_split(points, members, options, random, tree.directions);
    tree.nodes = {split};
    sides = split_members(split, tree.directions.data(), points, members);
  }
  if (sides[0].empty() || sides[1].empty()) {
    tree = {{ForestNode{0}}, std::vector<uint8_t>(points.dimension), std::vector<uint8_t>(points.dimension)};
    mean_of(points, members, tree.means.data());
    return tree;
  }
  const std::array<uint64_t, 2> seeds = {random(), random()};
  std::array<Subtree, 2> children;
  parallel_for(
      2, [&](size_t side) { children[side] = grow(points, sides[side], height - 1, options, seeds[side]); });
  tree.nodes[0].right = static_cast<uint32_t>(1 + children[0].nodes.size());
  for (const Subtree& child : children) tree.append(child);
  return tree;
}

}  // namespace

void check(const ForestOptions& options) {
  if (options.trees << (options.height - 1) > kMaxWords) {
    throw UsageError(fmt::format("the forest could have more than {} words", kMaxWords),
                     worded("lower --trees or --height"));
  }
  if (std::pow(1 + options.spill, options.height - 1) > kMostSpillGrowth) {
    throw UsageError(fmt::format("a descriptor would reach over {} leaves of a tree", kMostSpillGrowth),
                     worded("lower --spill or --height"));
  }
}

Forest grow_forest(Vectors points, const ForestOptions& options, uint64_t seed, std::vector<uint8_t>& means,
                   const Monitor& monitor) {
  check(options);
  std::vector<uint32_t> all_points(points.size());
  std::iota(all_points.begin(), all_points.end(), 0);
  Subtree all;
  std::vector<uint32_t> roots;
  for (size_t tree = 0; tree < options.trees; ++tree) {
    monitor.throw_if_cancelled();
    roots.push_back(static_cast<uint32_t>(all.nodes.size()));
    all.append(grow(points, all_points, options.height, options, random_stream(seed, tree)()));
    monitor.progress("Growing trees", tree + 1, options.trees);
  }
  uint32_t words = 0;
  for (ForestNode& node : all.nodes) {
    if (node.word != ForestNode::kSplit) node.word = words++;
  }
  means = std::move(all.means);
  return {std::move(roots), std::move(all.nodes), std::move(all.directions)};
}

std::vector<Arrival> drop(const Forest& forest, size_t tree, Vectors points) {
  struct Group {
    uint32_t node;
    std::vector<uint32_t> members;
  };
  std::vector<Group> pending = {{forest.roots[tree], std::vector<uint32_t>(points.size())}};
  std::iota(pending[0].members.begin(), pending[0].members.end(), 0);
  std::vector<Arrival> arrivals;
  while (!pending.empty()) {
    const Group group = std::move(pending.back());
    pending.pop_back();
    const ForestNode& node = forest.nodes[group.node];
    if (node.word != ForestNode::kSplit) {
      for (const uint32_t point : group.members) arrivals.push_back({point, node.word});
      continue;
    }
    auto [left, right] =
        split_members(node, &forest.directions[group.node * points.dimension], points, group.members);
    if (!right.empty()) pending.push_back({group.node + node.right, std::move(right)});
    if (!left.empty()) pending.push_back({group.node + 1, std::move(left)});
  }
  return arrivals;
}

}  // namespace bow
