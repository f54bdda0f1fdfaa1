#include "bow/extract/formats/exif.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <libexif/exif-data.h>

#include <array>
#include <memory>
#include <new>
#include <optional>
#include <span>
#include <vector>

namespace bow {
namespace {

using ParsedExif = std::unique_ptr<ExifData, decltype(&exif_data_unref)>;

ParsedExif parse_exif(std::string_view block) {
  // libexif needs the prefix that a JPEG gives the block. PNG and WebP leave it out.
  std::string bytes(block);
  if (!bytes.starts_with("Exif")) bytes.insert(0, "Exif\0\0", 6);
  ParsedExif exif(exif_data_new(), exif_data_unref);
  if (!exif) throw std::bad_alloc();
  exif_data_unset_option(exif.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);  // or it makes up missing tags
  exif_data_load_data(exif.get(), reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  return exif;
}

struct ExifNumber {
  int64_t numerator;
  int64_t denominator = 1;
};

/// The number at that place in an entry, if it has so many and they are whole numbers or fractions.
std::optional<ExifNumber> exif_number(const ExifEntry* entry, size_t place, ExifByteOrder order) {
  if (entry == nullptr) return std::nullopt;
  const size_t size = exif_format_get_size(entry->format);
  if ((place + 1) * size > entry->size) return std::nullopt;
  const unsigned char* data = entry->data + place * size;
  switch (entry->format) {
    case EXIF_FORMAT_BYTE:
      return ExifNumber{*data};
    case EXIF_FORMAT_SHORT:
      return ExifNumber{exif_get_short(data, order)};
    case EXIF_FORMAT_SSHORT:
      return ExifNumber{exif_get_sshort(data, order)};
    case EXIF_FORMAT_LONG:
      return ExifNumber{exif_get_long(data, order)};
    case EXIF_FORMAT_SLONG:
      return ExifNumber{exif_get_slong(data, order)};
    case EXIF_FORMAT_RATIONAL:
      return ExifNumber{exif_get_long(data, order), exif_get_long(data + 4, order)};
    case EXIF_FORMAT_SRATIONAL:
      return ExifNumber{exif_get_slong(data, order), exif_get_slong(data + 4, order)};
    default:
      return std::nullopt;
  }
}

/// A long value is cut short.
std::string exif_text(ExifEntry& entry, ExifByteOrder order) {
  constexpr size_t kMostNumbers = 16;
  std::vector<std::string> numbers;
  while (numbers.size() < kMostNumbers) {
    const std::optional<ExifNumber> number = exif_number(&entry, numbers.size(), order);
    if (!number) break;
    numbers.push_back(std::to_string(number->numerator));
    if (number->denominator != 1) numbers.back() += fmt::format("/{}", number->denominator);
  }
  if (!numbers.empty()) return fmt::format("{}", fmt::join(numbers, " "));
  std::array<char, 256> words{};
  exif_entry_get_value(&entry, words.data(), words.size());
  return words.data();
}

}  // namespace

ExifSummary summarise_exif(std::string_view block) {
  const ParsedExif exif = parse_exif(block);
  const auto value_of = [&](ExifTag tag) -> double {
    const std::optional<ExifNumber> number = exif_number(exif_content_get_entry(exif->ifd[EXIF_IFD_0], tag),
                                                         0, exif_data_get_byte_order(exif.get()));
    if (!number || number->denominator == 0) return 0;
    return static_cast<double>(number->numerator) / static_cast<double>(number->denominator);
  };
  const auto has = [&](ExifTag tag) {
    return exif_content_get_entry(exif->ifd[EXIF_IFD_EXIF], tag) != nullptr;
  };
  const double turn = value_of(EXIF_TAG_ORIENTATION);
  const bool is_metric = value_of(EXIF_TAG_RESOLUTION_UNIT) == 3;
  return {.orientation = turn >= 1 && turn <= 8 ? static_cast<int>(turn) : 1,
          .has_lens_data = has(EXIF_TAG_FOCAL_LENGTH) || has(EXIF_TAG_FNUMBER),
          .dots_per_inch = value_of(EXIF_TAG_X_RESOLUTION) * (is_metric ? kCentimetresPerInch : 1)};
}

ExifTags exif_tags(std::string_view block) {
  const ParsedExif exif = parse_exif(block);
  ExifTags tags;
  // The photo's directory comes first, so its tags take precedence over those of its thumbnail.
  for (ExifContent* directory : exif->ifd) {
    for (ExifEntry* entry : std::span(directory->entries, directory->count)) {
      if (const char* name = exif_tag_get_name_in_ifd(entry->tag, exif_content_get_ifd(directory)))
        tags.emplace(name, exif_text(*entry, exif_data_get_byte_order(exif.get())));
    }
  }
  return tags;
}

}  // namespace bow
