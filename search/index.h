#pragma once

#include "bow/base/monitor.h"
#include "bow/base/support/lazy.h"
#include "bow/invindex/read/commit.h"
#include "bow/search/instance/instance_search.h"
#include "bow/search/lookalike/lookalike.h"

namespace bow {

/// A query that cannot be used.
struct BOW_API QueryError : PhotoError {
  QueryError(const std::string& name, const PhotoError& reason);

  PhotoError reason;  ///< without the name of the query
};

struct Result : Ranked {
  std::string path;
  Size size;  ///< of the full-size photo
};

struct Answer {
  std::string query;
  std::vector<Result> results;  ///< best first
  bool verified = false;        ///< geometry was asked, so no match means that there is none
  bool stored = false;          ///< the query's file was out of reach, and its words came from the index
};

/// One commit of an index, ready to be searched from any number of threads.
class Index {
 public:
  /// Opens the latest commit. It shares the open files of `earlier`.
  explicit Index(Models models, const Index* earlier = nullptr);

  /// Whether there has been no commit since.
  bool is_current() const { return read_manifest_bytes(models_) == commit_.manifest_bytes; }

  const Models& models() const { return models_; }
  const Commit& commit() const { return commit_; }
  const Snapshot& snapshot() const { return commit_.snapshot; }
  const TfIdf& tf_idf() const { return lookalikes().tf_idf(); }

  /// The live photos with their paths, sorted by path.
  const std::vector<std::pair<std::string, PhotoId>>& photos() const;
  /// Those that are `path` or lie in it. The path is taken as the index spells it, and the disk is not asked.
  std::vector<PhotoId> photos_at(const std::string& path) const;
  /// The photo that a user's path leads to.
  std::optional<PhotoId> find(const std::string& path) const;
  /// The photos that a search with these options ranks.
  std::vector<PhotoId> candidates(const SearchOptions& options) const;

  // These throw QueryError.
  /// Reads the file. For an indexed photo that is out of reach, it takes the stored words.
  Query query(const std::string& path, const SearchOptions& options) const;
  Query query(const std::string& name, std::string_view bytes, const SearchOptions& options) const;
  Query query(const std::string& name, const Image& pixels, const SearchOptions& options) const;

  /// `score_words` replaces the scan of the inverted file in the default search.
  Answer search(const Query& query, const SearchOptions& options, const WordScorer& score_words = {}) const;
  Answer search(const std::string& path, const SearchOptions& options = {}) const {
    return search(query(path, options), options);
  }

  /// Searches for files, and for every photo in folders, in parallel, and delivers the answers in order. A
  /// photo that cannot be used is skipped, unless it is the only one. Returns how many of those were named as
  /// files.
  size_t search_all(std::span<const std::string> names, const SearchOptions& options,
                    const std::function<void(Answer)>& deliver, const Monitor& monitor = {},
                    const WordScorer& score_words = {}) const;

 private:
  const Lookalikes& lookalikes() const;

  Models models_;
  Commit commit_;
  Lazy<Lookalikes> lookalikes_;
  Lazy<std::vector<std::pair<std::string, PhotoId>>> photos_;
};

}  // namespace bow
