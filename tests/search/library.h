#pragma once

#include <map>

#include "bow/extract/encode.h"
#include "bow/invindex/training.h"
#include "bow/invindex/update.h"
#include "bow/search/index.h"
#include "bow/search/index_state.h"
#include "bow/tests/support/sample_photos.h"
#include "bow/tests/support/temp_folder.h"

namespace bow {

/// An index of files, each given by its name and bytes.
struct Library {
  explicit Library(const std::map<std::string, std::string>& files,
                   std::optional<TrainOptions> training = {}) {
    for (const auto& [name, bytes] : files) folder.write("photos/" + name, bytes);
    const Models models(folder / "models");
    const std::vector<std::string> photos = {folder / "photos"};
    if (training) train(models, photos, *training);
    update_index(models, {photos, {}});
    index.emplace(models);
  }

  Answer search(const Image& image, const SearchOptions& options = {}) const {
    return index->search(index->query("query", image, options), options);
  }

  TempFolder folder;
  std::optional<Index> index;
};

inline std::map<std::string, std::string> views_of_things(int things, int views) {
  std::map<std::string, std::string> files;
  for (int i = 0; i < things * views; ++i) {
    const Image view =
        cropped(painted_image(i / views, {240, 180}), {i % views * 15, i % views * 10, 190, 150});
    files[std::to_string(i / views) + '/' + std::to_string(i % views) + ".jpg"] = encode_jpeg(view);
  }
  return files;
}

}  // namespace bow
