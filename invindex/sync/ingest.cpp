#include "bow/invindex/sync/ingest.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "bow/base/support/stopwatch.h"
#include "bow/base/support/wording.h"
#include "bow/extract/media/media_file.h"

namespace bow {
namespace {

// These bound the work that a crash can lose, and the memory of a batch.
constexpr double kSecondsBetweenCommits = 15;
constexpr size_t kBatchItems = 2048;
constexpr size_t kBatchPostings = size_t{1} << 22;

class Ingester {
 public:
  Ingester(Writer& writer, size_t generation, std::span<const IndexedFile> indexed, const Changes& changes,
           const Monitor& monitor)
      : writer_(writer),
        generation_(generation),
        before_(writer.generations[generation]),
        changes_(changes),
        kinds_(writer.places().kinds),
        embedding_(writer.places().embedding),
        monitor_(monitor),
        new_rows_(changes.new_rows),
        removed_(changes.superseded) {
    for (const IndexedFile& file : changes.gone) gone_.emplace(file.content, file.id);
    if (changes.to_read.empty()) return;
    for (const IndexedFile& file : changes.astray) astray_.emplace(file.content, file.id);
    for (const IndexedFile& file : indexed) by_content_.emplace_back(file.content, file.id);
    std::ranges::sort(by_content_);
  }

  Ingested run() {
    report_.unchanged = changes_.unchanged;
    report_.other_files = changes_.other_files;
    for_each_file(
        changes_.to_read.size(), [&](size_t i) { return changes_.to_read[i].file.path; },
        [&](size_t i, const FileProgress& progress) { return read(i, progress); }, monitor_);
    report_.interrupted = done_ < changes_.to_read.size();
    // Until every file is read, one that seems gone may yet turn out to have moved.
    if (!report_.interrupted) {
      for (const auto& [content, file] : gone_) removed_.push_back(file);
      report_.dropped += gone_.size();
    }
    flush();
    const bool changed_nothing = changes_.to_read.empty() && changes_.gone.empty() &&
                                 changes_.new_rows.empty() && changes_.superseded.empty();
    return {std::move(report_), std::move(refused_), changed_nothing};
  }

 private:
  std::optional<FileId> file_with(uint64_t content) const {
    const auto twin = std::ranges::lower_bound(by_content_, std::pair(content, FileId{0}));
    return twin != by_content_.end() && twin->first == content ? std::optional(twin->second) : std::nullopt;
  }

  /// Whether an earlier job of this build has the same bytes. If none has, this job is noted as the first.
  bool has_earlier_copy(size_t job, uint64_t content) {
    const std::lock_guard lock(first_jobs_mutex_);
    size_t& first = first_jobs_.try_emplace(content, job).first->second;
    first = std::min(first, job);
    return first < job;
  }

  /// Copies the record that an earlier job has made. If that job failed, this file is read in its own right.
  void accept_copy(size_t job, uint64_t content) {
    const auto made = made_.find(content);
    if (made == made_.end()) {
      std::unique_lock lock(first_jobs_mutex_);
      first_jobs_[content] = job;
      lock.unlock();
      return read(job, [&](double, double) { monitor_.throw_if_cancelled(); })();
    }
    const Snapshot& written = writer_.generations[generation_];
    const FileId count = written.file_id_count();
    accept_new(changes_.to_read[job],
               made->second < count ? written.record(made->second) : batch_[made->second - count]);
  }

  /// Runs on any thread. No bytes are analysed twice.
  Finish read(size_t number, const FileProgress& progress) {
    const Changes::ToRead& job = changes_.to_read[number];
    uint64_t content = 0;
    try {
      const MediaFile file(job.file.path);
      if (!includes(kinds_, file.kind())) return [this, &job, kind = file.kind()] { pass_over(job, kind); };
      content = file.checksum([&] { monitor_.throw_if_cancelled(); });
      if (file_with(content)) return [this, &job, content] { accept_known(job, content); };
      if (has_earlier_copy(number, content)) return [this, number, content] { accept_copy(number, content); };
      monitor_.reading(job.file.path);
      return [this, &job,
              record = std::make_shared<FileRecord>(analyse_file(file, content, before_.vocabulary(),
                                                                 embedder_of(embedding_).get(), progress))] {
        accept_new(job, std::move(*record));
      };
    } catch (const UnreadablePhoto& error) {
      return [this, &job, error] { skip(job, error, 0); };
    } catch (const PhotoError& error) {
      return [this, &job, error, content] { skip(job, error, content); };
    }
  }

