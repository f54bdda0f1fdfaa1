#include "bow/invindex/update.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "bow/base/support/wording.h"
#include "bow/base/text.h"
#include "bow/invindex/info.h"
#include "bow/invindex/read/describe.h"
#include "bow/invindex/staging.h"
#include "bow/invindex/sync/ingest.h"
#include "bow/invindex/sync/staged.h"
#include "bow/invindex/training.h"
#include "bow/invindex/write/upload_batch.h"

namespace bow {
namespace {

/// Gives the writer a generation for the trained vocabulary, and returns the one that new photos go to.
size_t choose_generation(Writer& writer, bool adopt_vocabulary) {
  std::vector<Snapshot>& generations = writer.generations;
  if (!adopt_vocabulary && !generations.empty()) return 0;
  auto trained = writer.trained_vocabulary();
  if (generations.empty()) generations.push_back({trained ? trained : builtin_vocabulary(), {}});
  const uint64_t wanted = trained ? trained->id() : generations[0].vocabulary().id();
  if (generations.size() == 2 && generations[1].vocabulary().id() != wanted) generations.pop_back();
  if (generations.back().vocabulary().id() != wanted) generations.push_back({std::move(trained), {}});
  return generations.size() - 1;
}

/// The photos that belong in a generation even if no folder yields them.
PathSet wanted_in(const Writer& writer, size_t generation) {
  PathSet wanted = writer.lost;
  if (generation == 0) return wanted;
  for (auto& [path, photo] : photos_by_path(writer.generations[0]))
    wanted.insert(wanted.end(), std::move(path));
  return wanted;
}

size_t remove_by_name(Writer& writer, std::span<const std::string> names) {
  if (names.empty()) return 0;
  std::vector<PathSet> spellings;
  PathSet paths;
  for (const std::string& name : names) {
    spellings.push_back(spellings_of(name, writer));
    paths.insert(spellings.back().begin(), spellings.back().end());
  }
  PathSet matched;
  const auto is_named = [&](const std::string& path) {
    const size_t cover = nearest_cover(paths, path);
    if (cover > 0) matched.insert(path.substr(0, cover));
    return cover > 0;
  };
  const size_t before = writer.generations[0].size();
  for (size_t generation = 0; generation < writer.generations.size(); ++generation) {
    std::vector<PhotoId> photos = writer.generations[generation].photos();
    std::erase_if(photos,
                  [&](PhotoId photo) { return !is_named(writer.generations[generation].path(photo)); });
    writer.remove(generation, photos);
  }
  for (PathSet* remembered : {&writer.folders, &writer.mounts, &writer.excluded, &writer.lost}) {
    std::erase_if(*remembered, is_named);
  }
  for (size_t i = 0; i < names.size(); ++i) {
    const auto is_known = [&](const std::string& path) {
      return matched.contains(path) || stamp_of(path) != 0;
    };
    if (std::ranges::none_of(spellings[i], is_known))
      throw Error(fmt::format("{} is neither in the index nor on the disk", names[i]), "check the path");
  }
  // Removed uploads are deleted, and a server's manifest would otherwise grow with every one.
  std::erase_if(writer.excluded, [uploads = writer.models().uploads().string()](const std::string& path) {
    return is_under(path, uploads) && stamp_of(path) == 0;
  });
  writer.excluded.insert(paths.begin(), paths.end());
  return before - writer.generations[0].size();
}

void report_unreachable(const Snapshot& index, const Scan& disk, const Monitor& monitor) {
  if (disk.unreachable.empty()) return;
  std::map<std::string, size_t> kept;
  for (const PhotoId photo : index.photos()) {
    const std::string path = index.path(photo);
    if (const size_t cover = nearest_cover(disk.unread, path); cover > 0) ++kept[path.substr(0, cover)];
  }
  for (const auto& [path, reason] : disk.unreachable) {
    if (kept.contains(path)) {
      monitor.advise(
          worded("cannot read {} ({}), as if a drive were unplugged: kept {} in the index; if it is gone for "
                 "good, take it out with --remove",
                 path, reason, counted(kept[path], "photo")));
    } else {
      monitor.skipped(path, reason);
    }
  }
}

/// Brings one generation up to date, and returns the wanted photos that it still lacks.
std::vector<std::string> synchronise(Writer& writer, size_t generation, const Scan& disk,
                                     UpdateReport& report, const Monitor& monitor) {
  const PathSet wanted = wanted_in(writer, generation);
  Changes changes = find_changes(writer.generations[generation], disk, wanted);
  if (!changes.missing.empty()) {
    monitor.advise(
        worded("cannot find {} added by name, such as {}: kept in the index; take out with --remove what is "
               "gone for good",
               counted(changes.missing.size(), "photo"), changes.missing[0]));
  }
  for (std::string& path : ingest(writer, generation, changes, report, monitor)) {
    if (wanted.contains(path)) changes.out_of_reach.push_back(std::move(path));
  }
  return std::move(changes.out_of_reach);
}

void read_photos(Writer& writer, const Scan& disk, size_t target, bool publish, UpdateReport& report,
                 const Monitor& monitor) {
  report_unreachable(writer.generations[0], disk, monitor);
  if (target == 1) monitor.notice("the vocabulary is new, so every photo is indexed again");
  const size_t published = publish ? publish_staged(writer, target) : 0;
  std::vector<std::string> lacking = synchronise(writer, target, disk, report, monitor);
  report.added += published;
  report.unchanged -= std::min(published, report.unchanged);
  if (target == 1 && !report.interrupted && lacking.empty()) {
    writer.generations.erase(writer.generations.begin());
  } else if (target == 1 && !report.interrupted) {
    monitor.advise(
        worded("the old vocabulary keeps answering, for want of {} such as {}; run bow-build-index again "
               "once that is within reach, or take it out with --remove",
               counted(lacking.size(), "photo"), lacking[0]));
    Monitor quiet = monitor;
    quiet.skipped = Monitor().skipped;
    report = {};
    lacking = synchronise(writer, 0, disk, report, quiet);
  }
  if (report.interrupted) return;
  writer.lost = {lacking.begin(), lacking.end()};
  if (!lacking.empty()) {
    monitor.notice(
        fmt::format("the repair still lacks {} such as {}; a later build will index what is within reach",
                    counted(lacking.size(), "photo"), lacking[0]));
  }
}

UpdateReport try_update(const WriteLock& lock, const Update& update, const Monitor& monitor) {
  const Models& models = lock.models();
  Writer writer(lock, monitor);
  const bool first_build = writer.generations.empty();
  const bool reads = !update.photos.empty() || update.remove.empty() || writer.found_damage();
  if (first_build && !reads)
    throw NoIndex(fmt::format("there is no index in {} to remove photos from", models.root().string()));
  const size_t target = choose_generation(writer, update.adopt_vocabulary && reads);

  const size_t removed = remove_by_name(writer, update.remove);
  UpdateReport report;
  if (reads) {
    const Scan disk = scan_folders(writer, update.photos, monitor);
    // Staged photos wait with the vocabulary that they may have been made for.
    read_photos(writer, disk, target, update.adopt_vocabulary, report, monitor);
    if (first_build && writer.generations[0].size() == 0) {
      monitor.throw_if_cancelled();
      throw Error(fmt::format("there are no usable photos in {}",
                              fmt::join(disk.read.empty() ? disk.named : disk.read, ", ")),
                  "name a folder that holds some");
    }
  }
  writer.commit();
  writer.tidy(monitor);
  report.removed = removed;
  report.photos = writer.generations[0].size();
  const Message advice = outgrown_advice(models, report.photos, writer.generations.back().vocabulary());
  if (!advice.empty()) monitor.advise(advice);
  return report;
}

UpdateReport update_and_repair(const WriteLock& lock, const Update& update, const Monitor& monitor) {
  try {
    return try_update(lock, update, monitor);
  } catch (const DamagedIndex&) {
    // This damage showed only when a block was read. A check marks every file like it, for the repair to see.
    check_models(lock.models());
    return try_update(lock, update, monitor);
  }
}

UpdateReport update_with_uploads(const WriteLock& lock, Update update, const Monitor& monitor) {
  UploadBatch batch(lock.models());
  try {
    std::vector<std::string> stored;
    for (const NewUpload& upload : update.uploads) stored.push_back(batch.store(upload).path);
    update.photos.insert(update.photos.end(), stored.begin(), stored.end());
    const PathSet required(stored.begin(), stored.end());
    Monitor strict = monitor;
    strict.skipped = [&](const std::string& path, const std::string& reason) {
      if (required.contains(path)) throw PhotoError(fmt::format("cannot add {}: {}", path, reason));
      monitor.skipped(path, reason);
    };
    UpdateReport report = update_and_repair(lock, update, strict);
    if (report.interrupted) batch.withdraw_uncommitted();
    for (const std::string& path : update.remove) {
      if (update.delete_uploads && is_upload(lock.models(), path) && fs::is_regular_file(path))
        fs::remove(path);
    }
    report.stored = std::move(stored);
    return report;
  } catch (const std::exception&) {
    batch.withdraw_uncommitted();
    throw;
  }
}

}  // namespace

UpdateReport update_index(const Models& models, const Update& update, const Monitor& monitor) {
  for (const std::string& name : update.photos) require_exists(name);
  for (const NewUpload& upload : update.uploads) check_upload(upload);
  const WriteLock lock(models);
  return update.uploads.empty() && !update.delete_uploads ? update_and_repair(lock, update, monitor)
                                                          : update_with_uploads(lock, update, monitor);
}

std::vector<std::string> photos_to_index(const Models& models, std::span<const std::string> photos,
                                         const Monitor& monitor) {
  const WriteLock lock(models);
  Writer writer(lock, monitor);
  const size_t target = choose_generation(writer, true);
  const Snapshot& generation = writer.generations[target];
  std::set<std::pair<std::string, uint64_t>> staged;
  for (const auto& segment : staged_segments(models, generation.vocabulary())) {
    for (size_t i = 0; i < segment->size(); ++i)
      staged.emplace(segment->stored_path(i), segment->identity(i).stamp);
  }
  std::vector<std::string> paths;
  for (auto& job :
       find_changes(generation, scan_folders(writer, photos, monitor), wanted_in(writer, target)).to_read) {
    if (!staged.contains({job.file.path, job.file.stamp})) paths.push_back(std::move(job.file.path));
  }
  return paths;
}

}  // namespace bow
