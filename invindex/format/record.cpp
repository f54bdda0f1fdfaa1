#include "bow/invindex/format/record.h"

#include "bow/base/io/bytes.h"
#include "bow/extract/decode.h"
#include "bow/invindex/format/local_features.h"

namespace bow {

PhotoRecord analyse_photo(std::string_view bytes, const Vocabulary& vocabulary) {
  const Picture picture = decode(bytes, static_cast<int>(vocabulary.extractor().max_side));
  const Features features = extract_features(to_grey(picture.image), vocabulary.extractor());
  Quantised quantised = quantise(vocabulary, features.descriptors, Purpose::kIndex);
  std::string layout = pack_features(local_features_of(quantised, features));
  return {"",
          {0, checksum(bytes), picture.full},
          std::move(quantised.bag),
          std::move(layout),
          describe_appearance(picture.image, picture.profile),
          picture.pages};
}

}  // namespace bow