  /// Where an entry of the index can simply be given the file's row, no posting is written.
  void accept_known(const Changes::ToRead& job, uint64_t content) {
    const auto namesake = std::ranges::find(job.namesakes, content, &IndexedFile::content);
    auto& left = gone_.contains(content) ? gone_ : astray_;
    const auto old_entry = left.find(content);
    if (job.indexed && job.indexed->content == content) {
      new_rows_.emplace_back(job.indexed->id, job.row);
      ++report_.unchanged;
    } else if (namesake != job.namesakes.end() && !job.indexed) {
      new_rows_.emplace_back(namesake->id, job.row);  // it is counted as unchanged already
    } else if (old_entry != left.end()) {
      new_rows_.emplace_back(old_entry->second, job.row);
      left.erase(old_entry);
      if (&left == &astray_) --report_.unchanged;
      ++report_.moved;
      drop(job);
    } else {
      return accept_new(job, before_.record(*file_with(content)));
    }
    advance();
  }

  void accept_new(const Changes::ToRead& job, FileRecord record) {
    if (job.indexed) removed_.push_back(job.indexed->id);
    ++(job.indexed ? report_.refreshed : report_.added);
    if (!record.defect.empty())
      monitor_.notice(fmt::format("{} is indexed in part: {}", job.file.path, record.defect));
    record.row = job.row;
    items_ += record.items.size();
    for (const ItemRecord& item : record.items) postings_ += item.features.words.size();
    made_[record.content] =
        writer_.generations[generation_].file_id_count() + static_cast<FileId>(batch_.size());
    batch_.push_back(std::move(record));
    advance();
  }

  /// `content` is zero unless the file's bytes are to blame. Only then is the indexed photo known to be gone.
  void skip(const Changes::ToRead& job, const Error& error, uint64_t content) {
    monitor_.skip(job.file.path, error);
    ++report_.skipped;
    if (content != 0) {
      refused_[job.file.path] = content;
      drop(job);
    }
    advance();
  }

  void pass_over(const Changes::ToRead& job, Kind kind) {
    drop(job);
    if (job.named)
      return skip(job,
                  Error(fmt::format("the index does not read files of the kind {}", name_of(kind)),
                        worded("add that to --kinds")),
                  0);
    ++report_.other_files;
    advance();
  }

  void drop(const Changes::ToRead& job) {
    if (!job.indexed) return;
    removed_.push_back(job.indexed->id);
    ++report_.dropped;
  }

  void advance() {
    monitor_.progress("Indexing", ++done_, changes_.to_read.size());
    if (batch_.empty() && new_rows_.empty()) return;
    if (items_ >= kBatchItems || postings_ >= kBatchPostings ||
        since_commit_.seconds() > kSecondsBetweenCommits) {
      flush();
      writer_.commit();
      since_commit_ = {};
    }
  }

  void flush() {
    Snapshot& snapshot = writer_.generations[generation_];
    snapshot = snapshot.with_rows(std::exchange(new_rows_, {})).without(std::exchange(removed_, {}));
    writer_.add(generation_, std::exchange(batch_, {}));
    items_ = postings_ = 0;
  }

  Writer& writer_;
  const size_t generation_;
  const Snapshot before_;
  const Changes& changes_;
  const Kinds kinds_;
  const EmbeddingModel embedding_;
  const Monitor& monitor_;
  std::vector<std::pair<uint64_t, FileId>> by_content_;
  // The files of Changes::gone and Changes::astray that have not been found again, by content.
  std::unordered_multimap<uint64_t, FileId> gone_;
  std::unordered_multimap<uint64_t, FileId> astray_;
  std::mutex first_jobs_mutex_;
  std::unordered_map<uint64_t, size_t> first_jobs_;  ///< by content
  /// By content, the ids that new files have, or will have once their batch is written.
  std::unordered_map<uint64_t, FileId> made_;
  RowChanges new_rows_;
  std::vector<FileId> removed_;
  std::vector<FileRecord> batch_;
  size_t items_ = 0;
  size_t postings_ = 0;
  size_t done_ = 0;
  Stopwatch since_commit_;
  UpdateReport report_;
  std::map<std::string, uint64_t> refused_;
};

}  // namespace

Ingested ingest(Writer& writer, size_t generation, std::span<const IndexedFile> indexed,
                const Changes& changes, const Monitor& monitor) {
  return Ingester(writer, generation, indexed, changes, monitor).run();
}

}  // namespace bow
