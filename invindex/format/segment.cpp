#include "bow/invindex/format/segment.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <cstring>

#include "bow/base/io/bytes.h"
#include "bow/base/io/envelope.h"
#include "bow/base/parallel.h"
#include "bow/invindex/format/damage.h"
#include "bow/invindex/models.h"

namespace bow {

namespace format = segment_format;

Segment::Segment(const fs::path& file) : file_(file), map_(file) {
  const std::string_view bytes = map_.bytes();
  constexpr size_t kSealedBytes = kEnvelopeBytes + sizeof header_;
  std::string_view header;
  try {
    header = unseal(format::kMagic, bytes.substr(0, kSealedBytes), file.string());
  } catch (const DamageError& error) {
    damaged(error.what());
  }
  if (header.size() != sizeof header_) damaged("its header has the wrong size");
  std::memcpy(&header_, header.data(), sizeof header_);
  const uint64_t blocks = (header_.body_size + format::kBlockBytes - 1) / format::kBlockBytes;
  if (header_.body_size > bytes.size() ||
      format::kBodyOffset + header_.body_size + 8 * blocks != bytes.size()) {
    damaged("it has the wrong length");
  }
  if (bytes.find_first_not_of('\0', kSealedBytes) < format::kBodyOffset) damaged("its header runs over");
  body_ = bytes.substr(format::kBodyOffset, header_.body_size);
  checked_ = std::vector<std::atomic<bool>>(blocks);
  for (size_t i = 0; i < format::kSectionCount; ++i) {
    const format::SectionEntry& section = header_.sections[i];
    if (bytes_of(section.tag) != format::kTags[i] || section.offset % format::kSectionAlignment != 0 ||
        section.offset > body_.size() || section.size > body_.size() - section.offset) {
      damaged("a section lies outside it");
    }
  }
  if (header_.photos > kMaxSegmentPhotos) damaged("it claims too many photos");
  const auto holds = [&](format::Section section, uint64_t count, size_t each) {
    return header_.sections[section].size == count * each;
  };
  if (!holds(format::kPhotos, size(), sizeof(format::PhotoEntry)) ||
      !holds(format::kWordCounts, size(), sizeof(uint32_t)) ||
      !holds(format::kAppearances, size(), sizeof(Appearance)) ||
      !holds(format::kListStarts, words() + 1, sizeof(uint32_t))) {
    damaged("a section has the wrong size");
  }
}

void Segment::damaged(std::string_view cause) const {
  // A build checks the segments whose times have changed since they were last found whole.
  ::utimensat(AT_FDCWD, file_.c_str(), nullptr, 0);
  throw_damaged_index(file_, cause);
}

void Segment::check_block(size_t block) const {
  uint64_t expected = 0;
  std::memcpy(&expected, body_.data() + body_.size() + 8 * block, sizeof expected);
  const std::string_view bytes = body_.substr(block * format::kBlockBytes, format::kBlockBytes);
  if (checksum(bytes, format::block_seed(id(), block)) != expected) {
    damaged(fmt::format("block {} fails its checksum", block));
  }
  checked_[block].store(true, std::memory_order_relaxed);
}

void Segment::check() const {
  parallel_runs(checked_.size(), 256, [&](size_t begin, size_t end) {
    for (size_t block = begin; block < end; ++block) check_block(block);
  });
}

template <class T>
std::span<const T> Segment::items(format::Section section, uint64_t first, uint64_t count) const {
  const format::SectionEntry& where = header_.sections[section];
  const uint64_t held = where.size / sizeof(T);
  if (first > held || count > held - first) damaged("an entry points outside its section");
  if (count == 0) return {};
  const uint64_t offset = where.offset + first * sizeof(T);
  const uint64_t last = offset + count * sizeof(T) - 1;
  for (size_t block = offset / format::kBlockBytes; block <= last / format::kBlockBytes; ++block) {
    if (!checked_[block].load(std::memory_order_relaxed)) check_block(block);
  }
  return {reinterpret_cast<const T*>(body_.data() + offset), count};
}

template <class T>
std::span<const T> Segment::list(format::Section section, WordId word) const {
  const auto bounds = items<uint32_t>(format::kListStarts, word, 2);
  return items<T>(section, bounds[0], bounds[1] - bounds[0]);
}

const format::PhotoEntry& Segment::entry(size_t photo) const {
  return items<format::PhotoEntry>(format::kPhotos, photo, 1)[0];
}

std::string_view Segment::stored_path(size_t photo) const {
  const format::PhotoEntry& at = entry(photo);
  return bytes_of(items<char>(format::kPaths, at.path_offset, at.path_size));
}

const Appearance& Segment::appearance(size_t photo) const {
  return items<Appearance>(format::kAppearances, photo, 1)[0];
}

std::string_view Segment::layout(size_t photo) const {
  const format::PhotoEntry& at = entry(photo);
  return bytes_of(items<char>(format::kLayouts, at.layout_offset, at.layout_size));
}

std::span<const uint32_t> Segment::word_counts() const {
  return items<uint32_t>(format::kWordCounts, 0, size());
}

std::span<const LocalId> Segment::photos_with(WordId word) const {
  return list<LocalId>(format::kListPhotos, word);
}

std::span<const uint16_t> Segment::counts_of(WordId word) const {
  return list<uint16_t>(format::kListCounts, word);
}

std::span<const Signature> Segment::signatures_of(WordId word) const {
  return list<Signature>(format::kListSigns, word);
}

size_t Segment::list_size(WordId word) const {
  const auto bounds = items<uint32_t>(format::kListStarts, word, 2);
  return bounds[1] - bounds[0];
}

}  // namespace bow
