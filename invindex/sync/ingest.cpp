#include "bow/invindex/sync/ingest.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "bow/base/io/bytes.h"
#include "bow/base/parallel.h"
#include "bow/base/support/stopwatch.h"
#include "bow/extract/formats/photo_file.h"

namespace bow {
namespace {

// What a crash can cost, and what a batch can hold in memory.
constexpr double kSecondsBetweenCommits = 15;
constexpr size_t kBatchPhotos = 2048;
constexpr size_t kBatchPostings = size_t{1} << 22;

class Ingester {
 public:
  Ingester(Writer& writer, size_t generation, const Changes& changes, UpdateReport& report,
           const Monitor& monitor)
      : writer_(writer),
        generation_(generation),
        before_(writer.generations[generation]),
        changes_(changes),
        report_(report),
        monitor_(monitor) {
    if (changes.to_read.empty()) return;
    for (const PhotoId photo : before_.photos())
      by_content_.emplace_back(before_.identity(photo).content, photo);
    std::sort(by_content_.begin(), by_content_.end());
    for (const PhotoId photo : changes.gone) vacated_.emplace(before_.identity(photo).content, photo);
  }

  std::vector<std::string> run() {
    report_.unchanged += changes_.unchanged;
    report_.other_files += changes_.other_files;
    parallel_ordered(
        changes_.to_read.size(), [&](size_t i) { return read(changes_.to_read[i]); }, monitor_.cancelled);
    report_.interrupted = done_ < changes_.to_read.size();
    // Until every file is read, a photo that seems gone may yet turn out to have moved.
    if (!report_.interrupted) {
      replaced_.insert(replaced_.end(), changes_.gone.begin(), changes_.gone.end());
      report_.dropped += changes_.gone.size() - moved_;
    }
    flush();
    return std::move(unreadable_);
  }

 private:
  /// Runs on any thread.
  Finish read(const Changes::ToRead& job) {
    uint64_t content = 0;
    try {
      const PhotoFile file(job.file.path);
      content = checksum(file.bytes());
      const auto twin =
          std::lower_bound(by_content_.begin(), by_content_.end(), std::pair(content, PhotoId{0}));
      const bool known = twin != by_content_.end() && twin->first == content;
      PhotoRecord record =
          known ? before_.record(twin->second) : analyse_photo(file.bytes(), before_.vocabulary());
      record.path = job.file.path;
      record.identity.stamp = job.file.stamp;
      return [this, &job, held = std::make_shared<PhotoRecord>(std::move(record))] {
        accept(job, std::move(*held));
      };
    } catch (const PhotoError& error) {
      return [this, &job, content, reason = error.message().in(monitor_.interface)] {
        skip(job, content, reason);
      };
    }
  }

  void accept(const Changes::ToRead& job, PhotoRecord record) {
    if (job.indexed) {
      replaced_.push_back(*job.indexed);
      ++(before_.identity(*job.indexed).content == record.identity.content ? report_.unchanged
                                                                           : report_.refreshed);
    } else if (const auto vacated = vacated_.find(record.identity.content); vacated != vacated_.end()) {
      replaced_.push_back(vacated->second);
      vacated_.erase(vacated);
      ++moved_;
      ++report_.moved;
    } else {
      ++report_.added;
    }
    if (record.pages > 1) {
      monitor_.notice(
          fmt::format("{} has {} pages, of which the first is indexed; save the others as files of their own",
                      record.path, record.pages));
    }
    postings_ += record.bag.words.size();
    batch_.push_back(std::move(record));
    advance();
  }

  /// `content` is zero for a file that could not be opened.
  void skip(const Changes::ToRead& job, uint64_t content, const std::string& reason) {
    monitor_.skipped(job.file.path, reason);
    ++report_.skipped;
    // What cannot be opened may be as it was, and what the old vocabulary indexed is still a photo. What has
    // become something else is no longer that photo.
    if (content == 0 || old_contents().contains(content)) {
      unreadable_.push_back(job.file.path);
    } else if (job.indexed) {
      replaced_.push_back(*job.indexed);
      ++report_.dropped;
    }
    advance();
  }

  const std::unordered_set<uint64_t>& old_contents() const {
    return old_contents_.get([&] {
      std::unordered_set<uint64_t> contents;
      const Snapshot& old = writer_.generations[0];
      if (generation_ > 0)
        old.for_each_photo([&](PhotoId photo) { contents.insert(old.identity(photo).content); });
      return contents;
    });
  }

  void advance() {
    monitor_.progress("Indexing", ++done_, changes_.to_read.size());
    if (batch_.empty()) return;
    if (batch_.size() >= kBatchPhotos || postings_ >= kBatchPostings ||
        since_commit_.seconds() > kSecondsBetweenCommits) {
      flush();
      writer_.commit();
      since_commit_ = {};
    }
  }

  void flush() {
    writer_.remove(generation_, std::exchange(replaced_, {}));
    writer_.add(generation_, std::exchange(batch_, {}));
    postings_ = 0;
  }

  Writer& writer_;
  const size_t generation_;
  const Snapshot before_;
  const Changes& changes_;
  UpdateReport& report_;
  const Monitor& monitor_;
  std::vector<std::pair<uint64_t, PhotoId>> by_content_;
  std::unordered_multimap<uint64_t, PhotoId> vacated_;  ///< the gone photos, by content
  Lazy<std::unordered_set<uint64_t>> old_contents_;

  std::vector<PhotoRecord> batch_;
  std::vector<PhotoId> replaced_;
  std::vector<std::string> unreadable_;
  size_t postings_ = 0;
  size_t done_ = 0;
  size_t moved_ = 0;
  Stopwatch since_commit_;
};

}  // namespace

std::vector<std::string> ingest(Writer& writer, size_t generation, const Changes& changes,
                                UpdateReport& report, const Monitor& monitor) {
  return Ingester(writer, generation, changes, report, monitor).run();
}

}  // namespace bow
