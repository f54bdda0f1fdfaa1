#include "bow/invindex/format/record.h"

#include "bow/base/io/bytes.h"
#include "bow/extract/analyse.h"
#include "bow/invindex/format/local_features.h"

namespace bow {

PhotoRecord analyse_photo(std::string_view bytes, const Vocabulary& vocabulary) {
  const Analysis analysis = analyse(bytes, {.extractor = vocabulary.extractor()});
  Quantised quantised = quantise(vocabulary, analysis.features.descriptors, Purpose::kIndex);
  std::string layout = pack_features(local_features_of(quantised, analysis.features));
  return {"",
          {0, analysis.content, {analysis.area.width, analysis.area.height}},
          std::move(quantised.bag),
          std::move(layout),
          analysis.appearance,
          analysis.pages};
}

}  // namespace bow
