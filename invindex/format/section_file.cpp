#include "bow/invindex/format/section_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>

#include "bow/base/io/bytes.h"
#include "bow/base/parallel.h"
#include "bow/invindex/format/damage.h"

namespace bow {
namespace {

static_assert(std::has_unique_object_representations_v<SectionHeader> &&
              std::has_unique_object_representations_v<Section>);

constexpr size_t kBufferBytes = size_t{1} << 19;

size_t body_offset(size_t sections) {
  const size_t end = kEnvelopeBytes + sizeof(SectionHeader) + sections * sizeof(Section);
  return (end + kBodyAlignment - 1) / kBodyAlignment * kBodyAlignment;
}

std::array<char, 8> padded(std::string_view tag) {
  std::array<char, 8> bytes{};
  bytes.fill(' ');
  tag.copy(bytes.data(), bytes.size());
  return bytes;
}

}  // namespace

uint64_t block_checksum(std::string_view bytes, uint64_t file_id, size_t block) {
  return checksum(bytes, file_id + block);
}

SectionFile::SectionFile(const fs::path& file, FileKind kind) : map_(file) {
  const std::string_view bytes = map_.bytes();
  Unsealed sealed{};
  try {
    sealed = unseal_start(kind, bytes, file.string());
  } catch (const DamageError& error) {
    damaged(error.what());
  }
  version_ = sealed.version;
  if (sealed.payload.size() < sizeof header_ ||
      (sealed.payload.size() - sizeof header_) % sizeof(Section) != 0)
    damaged("its header has the wrong size");
  std::memcpy(&header_, sealed.payload.data(), sizeof header_);
  sections_.resize((sealed.payload.size() - sizeof header_) / sizeof(Section));
  sealed.payload.copy(reinterpret_cast<char*>(sections_.data()), sections_.size() * sizeof(Section),
                      sizeof header_);

  const size_t start = body_offset(sections_.size());
  const uint64_t blocks = (header_.body_size + kBlockBytes - 1) / kBlockBytes;
  if (header_.body_size > bytes.size() || start + header_.body_size + 8 * blocks != bytes.size())
    damaged("it has the wrong length");
  if (bytes.find_first_not_of('\0', kEnvelopeBytes + sealed.payload.size()) < start)
    damaged("its header runs over");
  body_ = bytes.substr(start, header_.body_size);
  checked_ = std::vector<std::atomic<bool>>(blocks);
  for (const Section& section : sections_) {
    if (section.offset % kSectionAlignment != 0 || section.offset > body_.size() ||
        section.size > body_.size() - section.offset)
      damaged("a section lies outside it");
  }
}

Section SectionFile::section(std::string_view tag) const {
  const auto found = std::ranges::find(sections_, padded(tag), &Section::tag);
  return found == sections_.end() ? Section() : *found;
}

void SectionFile::damaged(std::string_view cause) const {
  map_.require_intact();
  // A build checks the files whose times have changed since they were last found whole.
  ::utimensat(AT_FDCWD, map_.path().c_str(), nullptr, 0);
  throw_damaged_index(map_.path(), cause);
}

bool SectionFile::is_sound(size_t block) const {
  uint64_t expected = 0;
  std::memcpy(&expected, body_.data() + body_.size() + 8 * block, sizeof expected);
  return block_checksum(body_.substr(block * kBlockBytes, kBlockBytes), header_.id, block) == expected;
}

void SectionFile::check_block(size_t block) const {
  if (!is_sound(block)) damaged(fmt::format("block {} fails its checksum", block));
  checked_[block].store(true, std::memory_order_relaxed);
}

void SectionFile::check_ahead(const std::atomic<bool>& stop) const {
  for (size_t block = 0; block < checked_.size() && !stop; ++block) {
    if (!checked_[block].load(std::memory_order_relaxed) && is_sound(block))
      checked_[block].store(true, std::memory_order_relaxed);
  }
}

void SectionFile::check() const {
  parallel_runs(checked_.size(), 256, [&](size_t begin, size_t end) {
    for (size_t block = begin; block < end; ++block) check_block(block);
  });
}

SectionWriter::SectionWriter(const fs::path& file, FileKind kind, const SectionHeader& header,
                             size_t most_sections)
    : file_(file),
      kind_(kind),
      header_(header),
      sections_(most_sections),
      body_offset_(body_offset(most_sections)) {}

Section& SectionWriter::begin(std::string_view tag) {
  buffer_.append(-position() % kSectionAlignment, '\0');
  return sections_.at(used_++) = {padded(tag), position(), 0};
}

void SectionWriter::put(std::string_view bytes) {
  buffer_.append(bytes);
  if (buffer_.size() >= kBufferBytes) flush(buffer_.size() - buffer_.size() % kBlockBytes);
}

void SectionWriter::flush(size_t count) {
  const std::string_view bytes(buffer_.data(), count);
  for (size_t at = 0; at < count; at += kBlockBytes)
    checksums_.push_back(block_checksum(bytes.substr(at, kBlockBytes), header_.id, checksums_.size()));
  file_.write_at(body_offset_ + header_.body_size, bytes);
  header_.body_size += count;
  buffer_.erase(0, count);
}

void SectionWriter::commit() {
  flush(buffer_.size());
  file_.write_at(body_offset_ + header_.body_size, bytes_of(checksums_));
  std::string head = seal(kind_, std::string(bytes_of_value(header_)).append(bytes_of(sections_)));
  head.resize(body_offset_);
  file_.write_at(0, head);
  file_.commit();
}

}  // namespace bow
