#pragma once

#include <vector>

namespace bow {

struct Point {
  float x = 0;
  float y = 0;
};

inline float squared_gap(Point a, Point b) { return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y); }

struct Size {
  int width = 0;
  int height = 0;

  bool operator==(const Size&) const = default;
};

struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  bool operator==(const Rect&) const = default;
};

constexpr Rect whole_of(Size size) { return {0, 0, size.width, size.height}; }

/// Top left, top right, bottom right and bottom left.
inline std::vector<Point> corners_of(Rect area) {
  const auto left = static_cast<float>(area.x);
  const auto top = static_cast<float>(area.y);
  const float right = left + static_cast<float>(area.width);
  const float bottom = top + static_cast<float>(area.height);
  return {{left, top}, {right, top}, {right, bottom}, {left, bottom}};
}

}  // namespace bow
