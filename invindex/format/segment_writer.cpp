#include "bow/invindex/format/segment_writer.h"

#include <algorithm>
#include <random>

#include "bow/base/io/bytes.h"
#include "bow/base/io/envelope.h"
#include "bow/invindex/format/batch.h"
#include "bow/invindex/format/segment_format.h"
#include "bow/invindex/models.h"

namespace bow {

namespace format = segment_format;

namespace {

/// Writes sections one after another, and the checksums and the header around them.
class SectionWriter {
 public:
  SectionWriter(const fs::path& file, const format::Header& header) : file_(file), header_(header) {}

  template <class Fill>
  void section(format::Section which, const Fill& fill) {
    buffer_.append(-position() % format::kSectionAlignment, '\0');
    format::SectionEntry& entry = header_.sections[which];
    format::kTags[which].copy(entry.tag.data(), entry.tag.size());
    entry.offset = position();
    fill();
    entry.size = position() - entry.offset;
  }

  void put(std::string_view bytes) {
    buffer_.append(bytes);
    if (buffer_.size() >= kBufferBytes) flush(buffer_.size() - buffer_.size() % format::kBlockBytes);
  }

  void commit() {
    flush(buffer_.size());
    file_.write_at(format::kBodyOffset + header_.body_size, bytes_of(checksums_));
    file_.write_at(0, seal(format::kMagic, bytes_of_value(header_)));
    file_.commit();
  }

 private:
  static constexpr size_t kBufferBytes = size_t{1} << 19;

  uint64_t position() const { return header_.body_size + buffer_.size(); }

  void flush(size_t count) {
    const std::string_view bytes(buffer_.data(), count);
    for (size_t at = 0; at < count; at += format::kBlockBytes) {
      checksums_.push_back(
          checksum(bytes.substr(at, format::kBlockBytes), format::block_seed(header_.id, checksums_.size())));
    }
    file_.write_at(format::kBodyOffset + header_.body_size, bytes);
    header_.body_size += count;
    buffer_.erase(0, count);
  }

  AtomicFile file_;
  format::Header header_;
  std::string buffer_;
  std::vector<uint64_t> checksums_;
};

void write_photos(SectionWriter& out, std::span<const Selection> selections) {
  const auto each_photo = [&](format::Section section, const auto& bytes_for) {
    out.section(section, [&] {
      for (const Selection& from : selections) {
        for (size_t i = 0; i < from.photos.size(); ++i)
          out.put(bytes_for(*from.source, from.photos[i], from.paths[i]));
      }
    });
  };
  format::PhotoEntry entry{};
  each_photo(format::kPhotos, [&](const PhotoSource& source, size_t photo, const std::string& path) {
    entry = {source.identity(photo), entry.layout_offset + entry.layout_size,
             entry.path_offset + entry.path_size, static_cast<uint32_t>(source.layout(photo).size()),
             static_cast<uint32_t>(path.size())};
    return bytes_of_value(entry);
  });
  each_photo(format::kPaths, [](const auto&, size_t, const auto& path) { return bytes_of(path); });
  each_photo(format::kWordCounts, [](const auto& source, size_t photo, const auto&) {
    return bytes_of_value(source.word_counts()[photo]);
  });
  each_photo(format::kAppearances, [](const auto& source, size_t photo, const auto&) {
    return bytes_of_value(source.appearance(photo));
  });
  each_photo(format::kLayouts,
             [](const auto& source, size_t photo, const auto&) { return source.layout(photo); });
}

void write_lists(SectionWriter& out, std::span<const Selection> selections, size_t words) {
  constexpr LocalId kLeftOut = kMaxSegmentPhotos;
  std::vector<std::vector<LocalId>> new_ids(selections.size(),
                                            std::vector<LocalId>(kMaxSegmentPhotos + 1, kLeftOut));
  LocalId next = 0;
  for (size_t s = 0; s < selections.size(); ++s) {
    for (const LocalId photo : selections[s].photos) new_ids[s][photo] = next++;
  }
  std::vector<uint32_t> starts(words + 1);
  const auto each_list = [&]<class T>(format::Section section,
                                      std::span<const T> (PhotoSource::*values_of)(WordId) const) {
    std::vector<T> kept;
    out.section(section, [&] {
      for (WordId word = 0; word < words; ++word) {
        kept.clear();
        for (size_t s = 0; s < selections.size(); ++s) {
          const auto photos = selections[s].source->photos_with(word);
          if (photos.empty()) continue;
          const std::span<const T> values = (selections[s].source->*values_of)(word);
          for (size_t i = 0; i < photos.size(); ++i) {
            const LocalId id = new_ids[s][photos[i]];
            if (id != kLeftOut) kept.push_back(section == format::kListPhotos ? T{id} : values[i]);
          }
        }
        starts[word + 1] = starts[word] + static_cast<uint32_t>(kept.size());
        out.put(bytes_of(kept));
      }
    });
  };
  each_list(format::kListPhotos, &PhotoSource::photos_with);
  each_list(format::kListCounts, &PhotoSource::counts_of);
  each_list(format::kListSigns, &PhotoSource::signatures_of);
  out.section(format::kListStarts, [&] { out.put(bytes_of(starts)); });
}

}  // namespace

fs::path write_segment(const fs::path& folder, const Vocabulary& vocabulary,
                       std::span<const Selection> selections) {
  std::random_device device;
  format::Header header{uint64_t{device()} << 32 | device(),
                        vocabulary.id(),
                        0,
                        static_cast<uint32_t>(vocabulary.size()),
                        0,
                        {}};
  uint64_t postings = 0;
  for (const Selection& selection : selections) {
    header.photos += static_cast<uint32_t>(selection.photos.size());
    for (const LocalId photo : selection.photos) postings += selection.source->word_counts()[photo];
  }
  if (header.photos > kMaxSegmentPhotos || postings > UINT32_MAX)
    throw Error("too many photos for one segment");
  fs::path file = folder / segment_name(header.id);
  SectionWriter out(file, header);
  write_photos(out, selections);
  write_lists(out, selections, vocabulary.size());
  out.commit();
  return file;
}

fs::path write_segment(const fs::path& folder, const Vocabulary& vocabulary,
                       std::vector<PhotoRecord> records) {
  const Batch batch(std::move(records), vocabulary.size());
  Selection all{&batch, {}, {}};
  for (size_t photo = 0; photo < batch.size(); ++photo) {
    all.photos.push_back(static_cast<LocalId>(photo));
    all.paths.emplace_back(batch.stored_path(photo));
  }
  return write_segment(folder, vocabulary, {&all, 1});
}

}  // namespace bow
