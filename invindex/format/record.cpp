#include "bow/invindex/format/record.h"

#include "bow/extract/analyse.h"

namespace bow {

FileRecord analyse_file(std::string_view bytes, const Vocabulary& vocabulary) {
  const Analysis analysis = analyse(bytes, {.extractor = vocabulary.extractor()});
  Quantised quantised = quantise(vocabulary, analysis.features);
  FileRecord record{{}, analysis.content, {}, analysis.pages};
  record.items.push_back({{analysis.area.width, analysis.area.height},
                          {},
                          std::move(quantised.bag),
                          std::move(quantised.features),
                          analysis.appearance});
  return record;
}

}  // namespace bow
