#pragma once

// Carrying the subject of a query from one photo to the next.

#include "bow/search/verify/verdict.h"

namespace bow {

/// Where the subject of a query lies in a photo, in that photo's pixels.
struct Subject {
  std::vector<Point> outline;  ///< of the whole query
  /// The convex hull of the part that has been matched. The rest of the outline may hold anything, such as
  /// the other pictures of a collage.
  std::vector<Point> hull;
  float visible = 1;  ///< the share of that part which has stayed within the frame along the way
};

/// `alignment` is that of a query of this `area`, and has inliers.
Subject subject_of(const Alignment& alignment, Rect area);

/// What an alignment of two photos says about the subject that the first one shows.
struct Sighting {
  Subject subject;  ///< in the second photo
  /// Whether the subject has its due part of the inliers. If it has not, something else is in its place.
  bool agrees = false;
  bool absent = false;  ///< it has no inlier at all, though several are due
  bool seen = false;    ///< it has several inliers, so its place does not rest on its surroundings alone
};

/// The features of a photo, told apart by whether they lie on the subject.
class SubjectFeatures {
 public:
  SubjectFeatures(Subject subject, const QueryTerms& photo);

  /// The share of the photo's features that lie on the subject.
  float share() const;

  /// `link` aligns this photo with another of that `size`, and has inliers.
  Sighting sighting(const Alignment& link, Size size) const;

 private:
  struct Feature {
    Point point;
    int scale_step;
    bool on_subject;
  };

  Subject subject_;
  std::vector<Feature> features_;
  size_t on_subject_ = 0;
};

}  // namespace bow
