#include "bow/invindex/format/record.h"

#include "bow/extract/analyse.h"
#include "bow/invindex/format/local_features.h"

namespace bow {

FileRecord analyse_file(std::string_view bytes, const Vocabulary& vocabulary) {
  const Analysis analysis = analyse(bytes, {.extractor = vocabulary.extractor()});
  Quantised quantised = quantise(vocabulary, analysis.features.descriptors, Purpose::kIndex);
  std::string layout = pack_features(local_features_of(quantised, analysis.features));
  FileRecord record{{}, analysis.content, {}, analysis.pages};
  record.items.push_back({{analysis.area.width, analysis.area.height},
                          {},
                          std::move(quantised.bag),
                          std::move(layout),
                          analysis.appearance});
  return record;
}

}  // namespace bow
