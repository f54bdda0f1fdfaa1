#include "bow/invindex/format/section_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>

#include "bow/base/io/bytes.h"
#include "bow/base/os/huge_pages.h"
#include "bow/base/parallel.h"
#include "bow/invindex/format/damage.h"

namespace bow {
namespace {

static_assert(std::has_unique_object_representations_v<SectionHeader> &&
              std::has_unique_object_representations_v<Section>);

static_assert(kBodyAlignment % BlockLayout::of_version(2).bytes() == 0);

/// It is seeded so that a block cannot pass for one of another place or file.
uint64_t block_checksum(std::string_view bytes, uint64_t file_id, size_t block) {
  return checksum(bytes, file_id + block);
}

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

std::string BlockLayout::checksums(std::string_view part, uint64_t file_id, size_t first) const {
  std::string all;
  for (size_t i = 0; i < blocks_in(part.size()); ++i) {
    const uint64_t sum = block_checksum(part.substr(i * bytes(), bytes()), file_id, first + i);
    all += bytes_of_value(sum).substr(0, checksum_bytes);
  }
  return all;
}

SectionFile::SectionFile(const fs::path& file, FileKind kind) : map_(file) {
  const std::string_view bytes = map_.bytes();
  prefer_huge_pages(bytes);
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
  layout_ = BlockLayout::of_version(version_);
  if (header_.body_size > bytes.size() ||
      start + header_.body_size + layout_.checksum_bytes * blocks() != bytes.size())
    damaged("it has the wrong length");
  if (bytes.find_first_not_of('\0', kEnvelopeBytes + sealed.payload.size()) < start)
    damaged("its header runs over");
  body_ = bytes.substr(start, header_.body_size);
  checked_ = std::vector<std::atomic<uint64_t>>((blocks() + 63) / 64);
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

std::string_view SectionFile::block_bytes(size_t block) const {
  return body_.substr(block << layout_.shift, layout_.bytes());
}

const char* SectionFile::stored_checksum(size_t block) const {
  return body_.data() + body_.size() + layout_.checksum_bytes * block;
}

void SectionFile::prefetch_block(size_t block) const {
  __builtin_prefetch(stored_checksum(block));
  const std::string_view bytes = block_bytes(block);
  for (size_t at = 0; at < bytes.size(); at += 64) __builtin_prefetch(&bytes[at]);
}

bool SectionFile::try_block(size_t block) const {
  __builtin_prefetch(stored_checksum(block));
  const uint64_t sum = block_checksum(block_bytes(block), header_.id, block);
  if (std::memcmp(&sum, stored_checksum(block), layout_.checksum_bytes) != 0) return false;
  // A locked instruction would wait for memory. If another thread's bit is lost, its block is checked again.
  std::atomic<uint64_t>& bits = checked_[block / 64];
  bits.store(bits.load(std::memory_order_relaxed) | uint64_t{1} << block % 64, std::memory_order_relaxed);
  return true;
}

void SectionFile::check_block(size_t block) const {
  if (!try_block(block)) damaged(fmt::format("block {} fails its checksum", block));
}

void SectionFile::check_ahead(const std::atomic<bool>& stop) const {
  for (size_t block = 0; block < blocks() && !stop; ++block) {
    if (!is_checked(block)) try_block(block);
  }
}

void SectionFile::check() const {
  parallel_runs(blocks(), 4096, [&](size_t begin, size_t end) {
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
  // The system caches a write of whole, aligned huge pages as such, and a reader then maps each at once.
  if (buffer_.size() >= kHugePageBytes) flush(buffer_.size() - (body_offset_ + position()) % kHugePageBytes);
}

void SectionWriter::flush(size_t count) {
  const std::string_view bytes(buffer_.data(), count);
  const BlockLayout layout = BlockLayout::of_version(kind_.version);
  checksums_ += layout.checksums(bytes, header_.id, layout.blocks_in(header_.body_size));
  file_.write_at(body_offset_ + header_.body_size, bytes);
  header_.body_size += count;
  buffer_.erase(0, count);
}

void SectionWriter::commit() {
  flush(buffer_.size());
  file_.write_at(body_offset_ + header_.body_size, checksums_);
  std::string head = seal(kind_, std::string(bytes_of_value(header_)).append(bytes_of(sections_)));
  head.resize(body_offset_);
  file_.write_at(0, head);
  file_.commit();
}

}  // namespace bow
