#pragma once

#include "bow/extract/transform.h"
#include "bow/invindex/read/snapshot.h"
#include "bow/search/options.h"
#include "bow/vocab/query_terms.h"

namespace bow {

/// The histogram and the terms of a query under one transform.
struct QueryVariant {
  Bag bag;
  QueryTerms terms;
  QueryTransform transform = {};
};

/// A photo, or a region of one, quantised with one vocabulary. This is what a Query holds.
struct PreparedQuery {
  uint64_t vocabulary = 0;             ///< the vocabulary's id
  Rect area;                           ///< what the variants show, in pixels of the full-size photo
  std::vector<QueryVariant> variants;  ///< the untransformed one comes first
  Appearance appearance;
  uint64_t content = 0;    ///< the checksum of its file, if it has one
  bool stored = false;     ///< its words come from the index, not from its pixels
  Features features = {};  ///< best first; empty if `stored`
  Position position = {};  ///< within its file
  Rect tile = {};          ///< if it is a stored tile
  /// What an outline stands for, if that is more than `area`: the whole picture that this is a tile of.
  std::optional<Rect> frame = {};
  Origin origin = Origin::kUnknown;
  /// Analyses the picture again, in tiles. It is empty unless those would show more.
  std::function<std::vector<Analysis>(const Tiling&)> in_tiles = {};
  Embedding embedding = {};  ///< if the index has a model, and the search can use it
};

/// `features` are those of the untransformed query.
QueryVariant variant_of(const Features& features, QueryTransform transform, const Vocabulary& vocabulary,
                        size_t most_words = SIZE_MAX);

/// Applies the mirror and negative options.
PreparedQuery query_of(Analysis analysis, uint64_t content, const Vocabulary& vocabulary,
                       const SearchOptions& options);

/// Applies the region option too. Throws PhotoError, whose message does not name the photo.
PreparedQuery prepare_query(const Pictures& pictures, Position position, uint64_t content,
                            const Snapshot& snapshot, const SearchOptions& options,
                            const Embedder* embedder = nullptr);

/// How a query is read. It is not stored, so it has the usual number of features even if the index keeps
/// fewer.
ExtractorSettings query_settings(const Vocabulary& vocabulary);

/// Whether a picture of that size loses enough in its analysis for tiles to show more.
bool has_more_detail(Size size, const Vocabulary& vocabulary);

/// The items that are the query's own picture, in its file or in a copy of that.
std::vector<ItemId> own_items(const Snapshot& snapshot, const PreparedQuery& query);
bool is_own_item(const Snapshot& snapshot, const PreparedQuery& query, ItemId item);

PreparedQuery query_from_index(const Snapshot& snapshot, ItemId photo);

}  // namespace bow
