#include "bow/invindex/labels/label_store.h"

#include <fmt/format.h>

#include <numeric>
#include <unordered_set>

#include "bow/base/io/archive.h"
#include "bow/base/io/bytes.h"
#include "bow/base/io/envelope.h"

namespace bow {
namespace {

constexpr FileKind kLabelsFile{"BOWLABEL", 1};

uint64_t file_name_hash(std::string_view path) { return checksum(path.substr(path.rfind('/') + 1)); }

}  // namespace

void describe(auto& fields, LabelEntry& entry) {
  fields(entry.path, entry.content, entry.is_removed, entry.inode, entry.id, entry.labels);
}

std::vector<ItemId> items_at(std::span<const std::pair<std::string, ItemId>> files, const std::string& path) {
  std::vector<ItemId> found;
  for (auto at = std::ranges::lower_bound(files, std::pair(path, ItemId{0}));
       at != files.end() && at->first == path; ++at)
    found.push_back(at->second);
  return found;
}

std::vector<LabelEntry> read_labels(const Models& models) {
  const fs::path file = models.labels_file();
  if (!fs::exists(file)) return {};
  try {
    return deserialise<std::vector<LabelEntry>>(unseal(kLabelsFile, read_file(file), file.string()).payload);
  } catch (const DamageError& error) {
    throw DamageError(fmt::format("{} is damaged: {}", file.string(), error.what()),
                      "restore it from a backup, or delete it and give the ids and labels again");
  }
}

void write_labels(const Models& models, std::vector<LabelEntry> entries) {
  std::erase_if(entries, [](const LabelEntry& entry) { return entry.id.empty() && entry.labels.empty(); });
  write_atomically(models.labels_file(), seal(kLabelsFile, serialise(entries)));
}

std::vector<std::optional<ItemId>> labelled_files(std::span<const LabelEntry> entries,
                                                  const Snapshot& snapshot,
                                                  std::span<const std::pair<std::string, ItemId>> files) {
  std::vector<std::optional<ItemId>> found(entries.size());
  std::vector<bool> is_claimed(snapshot.id_count());
  std::vector<size_t> open(entries.size());
  std::iota(open.begin(), open.end(), 0);
  const auto claim = [&](size_t entry, ItemId file) {
    if (is_claimed[file]) return false;
    found[entry] = file;
    is_claimed[file] = true;
    return true;
  };
  const auto claim_at_path = [&](const auto& accepts) {
    std::erase_if(open, [&](size_t i) {
      return std::ranges::any_of(items_at(files, entries[i].path), [&](ItemId file) {
        return accepts(entries[i], snapshot.content(file)) && claim(i, file);
      });
    });
  };
  claim_at_path([](const LabelEntry& entry, uint64_t content) { return entry.content == content; });
  if (open.empty()) return found;

  std::unordered_set<uint64_t> sought;
  for (const size_t i : open) sought.insert(entries[i].content);
  std::vector<std::pair<std::string, ItemId>> copies;
  std::ranges::copy_if(files, std::back_inserter(copies), [&](const auto& file) {
    return !is_claimed[file.second] && sought.contains(snapshot.content(file.second));
  });
  const auto claim_copy = [&](const auto& key_of_entry, const auto& key_of_path) {
    std::multimap<std::pair<uint64_t, uint64_t>, ItemId> by_key;
    for (const auto& [path, file] : copies) {
      if (!is_claimed[file]) by_key.emplace(std::pair(snapshot.content(file), key_of_path(path)), file);
    }
    std::erase_if(open, [&](size_t i) {
      const std::pair<uint64_t, uint64_t> key(entries[i].content, key_of_entry(entries[i]));
      const auto copy = by_key.lower_bound(key);
      return entries[i].is_removed == 0 && copy != by_key.end() && copy->first == key &&
             claim(i, by_key.extract(copy).mapped());
    });
  };
  // A renamed file keeps its inode, so it is preferred to its copies.
  claim_copy([](const LabelEntry& entry) { return entry.inode; },
             [](const std::string& path) { return status_of(path).inode; });
  // A file that was edited keeps its labels, unless it is in truth another labelled file that has moved
  // there.
  claim_at_path([&](const LabelEntry&, uint64_t content) { return !sought.contains(content); });
  // Of several copies, one that has kept its name comes first.
  claim_copy([](const LabelEntry& entry) { return file_name_hash(entry.path); }, file_name_hash);
  claim_copy([](const LabelEntry&) { return 0; }, [](const std::string&) { return 0; });
  return found;
}

}  // namespace bow
