// Uses every header and name that the manual of the first release gave, as a program outside the project
// would.

#include <bow/base/error.h>
#include <bow/base/monitor.h>
#include <bow/base/parallel.h>
#include <bow/extract/codecs.h>
#include <bow/extract/decode.h>
#include <bow/extract/features.h>
#include <bow/invindex/staging.h>
#include <bow/invindex/training.h>
#include <bow/invindex/update.h>
#include <bow/invindex/uploads.h>
#include <bow/search/classify.h>
#include <bow/search/distance.h>
#include <bow/search/evaluate.h>
#include <bow/search/export.h>
#include <bow/search/index.h>
#include <bow/search/json.h>
#include <bow/search/measures/pair.h>
#include <bow/search/pairs.h>
#include <bow/vocab/kmeans.h>

#include <fstream>
#include <iostream>
#include <iterator>

namespace {

void require(bool truth, const char* what) {
  if (!truth) throw bow::Error(what);
}

bow::Index build(const bow::Models& models, const std::vector<std::string>& photos) {
  const bow::Monitor monitor;
  bow::TrainOptions training;
  training.k = 200;
  bow::with_threads(1, [&] { bow::train(models, photos, training, monitor); });
  require(
      bow::stage_photos(models, *bow::target_vocabulary(models), bow::photos_to_index(models, photos)) == 5,
      "staging");
  bow::update_index(models, {photos, {}});
  return bow::Index(models);
}

}  // namespace

int main(int /*argc*/, char** argv) try {
  bow::defer_codec_modules();
  bow::limit_threads(2);
  const bow::Models models("models");
  const bow::Index index = build(models, {argv[1]});
  const std::string query = argv[2];
  std::ifstream file(query, std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  const bow::Image pixels = bow::decode(bytes, 1024).image;
  const bow::SearchOptions options;
  for (const bow::Answer& answer :
       {index.search(query), index.search(index.query("bytes", bytes, options), options),
        index.search(index.query("pixels", pixels, options), options)})
    std::cout << answer.results.at(0).path << '\n';
  std::cout << bow::classify(index.search(query)).label.value() << '\n';

  require(!bow::find_pairs(index, {}).empty(), "pairs");
  require(bow::to_json(bow::evaluate(index, {}, options)).starts_with(R"({"queries":5)"), "evaluation");
  require(bow::export_histograms(index, {}, "histograms") == 5, "export");
  bow::update_index(models, {{bow::store_upload(models, "box.png", bytes).path}, {}});
  require(!index.is_current() && bow::Index(models, &index).photos().size() == 6, "upload");

  const bow::Features features = bow::extract_features(bow::to_grey(pixels), {});
  require(bow::kmeans(bow::Vectors(features.descriptors), {4}).centroids.size() == size_t{4} * 128,
          "k-means");
  bow::DistanceOptions l1;
  l1.metric = bow::Metric::kL1;
  require(bow::file_distance(query, query, l1) == 0, "file distance");
  std::cout << bow::vector_distance({{0, 0}, "a"}, {{3, 4}, "b"}, {bow::Metric::kL1}) << '\n';
  bow::Matrix here(1, 3);
  bow::Matrix there(1, 3);
  here.values = {1, 0, 0};
  there.values = {1, 3, 4};
  std::cout << bow::signature_distance({here, "a"}, {there, "b"}) << '\n';
} catch (const bow::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
