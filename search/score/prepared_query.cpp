#include "bow/search/score/prepared_query.h"

#include "bow/base/parallel.h"
#include "bow/extract/analyse.h"

namespace bow {

QueryVariant variant_of(const Features& features, QueryTransform transform, const Vocabulary& vocabulary,
                        size_t most_words) {
  QuantisedQuery quantised = quantise_query(vocabulary, transformed(features, transform), most_words);
  return {std::move(quantised.bag), std::move(quantised.terms), transform};
}

ExtractorSettings query_settings(const Vocabulary& vocabulary) {
  ExtractorSettings settings = vocabulary.extractor();
  settings.max_features = std::max(settings.max_features, kRetrievalSettings.max_features);
  return settings;
}

bool has_more_detail(Size size, const Vocabulary& vocabulary) {
  return nominal_side(size) >= 1.5 * vocabulary.extractor().max_side;
}

PreparedQuery query_of(Analysis analysis, uint64_t content, const Vocabulary& vocabulary,
                       const SearchOptions& options) {
  PreparedQuery query{
      vocabulary.id(),  analysis.area, {}, analysis.appearance, content, false, std::move(analysis.features),
      analysis.position};
  query.origin = analysis.origin;
  query.embedding = std::move(analysis.embedding);
  for (const QueryTransform transform : kQueryTransforms) {
    if ((options.mirror || !transform.mirrored) && (options.negative || !transform.negative))
      query.variants.push_back(variant_of(query.features, transform, vocabulary));
  }
  return query;
}

PreparedQuery prepare_query(const Pictures& pictures, Position position, uint64_t content,
                            const Snapshot& snapshot, const SearchOptions& options,
                            const Embedder* embedder) {
  // A search reads most blocks of an index of up to this many items.
  constexpr size_t kSmallIndex = 3000;
  const Vocabulary& vocabulary = snapshot.vocabulary();
  Analysis analysis;
  std::atomic<bool> is_analysed = false;
  // One thread analyses, so another can meanwhile do what a first search would have to wait for.
  const auto analyse_query = [&] {
    analysis =
        analyse(pictures, position,
                {.extractor = query_settings(vocabulary), .region = options.region, .embedder = embedder});
    is_analysed = true;
  };
  run_with_side_job(analyse_query, [&] {
    vocabulary.prepare();
    if (snapshot.id_count() > kSmallIndex) return;
    for (const LiveSegment& part : snapshot.parts()) part.segment->storage()->check_ahead(is_analysed);
  });
  return query_of(std::move(analysis), content, vocabulary, options);
}

bool is_own_item(const Snapshot& snapshot, const PreparedQuery& query, ItemId item) {
  if (snapshot.content(item) != query.content) return false;
  const ItemLocation location = snapshot.location(item);
  return location.position() == query.position && location.tile == query.tile;
}

std::vector<ItemId> own_items(const Snapshot& snapshot, const PreparedQuery& query) {
  std::vector<ItemId> items = snapshot.items_with_content(query.content);
  std::erase_if(items, [&](ItemId item) { return !is_own_item(snapshot, query, item); });
  return items;
}

PreparedQuery query_from_index(const Snapshot& snapshot, ItemId photo) {
  const Size size = snapshot.item_size(photo);
  const ItemLocation location = snapshot.location(photo);
  PreparedQuery query{snapshot.vocabulary().id(),
                      whole_of(size),
                      {},
                      snapshot.appearance(photo),
                      snapshot.content(photo),
                      true,
                      {},
                      location.position(),
                      location.tile};
  query.variants.push_back(
      {snapshot.bag(photo), terms_of(snapshot.features(photo), size, snapshot.vocabulary())});
  return query;
}

}  // namespace bow
