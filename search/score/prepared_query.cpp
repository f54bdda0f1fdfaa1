#include "bow/search/score/prepared_query.h"

#include "bow/base/parallel.h"
#include "bow/extract/analyse.h"

namespace bow {

QueryVariant variant_of(const Features& features, QueryTransform transform, const Vocabulary& vocabulary,
                        size_t most_words) {
  QuantisedQuery quantised = quantise_query(vocabulary, transformed(features, transform), most_words);
  return {std::move(quantised.bag), std::move(quantised.terms), transform};
}

PreparedQuery prepare_query(const PhotoInput& photo, const Vocabulary& vocabulary,
                            const SearchOptions& options) {
  // A query is not stored, so it has the usual number of features even if the index keeps fewer.
  ExtractorSettings settings = vocabulary.extractor();
  settings.max_features = std::max(settings.max_features, kRetrievalSettings.max_features);
  Analysis analysis;
  parallel_for(2, [&](size_t job) {
    if (job == 0) analysis = analyse(photo, {settings, options.region});
    if (job == 1) vocabulary.prepare();
  });
  PreparedQuery query{vocabulary.id(),
                      analysis.area,
                      {},
                      analysis.appearance,
                      analysis.content,
                      false,
                      std::move(analysis.features)};
  for (const QueryTransform transform : kQueryTransforms) {
    if ((options.mirror || !transform.mirrored) && (options.negative || !transform.negative))
      query.variants.push_back(variant_of(query.features, transform, vocabulary));
  }
  return query;
}

PreparedQuery query_from_index(const Snapshot& snapshot, ItemId photo) {
  const Size size = snapshot.item_size(photo);
  PreparedQuery query{snapshot.vocabulary().id(), {0, 0, size.width, size.height}, {},
                      snapshot.appearance(photo), snapshot.content(photo),         true};
  query.variants.push_back(
      {snapshot.bag(photo), terms_of(snapshot.features(photo), size, snapshot.vocabulary())});
  return query;
}

}  // namespace bow
