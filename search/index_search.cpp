// Making queries, and choosing the pipeline that answers them.

#include <algorithm>

#include "bow/base/io/archive.h"
#include "bow/base/parallel.h"
#include "bow/base/support/wording.h"
#include "bow/extract/formats/folder_listing.h"
#include "bow/search/index_state.h"
#include "bow/search/instance/instance_search.h"

namespace bow {

void describe(auto& fields, QueryTerm& term) {
  Residual& residual = term.residual;
  fields(residual.signs, residual.planes, residual.total, residual.unit, term.word, term.keypoint.bits,
         term.weight);
}
void describe(auto& fields, QueryTerms& query) {
  fields(query.terms, query.size.width, query.size.height);  // scoring needs no more
}

namespace {

const PreparedQuery& checked(const Query& query, const Snapshot& snapshot) {
  if (prepared(query).vocabulary != snapshot.vocabulary().id()) {
    throw UsageError(fmt::format("the query {} was made for an index with another vocabulary", query.name()),
                     "make it again with this index");
  }
  return prepared(query);
}

/// `options`, with the region that the query was made with.
SearchOptions options_for(const Query& query, SearchOptions options) {
  const SearchOptions& own = query.options();
  if ((options.region && options.region != own.region) || (options.mirror && !own.mirror) ||
      (options.negative && !own.negative)) {
    throw UsageError(
        worded("the query {} was made with another --region, --mirror or --negative", query.name()),
        "make it again with these options");
  }
  options.region = own.region;
  return options;
}

std::vector<Ranked> rank(const IndexState& index, const PreparedQuery& query,
                         std::span<const ItemId> candidates, const SearchOptions& options,
                         const WordScorer& remote) {
  const Snapshot& snapshot = index.commit.snapshot;
  if (options.is_instance_search()) {
    return instance_search(snapshot, query, candidates, options, [&](const QueryVariant& variant) {
      if (!remote) return word_scores(snapshot, variant.terms);
      Scores scores = remote(serialise(variant.terms));
      if (scores.size() != snapshot.id_count()) throw Error("the workers scored another index");
      return scores;
    });
  }
  std::vector<Ranked> ranking;
  if (options.metric == Metric::kCosine && by_words_alone(options)) {
    const auto cosines = [&](const QueryVariant& variant) {
      return index.lookalikes().tf_idf().cosines(snapshot, variant.bag);
    };
    ranking = best_of(snapshot, candidates, best_variant_scores(query, cosines), options.top);
  } else {
    ranking = index.lookalikes().rank(query, candidates, options);
  }
  if (!options.no_verify) verify_all(Verifier(snapshot, query), ranking);
  return ranking;
}

}  // namespace

bool can_answer(const PreparedQuery& query, const SearchOptions& options) {
  return !query.variants[0].terms.terms.empty() || !by_words_alone(options) || options.is_instance_search();
}

QueryError::QueryError(const std::string& name, const PhotoError& reason)
    : PhotoError(worded("cannot search for {}: {}", name, reason.cause()),
                 reason.remedy().empty() ? "check it, or choose another photo" : reason.remedy()),
      reason(reason) {}

Query Index::named_query(const std::string& name, const SearchOptions& options,
                         const std::function<PreparedQuery()>& prepare) const {
  try {
    auto query = std::make_shared<const PreparedQuery>(prepare());
    if (!can_answer(*query, options))
      throw PhotoError("it has no features",
                       worded("use a photo or region with more detail, or --features colour"));
    return {name, options, std::move(query)};
  } catch (const PhotoError& error) {
    throw QueryError(name, error);
  }
}

Query Index::query(const std::string& path, const SearchOptions& options) const {
  return named_query(path, options, [&] {
    const std::optional<ItemId> offline = stamp_of(path) == 0 ? find(path) : std::nullopt;
    if (!offline) return prepare_query(fs::path(path), snapshot_of(*this).vocabulary(), options);
    if (options.region || options.mirror || options.negative)
      throw PhotoError(worded("--region, --mirror and --negative need its file"), "plug its drive in");
    return query_from_index(snapshot_of(*this), *offline);
  });
}

Query Index::query(const std::string& name, std::string_view bytes, const SearchOptions& options) const {
  return named_query(name, options,
                     [&] { return prepare_query(bytes, snapshot_of(*this).vocabulary(), options); });
}

Query Index::query(const std::string& name, const Image& pixels, const SearchOptions& options) const {
  return named_query(name, options, [&] {
    return prepare_query(std::cref(pixels), snapshot_of(*this).vocabulary(), options);
  });
}

Answer Index::search(const Query& query, const SearchOptions& options, const WordScorer& score_words) const {
  const Snapshot& snapshot = snapshot_of(*this);
  const PreparedQuery& words = checked(query, snapshot);
  Answer answer{query.name(), {}, !options.no_verify, words.stored};
  for (Ranked& ranked : rank(*state_, words, candidates(options), options_for(query, options), score_words)) {
    IndexedPhoto indexed = photo(ranked.photo);
    std::string via = ranked.verdict.via ? snapshot.path(*ranked.verdict.via) : "";
    answer.results.push_back(
        {std::move(ranked), std::move(indexed.path), indexed.size, indexed.displaced, std::move(via)});
  }
  snapshot.require_intact();
  return answer;
}

size_t Index::search_all(std::span<const std::string> names, const SearchOptions& options,
                         const std::function<void(Answer)>& deliver, const Monitor& monitor,
                         const WordScorer& score_words) const {
  std::vector<std::pair<std::string, bool>> queries;  // each with whether it was named
  for (const std::string& name : names) {
    if (std::error_code error; !fs::is_directory(name, error)) {
      queries.emplace_back(name, true);
      continue;
    }
    for (std::string& path : list_photos({&name, 1}, models().root().string(), monitor))
      queries.emplace_back(std::move(path), false);
  }
  size_t failed = 0;
  size_t answered = 0;
  const auto work = [&](size_t i) -> Finish {
    try {
      monitor.reading(queries[i].first);
      return [&, i, answer = search(query(queries[i].first, options), options, score_words)] {
        if (answer.stored)
          monitor.notice(answer.query + " is out of reach, so its words come from the index");
        deliver(answer);
        ++answered;
        monitor.progress("Searching", i + 1, queries.size());
      };
    } catch (const QueryError& error) {
      if (queries.size() == 1) throw;
      return [&, i, reason = error.reason] {
        monitor.skip(queries[i].first, reason);
        failed += static_cast<size_t>(queries[i].second);
      };
    }
  };
  parallel_ordered(queries.size(), work, monitor.cancelled);
  monitor.throw_if_cancelled();
  if (answered == 0 && !queries.empty())
    throw Error("none of the queries could be used", "choose other photos");
  return failed;
}

std::vector<Correspondence> Index::correspondences(const Query& query, ItemId photo) const {
  const Snapshot& snapshot = snapshot_of(*this);
  this->photo(photo);  // checks the id
  std::vector<Correspondence> points = Verifier(snapshot, checked(query, snapshot)).correspondences(photo);
  snapshot.require_intact();
  return points;
}

std::vector<size_t> Index::segment_sizes() const {
  std::vector<size_t> sizes;
  for (const LiveSegment& part : snapshot_of(*this).parts()) sizes.push_back(part.segment->size());
  return sizes;
}

std::vector<float> Index::score_shard(std::string_view words, Shard shard) const {
  const Snapshot& snapshot = snapshot_of(*this);
  const auto query = deserialise<QueryTerms>(words);
  const auto is_foreign = [&](const QueryTerm& term) {
    return term.word >= snapshot.vocabulary().posting_lists();
  };
  if (shard.count == 0 || std::ranges::any_of(query.terms, is_foreign))
    throw UsageError("the words or the shard do not belong to this index");
  const Scores scores = word_scores(snapshot, query, shard);
  Scores own;
  for (size_t i = shard.first; i < snapshot.parts().size(); i += shard.count) {
    const LiveSegment& part = snapshot.parts()[i];
    std::copy_n(scores.begin() + part.first, part.segment->size(), std::back_inserter(own));
  }
  snapshot.require_intact();
  return own;
}

}  // namespace bow
