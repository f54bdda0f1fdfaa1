#include "bow/invindex/sync/synchronise.h"

#include <fmt/ranges.h>

#include "bow/base/support/wording.h"
#include "bow/invindex/read/describe.h"
#include "bow/invindex/sync/embeddings.h"
#include "bow/invindex/sync/fingerprint.h"
#include "bow/invindex/sync/ingest.h"
#include "bow/invindex/sync/removal.h"
#include "bow/invindex/sync/staged.h"
#include "bow/invindex/sync/unplugged.h"
#include "bow/invindex/write/crash_journal.h"

namespace bow {
namespace {

/// Begins a second generation if the vocabulary is new or a rebuild is asked for. Returns the generation that
/// new photos go to.
size_t choose_generation(Writer& writer, bool adopt_vocabulary, bool rebuild, std::optional<bool> compact) {
  std::vector<Snapshot>& generations = writer.generations;
  const bool was_compact = !generations.empty() && generations.back().vocabulary().is_compact();
  if (!generations.empty() && !rebuild && compact == !was_compact) {
    throw UsageError(fmt::format("the index in {} is {}", writer.models().root().string(),
                                 was_compact ? "compact" : "not compact"),
                     worded("add --rebuild to index every photo again"));
  }
  if (!generations.empty() && !adopt_vocabulary && !rebuild) return 0;
  const auto& trained = writer.trained_vocabulary();
  if (generations.size() == 1 && !rebuild && !trained) return 0;
  const auto wanted =
      with_compactness(trained ? trained : builtin_vocabulary(), compact.value_or(was_compact));
  if (generations.size() == 2 && (generations[1].vocabulary().id() != wanted->id() ||
                                  (rebuild && generations[1].analysis() != kAnalysisVersion)))
    generations.pop_back();
  if (generations.empty() ||
      (generations.size() == 1 && (rebuild || (trained && wanted->id() != generations[0].vocabulary().id()))))
    generations.emplace_back(wanted, std::vector<LiveSegment>(), writer.places().roots);
  return generations.size() - 1;
}

/// The files of both generations, sorted by path.
std::vector<IndexedFile> all_files(const Writer& writer) {
  std::vector<IndexedFile> files = writer.generations[0].files();
  if (writer.generations.size() == 1) return files;
  std::vector<IndexedFile> both;
  std::ranges::merge(files, writer.generations[1].files(), std::back_inserter(both), {}, &IndexedFile::path,
                     &IndexedFile::path);
  return both;
}

/// Takes files out of every generation, and returns how many of them could be searched.
size_t remove_files_if(Writer& writer, const std::function<bool(const IndexedFile&)>& goes) {
  const size_t before = writer.generations[0].file_count();
  for (Snapshot& generation : writer.generations) {
    std::vector<FileId> files;
    for (const IndexedFile& file : generation.files()) {
      if (goes(file)) files.push_back(file.id);
    }
    generation = generation.without(files);
  }
  return before - writer.generations[0].file_count();
}

size_t remove_by_name(Writer& writer, std::span<const std::string> names) {
  if (names.empty()) return 0;
  Removal removal = plan_removal(writer.models(), writer.places(), all_files(writer), names);
  const size_t removed =
      remove_files_if(writer, [&](const IndexedFile& file) { return removal.takes(file); });
  writer.set_places(std::move(removal.places));
  return removed;
}

/// Remembers the kinds, and takes the files of other kinds out. Returns how many of those could be searched.
size_t keep_kinds(Writer& writer, std::optional<Kinds> kinds) {
  if (!kinds) return 0;
  Places places = writer.places();
  places.kinds = kinds->to_ulong();
  writer.set_places(std::move(places));
  const size_t before = writer.generations[0].file_count();
  for (Snapshot& generation : writer.generations) {
    std::vector<FileId> files;
    for (const auto& [path, item] : items_by_path(generation)) {
      if (!includes(*kinds, generation.location(item).kind)) files.push_back(generation.file_of(item).id);
    }
    generation = generation.without(files);
  }
  return before - writer.generations[0].file_count();
}

/// Photos that are dropped here and are on the disk after all come back with the scan that follows.
size_t drop_unplugged(Writer& writer, std::span<const std::string> names) {
  if (names.empty()) return 0;
  const std::vector<IndexedFile> indexed = all_files(writer);
  Places places = writer.places();
  PathSet folders;
  for (const std::string& name : names) {
    const std::string folder = index_path(name, writer.models(), places);
    if (files_under(indexed, folder).empty() && !holds_any(folder, places.lost))
      throw Error(fmt::format("no indexed photo lies in {}", folder), "check the path");
    folders.insert(folder);
  }
  std::erase_if(places.lost,
                [&](const std::string& path) { return covers(folders, path) && stamp_of(path) == 0; });
  writer.set_places(std::move(places));
  return remove_files_if(
      writer, [&](const IndexedFile& file) { return covers(folders, file.path) && !is_at(file, file.path); });
}

/// What an update finds before it reads any photo.
struct Plan {
  std::vector<std::shared_ptr<const Segment>> staged;
  std::vector<IndexedFile> staged_files;
  Scan disk;
  std::vector<IndexedFile> indexed;  ///< in the target generation, under the roots of the scan
};

/// Whether an update has another purpose than to read photos. The folder that it runs in then means nothing.
bool is_upkeep(const Update& update) {
  return update.rebuild || update.compact || update.kinds || !update.embedding.empty() ||
         !update.labels_file.empty() || !update.drop_unplugged.empty();
}

/// The writer takes on the places that the scan found.
Plan make_plan(Writer& writer, size_t target, ScanRequest request, bool with_staged, const Monitor& monitor) {
  Plan plan;
  request.all_folders = writer.found_damage();
  request.all_indexed = target == 1;
  if (with_staged) plan.staged = staged_segments(writer.models(), writer.generations[target].vocabulary());
  plan.staged_files = staged_files(plan.staged, writer.generations[target]);
  for (const IndexedFile& file : plan.staged_files) request.further_files.insert(file.path);
  plan.indexed = all_files(writer);
  plan.disk = scan_folders(writer.models(), writer.places(), plan.indexed, request, monitor);
  const std::vector<Root>& before = writer.places().roots;
  const bool same_paths = std::ranges::equal(before, std::span(plan.disk.places.roots).first(before.size()),
                                             {}, &Root::path, &Root::path);
  writer.set_places(plan.disk.places);
  if (!same_paths || writer.generations.size() > 1) plan.indexed = writer.generations[target].files();
  return plan;
}

Ingested ingest_guarded(Writer& writer, size_t generation, std::span<const IndexedFile> indexed,
                        const Scan& disk, const Monitor& monitor) {
  const Changes changes = find_changes(indexed, disk);
  PathSet paths;
  for (const Changes::ToRead& job : changes.to_read) paths.insert(paths.end(), job.file.path);
  const CrashJournal journal(writer.models(), paths);
  return ingest(writer, generation, indexed, changes, journal.guarding(monitor));
}

/// Swaps the second generation in if it lacks no photo. Otherwise the first has to be brought up to date too.
void finish_generation(Writer& writer, const Scan& disk, Ingested& ingested, const Monitor& monitor) {
  const std::vector<IndexedFile> old = writer.generations[0].files();
  const std::vector<IndexedFile> lacking =
      lacking_files(old, writer.generations[1].files(), disk, ingested.refused);
  if (lacking.empty()) {
    writer.generations.erase(writer.generations.begin());
    return;
  }
  const bool is_displaced = disk.has_read(lacking[0].path) && !disk.drives.can_reach(lacking[0]);
  monitor.advise(
      worded("the old index keeps answering, for want of {} such as {}; run bow-build-index again once that "
             "is within reach, or take it out with {}",
             counted(lacking.size(), "photo"), lacking[0].path,
             is_displaced ? worded("--drop-unplugged") : worded("--remove")));
  Monitor quiet = monitor;
  quiet.skipped = Monitor().skipped;
  ingested = ingest_guarded(writer, 0, old, disk, quiet);
}

UpdateReport read_photos(Writer& writer, size_t target, Plan& plan, const Monitor& monitor) {
  const Scan& disk = plan.disk;
  PathSet named;
  for (const auto& [from, to] : disk.moved_exclusions) {
    if (named.insert(to).second)
      monitor.notice(fmt::format("{} was removed and has moved to {}, which is kept out too", from, to));
  }
  if (target == 1) monitor.notice("every photo is indexed again; the old index answers until that is done");
  size_t published = 0;
  if (!plan.staged.empty()) {
    published = publish_staged(writer, target, plan.staged, find_changes(plan.indexed, disk));
    plan.indexed = writer.generations[target].files();
  }
  Ingested ingested = ingest_guarded(writer, target, plan.indexed, disk, monitor);
  ingested.report.added += published;
  ingested.report.unchanged -= std::min(published, ingested.report.unchanged);
  if (target == 1 && !ingested.report.interrupted) finish_generation(writer, disk, ingested, monitor);
  if (ingested.report.interrupted) return ingested.report;

  if (target == 1 || !ingested.changed_nothing) plan.indexed = writer.generations[0].files();
  report_unreachable(plan.indexed, disk, monitor);
  Places places = disk.places;
  places.lost = still_lost(plan.indexed, disk, ingested.refused);
  if (!places.lost.empty()) {
    monitor.notice(
        fmt::format("the repair still lacks {} such as {}; a later build will index what is within reach",
                    counted(places.lost.size(), "photo"), *places.lost.begin()));
  }
  writer.set_places(std::move(places));
  return ingested.report;
}

}  // namespace

UpdateReport synchronise(const WriteLock& lock, const Update& update, const Monitor& monitor) {
  const Models& models = lock.models();
  Writer writer(lock, monitor);
  const bool first_build = writer.generations.empty();
  const bool reads = !update.photos.empty() || (update.rescan && update.remove.empty()) || update.rebuild ||
                     writer.found_damage();
  if (first_build && !reads)
    throw NoIndex(fmt::format("there is no index in {} to remove photos from", models.root().string()));
  const size_t target = choose_generation(writer, update.adopt_vocabulary && reads,
                                          update.rebuild && !first_build, update.compact);

  choose_embedding(writer, update);
  size_t removed = remove_by_name(writer, update.remove);
  removed += keep_kinds(writer, update.kinds);
  const size_t unplugged = drop_unplugged(writer, update.drop_unplugged);
  UpdateReport report;
  if (reads) {
    // Staged segments may be made for a new vocabulary, so only an update that adopts it publishes them.
    Plan plan =
        make_plan(writer, target, {.names = update.photos, .starts_beside_uploads = !is_upkeep(update)},
                  update.adopt_vocabulary, monitor);
    report = read_photos(writer, target, plan, monitor);
    if (first_build && writer.generations[0].size() == 0) {
      monitor.throw_if_cancelled();
      throw Error(fmt::format("there are no usable photos in {}",
                              fmt::join(plan.disk.read.empty() ? plan.disk.named : plan.disk.read, ", ")),
                  "name a folder that holds some");
    }
  }
  writer.set_places(without_unused_roots(writer.places(), writer.generations));
  writer.commit();
  writer.tidy(monitor);
  if (update.adopt_vocabulary && (reads || !update.embedding.empty()) && !report.interrupted) {
    report.embedded = complete_embeddings(writer, monitor);
    report.interrupted = !writer.places().embedding.empty() && monitor.cancelled();
  }
  report.removed = removed;
  report.dropped += unplugged;
  report.photos = writer.generations[0].file_count();
  const Message advice =
      outgrown_advice(models, writer.generations[0].size(), writer.generations.back().vocabulary());
  if (!advice.empty()) monitor.advise(advice);
  return report;
}

void commit_generation(const WriteLock& lock, const Update& update, const Monitor& monitor) {
  Writer writer(lock, monitor);
  if (writer.generations.empty() && !update.compact.value_or(false) && !update.kinds &&
      update.embedding.empty())
    return;
  choose_generation(writer, true, update.rebuild, update.compact);
  choose_embedding(writer, update);
  keep_kinds(writer, update.kinds);
  writer.commit();
}

std::vector<std::string> photos_to_read(const WriteLock& lock, std::span<const std::string> names,
                                        const Monitor& monitor) {
  Writer writer(lock, monitor);
  const Plan plan = make_plan(writer, choose_generation(writer, true, false, {}), {names}, true, monitor);
  std::vector<std::string> paths;
  for (Changes::ToRead& job : find_changes(plan.indexed, plan.disk).to_read) {
    const auto staged = files_at(plan.staged_files, job.file.path);
    if (std::ranges::count(staged, job.file.stamp, &IndexedFile::stamp) == 0)
      paths.push_back(std::move(job.file.path));
  }
  return paths;
}

}  // namespace bow
