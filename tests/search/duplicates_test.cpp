#include "bow/search/duplicates.h"

#include <gmock/gmock.h>

#include <opencv2/imgproc.hpp>

#include "bow/base/io/files.h"
#include "bow/extract/opencv.h"
#include "bow/search/duplicates/overlay.h"
#include "bow/search/pairing/neighbours.h"
#include "bow/tests/search/library.h"
#include "bow/tests/support/property.h"

namespace bow {
namespace {

TEST(Overlay, RefiningFindsAKnownMapToAFractionOfAPixel) {
  expect_property(15, [] {
    const Size size{240, 180};
    const Image grey = to_grey(painted_image(any_between(0, 1000), size));
    const double angle = any_between(-30, 30) / 100.0;
    const double zoom = any_between(60, 90) / 100.0;
    const Affine to_middle(1, 0, -120, 0, 1, -90, 0, 0, 1);
    const Affine truth = to_middle.inv() *
                         Affine(zoom * std::cos(angle), -zoom * std::sin(angle), 0, zoom * std::sin(angle),
                                zoom * std::cos(angle), 0, 0, 0, 1) *
                         to_middle;
    // OpenCV counts from the centre of the first pixel.
    const Affine half(1, 0, 0.5, 0, 1, 0.5, 0, 0, 1);
    cv::Mat second;
    cv::warpAffine(as_mat(grey), second, (half.inv() * truth * half).get_minor<2, 3>(0, 0), {240, 180},
                   cv::INTER_CUBIC | cv::WARP_INVERSE_MAP);
    second = second * 0.7 + 20;
    const Affine rough =
        Affine(1, 0, any_between(-15, 15) / 10.0, 0, 1, any_between(-15, 15) / 10.0, 0, 0, 1) * truth;
    const Affine found = refined({as_mat(grey), size}, {second, size}, rough, 320);
    for (const Point corner : corners_of({0, 0, 240, 180}))
      RC_ASSERT(squared_gap(mapped_by(found, corner), mapped_by(truth, corner)) < 0.1F);
  });
}

TEST(SignatureTable, FewFeaturesAndANarrowWindowStillGiveTheNeighboursThatScoringAllPhotosDoes) {
  const Library library(views_of_things(12, 4), TrainOptions{.k = 32});
  const Snapshot& snapshot = snapshot_of(*library.index);
  const std::vector<ItemId> photos = snapshot.items();
  const SignatureTable table(snapshot, photos, {.features = 80, .window = 32, .flipped_features = 0}, {});
  ASSERT_FALSE(table.is_exhaustive());
  const auto neighbours = find_neighbours(table, 3, false, {});
  for (const ItemId photo : photos) {
    Scores scores = word_scores(snapshot, query_from_index(snapshot, photo).variants[0].terms);
    scores[photo] = 0;
    const std::vector<Ranked> best = best_of(snapshot, photos, scores, 3);
    ASSERT_EQ(neighbours[photo].size(), 3);
    for (size_t i = 0; i < best.size(); ++i) {
      EXPECT_EQ(neighbours[photo][i].member, best[i].photo);
      EXPECT_NEAR(neighbours[photo][i].score, best[i].score, 0.01 * best[i].score);
    }
  }
}

TEST(Duplicates, MoreCopiesThanStayDecodedMakeOneGroupUnderTheBest) {
  constexpr size_t kCopies = Specimens::kMostRecent + 20;
  const Image picture = painted_image(1, {320, 240});
  const std::string small = encode_jpeg(resized(picture, {160, 120}), 90);
  std::map<std::string, std::string> files = {{"large.png", encode_png(picture)}};
  // What follows the end of a JPEG gives it other bytes and the same pixels.
  for (size_t i = 0; i < kCopies; ++i) files[std::to_string(i) + ".jpg"] = small + std::to_string(i);
  const Library library(files);
  const std::vector<DuplicateGroup> groups = find_duplicates(*library.index);
  ASSERT_EQ(groups.size(), 1);
  EXPECT_THAT(groups[0].keep.path, testing::EndsWith("large.png"));
  EXPECT_EQ(groups[0].others.size(), kCopies);
  EXPECT_THAT(groups[0].others, testing::Each(testing::Field(&Duplicate::relation, Relation::kCopy)));
}

class MovingDuplicates : public testing::Test {
 protected:
  /// Returns the reason for which the copy is skipped.
  std::string refusal() const {
    std::string reason;
    const Monitor monitor{.skipped = [&](const std::string&, const std::string& why) { reason = why; }};
    EXPECT_EQ(move_duplicates(*library.index, groups, library.folder / "aside", monitor).moved, 0);
    EXPECT_TRUE(fs::exists(library.folder / "photos/small.jpg"));
    return reason;
  }

  const Image picture = painted_image(1, {320, 240});
  const Library library{
      {{"large.png", encode_png(picture)}, {"small.jpg", encode_jpeg(resized(picture, {160, 120}), 90)}}};
  const std::vector<DuplicateGroup> groups = find_duplicates(*library.index);
};

TEST_F(MovingDuplicates, ACopyLeavesTheIndexAndComesBack) {
  EXPECT_EQ(move_duplicates(*library.index, groups, library.folder / "aside").bytes, movable_bytes(groups));
  EXPECT_TRUE(fs::exists(library.folder / "aside/small.jpg"));
  EXPECT_EQ(Index(library.index->models()).size(), 1);
  EXPECT_THAT(duplicates_page(groups), testing::HasSubstr("copy, to be moved"));
  EXPECT_EQ(undo_moves(library.index->models(), library.folder / "aside").moved, 1);
  EXPECT_EQ(Index(library.index->models()).size(), 2);
}

TEST_F(MovingDuplicates, ACopyThatChangesAfterTheSearchStays) {
  library.folder.write("photos/small.jpg", painted_photo(2));
  EXPECT_THAT(refusal(), testing::HasSubstr("it has changed since"));
}

TEST_F(MovingDuplicates, ACopyWhoseKeeperChangesOrVanishesAfterTheSearchStays) {
  library.folder.write("photos/large.png", painted_photo(2));
  EXPECT_THAT(refusal(), testing::HasSubstr("cannot be relied on: it has changed"));
  fs::remove(library.folder / "photos/large.png");
  EXPECT_THAT(refusal(), testing::HasSubstr("cannot be relied on: No such file"));
}

}  // namespace
}  // namespace bow
