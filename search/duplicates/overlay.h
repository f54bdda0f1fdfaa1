#pragma once

// Laying one picture over another, to a fraction of a pixel.

#include "bow/search/duplicates/specimen.h"

namespace bow {

/// Takes points of the second full-size picture to the first.
using Affine = cv::Matx33d;

Point mapped_by(const Affine& map, Point point);
std::vector<Point> mapped_by(const Affine& map, std::vector<Point> points);

/// How many pixels of the first picture lie across one of the second.
double zoom_of(const Affine& map);

/// Whether it turns by about a quarter, either way.
bool is_sideways(const Affine& map);

/// The map that takes the top left, top right and bottom left corners of the second picture to these points.
Affine map_of_corners(Size second, Point origin, Point right, Point down);

/// The map between two whole pictures that takes the second's corners to the first's, starting with corner
/// number `turns`, and running backwards if `mirrored`.
Affine whole_map(Size first, Size second, int turns, bool mirrored);

/// Two pictures on one grid, which covers the second, and on which neither is enlarged.
struct Overlay {
  cv::Mat_<float> first;
  cv::Mat_<float> second;
  cv::Mat_<uint8_t> shared;  ///< not zero where the first has pixels
};

/// The grid's nominal side is at most `most_side`.
Overlay overlay_of(const GreyPicture& first, const GreyPicture& second, const Affine& map, int most_side);

/// The pixels of `first`, which has that full size and any channels, on a grid that covers the second
/// picture.
cv::Mat warped(const cv::Mat& first, Size first_full, Size second_full, const Affine& map, cv::Size grid);

/// Improves a map that is right to a few pixels, by Gauss-Newton steps on the differences of the pixels
/// (Lucas and Kanade, 1981). It allows for changed tones and for places that differ, and leaves a map as it
/// is where the pictures have no detail.
Affine refined(const GreyPicture& first, const GreyPicture& second, Affine map, int most_side);

/// Blurs the sharper picture until it is most like the other. `exactly` is for whole pictures, and goes on to
/// fit a filter of any shape.
void equalise_sharpness(Overlay& overlay, bool exactly);

cv::Mat blurred(const cv::Mat& pixels, double sigma);

}  // namespace bow
