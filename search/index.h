#pragma once

#include <memory>

#include "bow/base/monitor.h"
#include "bow/extract/encode.h"
#include "bow/invindex/info.h"
#include "bow/search/options.h"
#include "bow/search/result.h"

namespace bow {

/// A query that cannot be used.
struct BOW_API QueryError : PhotoError {
  QueryError(const std::string& name, const PhotoError& reason);

  PhotoError reason;  ///< without the name of the query
};

/// The file of an indexed photo no longer holds what was indexed.
struct BOW_API ChangedPhoto : Error {
  using Error::Error;
};

struct PreparedQuery;
struct QuerySource;

/// A photo, a document or a video, or a part of one, that is ready to be searched for. Index::query makes it,
/// and it suits every index that has the same vocabulary.
class Query {
 public:
  const std::string& name() const { return name_; }
  /// Those that it was made with. Their region, position, mirror and negative are part of it.
  const SearchOptions& options() const { return options_; }

 private:
  friend class QueryMaker;
  friend const PreparedQuery& prepared(const Query& query) { return *query.prepared_; }
  friend const QuerySource* source_of(const Query& query) { return query.source_.get(); }

  Query(std::string name, SearchOptions options) : name_(std::move(name)), options_(std::move(options)) {}

  std::string name_;
  SearchOptions options_;
  std::shared_ptr<const PreparedQuery> prepared_;  ///< its first picture, if it has a source
  std::shared_ptr<const QuerySource> source_;
};

struct IndexedPhoto {
  std::string path;
  Size size;              ///< as a viewer shows it
  uint64_t checksum = 0;  ///< of the bytes of its file
  /// The file at `path` is not this photo, since another drive has taken the place of its own.
  bool displaced = false;
  Kind kind = Kind::kPhoto;
  Position position = {};  ///< within its file
  uint32_t pages = 0;      ///< of its file, if that is a document
  std::string id = {};     ///< what the user gave its file, if anything
  Labels labels = {};
};

/// Every `count`-th segment of an index from `first` on: what one machine scores of a search.
struct Shard {
  size_t first = 0;
  size_t count = 1;
};

/// Scores a query's words on other machines. It hands the bytes to Index::score_shard, and returns the scores
/// of all segments in their order.
using WordScorer = std::function<std::vector<float>(std::string_view words)>;

class IndexState;

/// One commit of an index, ready to be searched from any number of threads.
class BOW_API Index {
 public:
  /// Opens the latest commit. It shares the open files of `earlier`.
  explicit Index(Models models, const Index* earlier = nullptr);

  /// Whether there has been no commit and no change of labels since, and none of its files has been
  /// shortened.
  bool is_current() const;
  /// The same number in every process that has this commit open.
  uint64_t commit_id() const;

  const Models& models() const;
  /// How many files it holds.
  size_t size() const;
  IndexInfo info(Interface interface = Interface::kLibrary) const;

  /// The files with their paths, sorted by path. A document or a video has the id of its first picture.
  const std::vector<std::pair<std::string, ItemId>>& photos() const;
  /// Those that are `path` or lie in it. The path is taken as the index spells it, and the disk is not asked.
  std::vector<ItemId> photos_at(const std::string& path) const;
  /// The photo that a user's path leads to.
  std::optional<ItemId> find(const std::string& path) const;
  /// The same for a path as the index spells it. Where two drives each have one there, it is that of the
  /// drive plugged in.
  std::optional<ItemId> find_exact(const std::string& path) const;
  std::optional<ItemId> find_id(const std::string& id) const;
  /// The photos that a search with these options ranks.
  std::vector<ItemId> candidates(const SearchOptions& options) const;

  IndexedPhoto photo(ItemId photo) const;
  /// Whether its file is at its path with the size and the times that it was indexed with.
  bool is_untouched(ItemId photo) const;
  /// How many seconds of its video are indexed, or zero.
  double duration(ItemId photo) const;
  /// The page or key frame at a position in the file of `photo`. Throws PhotoError if there is none.
  ItemId part_at(ItemId photo, Position position) const;
  /// A picture from the file of `photo`: by default that one, and all of it. It throws as read() does.
  Thumbnail thumbnail(ItemId photo, int side, Position position = {}, std::optional<Rect> region = {}) const;
  /// The bytes of its file. Throws PhotoError if that is out of reach, and ChangedPhoto if it has other bytes
  /// now.
  std::string read(ItemId photo) const;

  // These throw QueryError.
  /// Reads the file. For an indexed photo that is out of reach, it takes the stored words.
  Query query(const std::string& path, const SearchOptions& options) const;
  /// The file of an indexed photo, or its stored words. It also throws ChangedPhoto.
  Query query(ItemId photo, const SearchOptions& options) const;
  Query query(const std::string& name, std::string_view bytes, const SearchOptions& options) const;
  Query query(const std::string& name, const Image& pixels, const SearchOptions& options) const;

  /// A document or a video gets one answer, with the best results of all its pages or frames.
  /// Throws UsageError for a query of another vocabulary, or for options that ask for a part, a mirror
  /// image or a negative that the query was not made with. `score_words` replaces the scan of the inverted
  /// file in the default search.
  Answer search(const Query& query, const SearchOptions& options, const WordScorer& score_words = {}) const;
  Answer search(const Query& query) const { return search(query, query.options()); }
  Answer search(const std::string& path, const SearchOptions& options = {}) const {
    return search(query(path, options));
  }

  /// Searches for files, and for every photo in folders, in parallel, and delivers the answers in order. Each
  /// page of a document has its own. A photo that cannot be used is skipped, unless it is the only one.
  /// Returns how many of those were named as files.
  size_t search_all(std::span<const std::string> names, const SearchOptions& options,
                    const std::function<void(Answer)>& deliver, const Monitor& monitor = {},
                    const WordScorer& score_words = {}) const;

  /// The points of the query and of a photo that agree on one mapping.
  std::vector<Correspondence> correspondences(const Query& query, ItemId photo) const;

  /// How many scores each segment has, in order.
  std::vector<size_t> segment_sizes() const;
  /// The scores of a shard's segments, one after another, for the bytes that a WordScorer was given.
  std::vector<float> score_shard(std::string_view words, Shard shard) const;

 private:
  friend const IndexState& state_of(const Index& index) { return *index.state_; }

  std::shared_ptr<const IndexState> state_;
};

}  // namespace bow
