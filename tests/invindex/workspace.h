#pragma once

#include <gmock/gmock.h>

#include <map>

#include "bow/invindex/read/describe.h"
#include "bow/invindex/training.h"
#include "bow/invindex/update.h"
#include "bow/search/index.h"
#include "bow/search/index_state.h"
#include "bow/tests/support/sample_photos.h"
#include "bow/tests/support/temp_folder.h"

namespace bow {

using Names = std::vector<std::string>;

/// A small vocabulary for painted photos. Each seed gives another.
inline const Vocabulary& small_vocabulary(uint64_t seed = 0) {
  static std::map<uint64_t, std::shared_ptr<const Vocabulary>> made;
  if (!made.contains(seed)) {
    TrainOptions options;
    options.k = 48;
    options.seed = seed;
    const Features features = extract_features(to_grey(painted_image(999, {320, 240})), options.extractor);
    made[seed] = learn_vocabulary(features.descriptors, 1, options);
  }
  return *made[seed];
}

/// Photos and a models folder in a temporary folder. All names are relative to that.
class Workspace {
 public:
  Workspace() {
    store_vocabulary(models, small_vocabulary(), {});
    monitor.notice = [this](const std::string& message) { said += message + '\n'; };
    monitor.skipped = [this](const std::string& path, const std::string& reason) {
      said += "skipped " + name_of(path) + ": " + reason + '\n';
    };
  }

  void paint(const std::string& name, uint64_t seed) const { root.write(name, painted_photo(seed)); }
  /// 0.jpg, 1.jpg and so on, with seeds from `first_seed`.
  void paint_album(const std::string& folder, size_t count, uint64_t first_seed = 0) const {
    for (size_t i = 0; i < count; ++i) paint(folder + '/' + std::to_string(i) + ".jpg", first_seed + i);
  }
  void erase(const std::string& name) const { fs::remove_all(root / name); }
  void rename(const std::string& from, const std::string& to) const {
    fs::create_directories(fs::path(root / to).parent_path());
    fs::rename(root / from, root / to);
  }

  Names paths(Names names) const {
    for (std::string& name : names) name = root / name;
    return names;
  }
  std::string name_of(const fs::path& path) const { return path.lexically_relative(root.path()).string(); }

  UpdateReport build(const Names& photos = {}, const Names& remove = {}) {
    said.clear();
    return update_index(models, {paths(photos), paths(remove)}, monitor);
  }
  UpdateReport remove(const Names& names) { return build({}, names); }

  /// Cancels the work once `count` photos have been read.
  Monitor stopping_after(size_t count) const {
    const auto stop = std::make_shared<std::atomic<bool>>(false);
    Monitor stopping = monitor;
    stopping.progress = [=](std::string_view, size_t done, size_t) { *stop = done >= count; };
    stopping.cancelled = [=] { return stop->load(); };
    return stopping;
  }

  Names indexed() const {
    const Index index(models);
    Names names;
    for (const auto& photo : index.photos()) names.push_back(name_of(photo.first));
    return names;
  }

  /// Every photo, with its score for an altered copy of the painted photo `seed`.
  std::vector<std::pair<std::string, float>> ranking(uint64_t seed, SearchOptions options = {}) const {
    options.top = 1000;
    const Index index(models);
    std::vector<std::pair<std::string, float>> ranked;
    for (const Result& result :
         index.search(index.query("query", altered_copy(painted_photo(seed)), options), options).results)
      ranked.emplace_back(name_of(result.path), result.score);
    return ranked;
  }
  std::string best_for(uint64_t seed) const { return ranking(seed).at(0).first; }

  /// The best result for an altered copy of a file.
  static Result best_in(const Index& index, const std::string& file, const SearchOptions& options = {}) {
    return index.search(index.query("query", altered_copy(read_file(file)), options)).results.at(0);
  }

  TempFolder root;
  Models models{root / "models"};
  Monitor monitor;
  std::string said;  ///< by the last build
};

}  // namespace bow
