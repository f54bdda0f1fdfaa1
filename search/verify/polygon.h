#pragma once

// Convex polygons, whose corners may run either way round.

#include <span>

#include "bow/base/geometry.h"

namespace bow {

float area_of(std::span<const Point> polygon);

/// The mean of its corners.
Point centre_of(std::span<const Point> polygon);

/// The corners of a hull are features themselves, so a point that rounding puts just outside still counts.
bool contains(std::span<const Point> polygon, Point point);

/// The part of it that lies in the rectangle from the origin to `corner`.
std::vector<Point> clipped(std::span<const Point> polygon, Point corner);

/// The corners of the smallest upright rectangle around some points, from the top left and clockwise.
std::vector<Point> box_around(std::span<const Point> points);

/// The whole pixels of a picture that the box around some points covers.
Rect bounds_within(std::span<const Point> points, Size picture);

}  // namespace bow
