#include "bow/invindex/format/record.h"

#include "bow/extract/media/pages.h"
#include "bow/extract/media/tiles.h"

namespace bow {
namespace {

ItemRecord item_of(const Analysis& analysis, Kind kind, const Vocabulary& vocabulary) {
  const Size size{analysis.area.width, analysis.area.height};
  const ItemLocation location{kind, analysis.position.page,
                              milliseconds_of(analysis.position.time.value_or(0)),
                              size == analysis.full ? Rect() : analysis.area};
  Quantised quantised = quantise(vocabulary, analysis.features);
  return {size,
          location,
          std::move(quantised.bag),
          std::move(quantised.features),
          analysis.appearance,
          analysis.embedding};
}

}  // namespace

FileRecord analyse_file(const MediaFile& file, uint64_t content, const Vocabulary& vocabulary,
                        const Embedder* embedder, const FileProgress& progress) {
  FileRecord record{{}, content, {}};
  size_t features = 0;
  const auto add = [&](ItemRecord& item) {
    features += item.features.words.size();
    record.items.push_back(std::move(item));
  };
  const auto is_full = [&] {
    return record.items.size() >= kMostItemsOfAFile || features >= kMostFeaturesOfAFile;
  };
  if (file.kind() == Kind::kVideo) {
    const auto keep = [&](const Analysis& frame) {
      ItemRecord item = item_of(frame, Kind::kVideo, vocabulary);
      add(item);
      return !is_full();
    };
    Timeline timeline = choose_key_frames(file, vocabulary.extractor(), keep, progress, embedder);
    record.timeline = std::move(timeline.spans);
    if (!timeline.defect.empty())
      record.defect =
          timeline.defect + ", and was read up to " + clock_time(seconds_of(record.timeline.back().end));
    return record;
  }
  const auto pictures = open_pictures(file);
  const auto read = [&](Position page) -> Finish {
    const std::vector<Analysis> analyses =
        analyse_in_tiles(*pictures, page, vocabulary.extractor(), tiles_of, embedder);
    const auto items = std::make_shared<std::vector<ItemRecord>>(analyses.size());
    parallel_for(analyses.size(),
                 [&](size_t i) { (*items)[i] = item_of(analyses[i], file.kind(), vocabulary); });
    return [&add, items] { std::ranges::for_each(*items, add); };
  };
  record.defect = for_each_page(*pictures, read, progress, is_full);
  return record;
}

FileRecord analyse_file(std::string_view bytes, const Vocabulary& vocabulary) {
  const MediaFile file("", bytes);
  return analyse_file(file, file.checksum(), vocabulary, nullptr, [](double, double) {});
}

}  // namespace bow
