#include "bow/search/verify/polygon.h"

#include <algorithm>
#include <cmath>

namespace bow {
namespace {

/// Twice the signed area of a triangle.
float turn_of(Point from, Point to, Point point) {
  return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

/// One step of Sutherland and Hodgman's clipping: the part where `margin` is not negative.
template <class Margin>
std::vector<Point> part_with(std::span<const Point> polygon, const Margin& margin) {
  std::vector<Point> part;
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Point from = polygon[i];
    const Point to = polygon[(i + 1) % polygon.size()];
    if (margin(from) >= 0) part.push_back(from);
    if ((margin(from) >= 0) == (margin(to) >= 0)) continue;
    const float share = margin(from) / (margin(from) - margin(to));
    part.push_back({std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)});
  }
  return part;
}

}  // namespace

float area_of(std::span<const Point> polygon) {
  float twice = 0;
  for (size_t i = 2; i < polygon.size(); ++i) twice += turn_of(polygon[0], polygon[i - 1], polygon[i]);
  return std::abs(twice) / 2;
}

Point centre_of(std::span<const Point> polygon) {
  const auto count = static_cast<float>(polygon.size());
  Point centre;
  for (const Point corner : polygon) centre = {centre.x + corner.x / count, centre.y + corner.y / count};
  return centre;
}

bool contains(std::span<const Point> polygon, Point point) {
  if (polygon.size() < 3) return false;
  bool left = false;
  bool right = false;
  Point from = polygon.back();
  for (const Point to : polygon) {
    const float turn = turn_of(from, to, point);
    left |= turn < -1;
    right |= turn > 1;
    if (left && right) return false;
    from = to;
  }
  return left || right;
}

std::vector<Point> clipped(std::span<const Point> polygon, Point corner) {
  std::vector<Point> part = part_with(polygon, [](Point point) { return point.x; });
  part = part_with(part, [](Point point) { return point.y; });
  part = part_with(part, [&](Point point) { return corner.x - point.x; });
  return part_with(part, [&](Point point) { return corner.y - point.y; });
}

std::vector<Point> box_around(std::span<const Point> points) {
  if (points.empty()) return {};
  const auto [left, right] = std::ranges::minmax(points, {}, &Point::x);
  const auto [top, bottom] = std::ranges::minmax(points, {}, &Point::y);
  return {{left.x, top.y}, {right.x, top.y}, {right.x, bottom.y}, {left.x, bottom.y}};
}

Rect bounds_within(std::span<const Point> points, Size picture) {
  if (points.empty()) return {};
  const std::vector<Point> box = box_around(points);
  const auto pixel = [](float at, int most) {
    return static_cast<int>(std::lround(std::clamp(at, 0.0F, static_cast<float>(most))));
  };
  const int x = pixel(box[0].x, picture.width);
  const int y = pixel(box[0].y, picture.height);
  return {x, y, pixel(box[2].x, picture.width) - x, pixel(box[2].y, picture.height) - y};
}

}  // namespace bow
