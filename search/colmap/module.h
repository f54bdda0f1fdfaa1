#pragma once

// The module that holds SQLite and OpenCV's estimators, which no search needs.

#include "bow/search/colmap/database.h"

namespace bow::colmap {

/// What an estimator is given: points that correspond, the most samples to draw, and the most error in
/// pixels.
struct Estimation {
  cv::InputArray from;
  cv::InputArray to;
  int samples;
  double most_error;
  cv::OutputArray is_inlier;
};

struct ColmapModule {
  static constexpr std::string_view kName = "colmap";
  static constexpr std::string_view kReads = "COLMAP's database";

  /// `name` is for errors.
  std::unique_ptr<Database> (*open_database)(const fs::path& absolute, const fs::path& name,
                                             const std::string& settings);
  // Each gives an empty matrix if it finds none.
  cv::Mat (*find_fundamental)(const Estimation& estimation);
  cv::Mat (*find_homography)(const Estimation& estimation);
  cv::Mat (*find_essential)(const Estimation& estimation, cv::InputArray from_camera,
                            cv::InputArray to_camera);
};

}  // namespace bow::colmap
