// Random histories of drives, renames and removals, against a model that knows only which photos exist.

#include "bow/base/io/bytes.h"
#include "bow/base/support/random.h"
#include "bow/tests/invindex/workspace.h"

namespace bow {
namespace {

/// "home" is always there. Three drives and a bare mount point take turns at "usb". Each holds albums of
/// photos.
class AnyHistory : public testing::TestWithParam<uint64_t>, public Workspace {
 protected:
  struct Photo {
    uint64_t seed = 0;
    bool removed = false;
  };
  struct Album {
    std::map<std::string, Photo> photos;
    bool removed = false;
  };
  struct Disk {
    std::map<std::string, Album> albums;
    uint64_t anchor = 0;                      ///< the seed of a photo that is always there
    std::map<std::string, uint64_t> indexed;  ///< the seeds that the last whole build saw, by name
  };
  using Photos = std::multimap<std::string, uint64_t>;

  AnyHistory() {
    for (size_t disk = 0; disk < disks_.size(); ++disk)
      paint(place_of(disk) + "/anchor.jpg", disks_[disk].anchor = next_seed_++);
    build({"home", "usb"});
    whole_build();
  }

  void change() {
    const size_t number = random_() % 2 == 0 ? 0 : plugged_in_;
    Disk& disk = disks_[number];
    const std::string album_name = std::to_string(random_() % 3);
    const std::string name = std::to_string(random_() % 4) + ".jpg";
    const std::string folder = place_of(number) + '/' + album_name;
    const auto album = disk.albums.find(album_name);
    const bool has_photo = album != disk.albums.end() && album->second.photos.contains(name);
    const uint64_t kind = random_() % 16;
    if (kind == 0) return swap_drives();
    if (kind == 1) return interrupted_build();
    if (kind == 2) return whole_build();
    if (!has_photo || kind < 7) return paint_photo(disk, album_name, name, folder);
    Photo& photo = album->second.photos[name];
    if (kind < 9 && !photo.removed && !album->second.removed) {
      erase(folder + '/' + name);
      album->second.photos.erase(name);
    } else if (kind == 9) {
      fs::permissions(root / (folder + '/' + name), fs::perms::owner_all);
    } else if (kind < 13) {
      rename_album(disk, album, folder);
    } else {
      remove_by_name(album->second, kind == 13 ? "" : name, folder);
    }
  }

  void whole_build() {
    build();
    is_settled_ = true;
    for (const size_t number : {size_t{0}, plugged_in_}) {
      Disk& disk = disks_[number];
      disk.indexed = {{"anchor.jpg", disk.anchor}};
      for (const auto& [album_name, album] : disk.albums) {
        for (const auto& [name, photo] : album.photos) {
          if (!album.removed && !photo.removed) disk.indexed[joined(album_name, name)] = photo.seed;
        }
      }
    }
  }

  Photos expected() const {
    Photos photos;
    for (size_t number = 0; number < disks_.size(); ++number) {
      for (const auto& [name, seed] : disks_[number].indexed)
        photos.emplace(joined(number == 0 ? "home" : "usb", name), seed);
    }
    return photos;
  }

 private:
  std::string place_of(size_t disk) const {
    return disk == 0 ? "home" : disk == plugged_in_ ? "usb" : "away/" + std::to_string(disk);
  }

  void paint_photo(Disk& disk, const std::string& album, const std::string& name, const std::string& folder) {
    paint(folder + '/' + name, disk.albums[album].photos[name].seed = next_seed_++);
  }

  /// Each name is used once, so that no exclusion is met again by its old path.
  void rename_album(Disk& disk, std::map<std::string, Album>::iterator album, const std::string& folder) {
    const std::string name = "renamed-" + std::to_string(next_seed_++);
    rename(folder, fs::path(folder).replace_filename(name));
    auto node = disk.albums.extract(album);
    node.key() = name;
    const bool hides_photos =
        node.mapped().removed ||
        std::ranges::any_of(node.mapped().photos, [](const auto& photo) { return photo.second.removed; });
    disk.albums.insert(std::move(node));
    if (hides_photos) whole_build();  // or the next photo under the old name would stay out too
  }

  /// A path stands for the photos of every drive that has it, so this keeps to what one drive alone has.
  void remove_by_name(Album& album, const std::string& name, const std::string& folder) {
    whole_build();
    const std::string path = joined(folder, name);
    for (size_t other = 1; other < disks_.size() && folder.starts_with("usb"); ++other) {
      for (const auto& photo : disks_[other].indexed) {
        if (other != plugged_in_ && is_under("usb/" + photo.first, path)) return;
      }
    }
    if (album.removed || (!name.empty() && album.photos[name].removed)) return;
    remove({path});
    (name.empty() ? album.removed : album.photos[name].removed) = true;
    is_settled_ = false;
  }

  void interrupted_build() {
    if (random_() % 3 == 0) store_vocabulary(models, small_vocabulary(random_() % 2), {});
    update_index(models, {.rebuild = random_() % 3 == 0}, stopping_after(1 + random_() % 4));
    is_settled_ = false;
  }

  void swap_drives() {
    if (!is_settled_) whole_build();
    const size_t next = 1 + (plugged_in_ + random_() % 2) % 3;
    rename("usb", "away/" + std::to_string(plugged_in_));
    if (random_() % 2 == 0) {
      fs::create_directory(root / "usb");
      build();

      erase("usb");
    }
    rename(place_of(next), "usb");
    plugged_in_ = next;
  }

  Random random_{GetParam()};
  std::array<Disk, 4> disks_;
  size_t plugged_in_ = 1;
  uint64_t next_seed_ = 0;
  bool is_settled_ = true;  ///< the index holds what `indexed` says
};

TEST_P(AnyHistory, KeepsEveryPhotoOfEveryDriveAndRanksAsAFreshBuild) {
  for (int round = 0; round < 3; ++round) {
    for (int step = 0; step < 50; ++step) change();
    whole_build();
    const Index index(models);
    std::vector<std::pair<std::string, uint64_t>> held;
    for (const auto& [path, item] : index.photos())
      held.emplace_back(name_of(path), index.photo(item).checksum);

    // The fresh build gets each photo under a name that sorts as the living index breaks ties.
    std::set<std::pair<std::string, uint64_t>> wanted;
    std::map<uint64_t, uint64_t> seeds;
    for (const auto& [name, seed] : expected())
      seeds[wanted.emplace(name, checksum(painted_photo(seed))).first->second] = seed;
    ASSERT_THAT(held, testing::UnorderedElementsAreArray(wanted));
    const std::string fresh = "fresh" + std::to_string(round);
    for (size_t number = 1000; const auto& photo : wanted)
      paint(fresh + '/' + std::to_string(number++) + ".jpg", seeds[photo.second]);
    const Models fresh_models(root / (fresh + "-models"));
    store_vocabulary(fresh_models, snapshot_of(index).vocabulary(), {});
    update_index(fresh_models, {paths({fresh})});

    const std::string query = altered_copy(painted_photo(seeds.begin()->second));
    for (const SearchOptions& options :
         {SearchOptions{.top = 1000}, {.top = 1000, .metric = Metric::kCosine}}) {
      const auto ranking_in = [&](const Index& searched) {
        std::vector<std::pair<uint64_t, float>> ranked;
        for (const Result& result : searched.search(searched.query("query", query, options)).results)
          ranked.emplace_back(searched.photo(result.photo).checksum, result.score);
        return ranked;
      };
      EXPECT_EQ(ranking_in(index), ranking_in(Index(fresh_models)));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, AnyHistory, testing::Range<uint64_t>(0, 12));

}  // namespace
}  // namespace bow
