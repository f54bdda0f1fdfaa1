// Answering queries of one picture or many.

#include <algorithm>

#include "bow/base/support/wording.h"
#include "bow/extract/media/folder_listing.h"
#include "bow/extract/media/pages.h"
#include "bow/search/parts/merged_results.h"
#include "bow/search/parts/picture_search.h"
#include "bow/search/query_source.h"
#include "bow/search/score/terms_archive.h"

namespace bow {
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
      (options.negative && !own.negative) ||
      (options.position != Position() && options.position != own.position)) {
    throw UsageError(
        worded("the query {} was made with another --region, --page, --time, --mirror or --negative",
               query.name()),
        "make it again with these options");
  }
  options.region = own.region;
  return options;
}

using PartSearch = std::function<Finish(const PreparedQuery&)>;

/// Searches for each page or key frame of a file, and returns what is wrong with that, if anything.
std::string search_parts(const MediaFile& file, const Index& index, const SearchOptions& options,
                         const PartSearch& search, const FileProgress& progress) {
  const Vocabulary& vocabulary = snapshot_of(index).vocabulary();
  const auto embedder = embedder_for(index, options);
  if (file.kind() != Kind::kVideo) {
    const auto pictures = open_pictures(file);
    const uint64_t content = file.checksum();
    const auto search_page = [&](Position page) {
      PreparedQuery query =
          prepare_query(*pictures, page, content, snapshot_of(index), options, embedder.get());
      if (!options.region && has_more_detail({query.area.width, query.area.height}, vocabulary))
        query.in_tiles = [&](const Tiling& tiling) {
          return analyse_in_tiles(*pictures, page, query_settings(vocabulary), tiling);
        };
      return search(query);
    };
    return for_each_page(*pictures, search_page, progress);
  }
  if (options.region)
    throw PhotoError(worded("--region needs one frame of a video"), worded("give --time too"));
  const auto search_frame = [&](Analysis frame) {
    search(query_of(std::move(frame), 0, vocabulary, options))();
    return true;
  };
  return choose_key_frames(file, vocabulary.parts().extractor, search_frame, progress, embedder.get()).defect;
}

/// With `by_page`, a document has an answer for each page. Anything else has one answer.
std::vector<Answer> answers_to(const Index& index, const Query& query, const SearchOptions& given,
                               const WordScorer& score_words, bool by_page, const FileProgress& progress) {
  const PreparedQuery& first = checked(query, snapshot_of(index));
  const SearchOptions options = options_for(query, given);
  const std::vector<ItemId> candidates = index.candidates(options);
  const auto answer_to = [&](const PreparedQuery& part) {
    Answer answer{query.name(), {}, !options.no_verify, part.stored, part.position};
    if (&part == &first || can_answer(part, options))
      answer.results = search_picture(index, part, candidates, options, score_words);
    return answer;
  };
  std::vector<Answer> answers;
  const QuerySource* source = source_of(query);
  by_page = by_page && source != nullptr && source->kind == Kind::kDocument;
  MergedResults merged;
  const PartSearch search = [&](const PreparedQuery& part) -> Finish {
    return [&, answer = answer_to(part)] {
      by_page ? answers.push_back(answer) : merged.add(answer.results, answer.position);
    };
  };
  try {
    if (source == nullptr) {
      answers.push_back(answer_to(first));
      return answers;
    }
    const std::string defect = search_parts(*source->open(), index, query.options(), search, progress);
    if (!by_page) answers.push_back({query.name(), merged.best(options.top), !options.no_verify});
    answers.back().defect = defect;
    return answers;
  } catch (const PhotoError& error) {
    throw QueryError(query.name(), error);
  }
}

}  // namespace

Answer Index::search(const Query& query, const SearchOptions& options, const WordScorer& score_words) const {
  return std::move(answers_to(*this, query, options, score_words, false, [](double, double) {})[0]);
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
  const auto work = [&](size_t i, const FileProgress& progress) -> Finish {
    try {
      monitor.reading(queries[i].first);
      return [&, i,
              answers = answers_to(*this, query(queries[i].first, options), options, score_words,
                                   !options.merge_pages, progress)] {
        for (const Answer& answer : answers) {
          if (answer.stored)
            monitor.notice(answer.query + " is out of reach, so its words come from the index");
          if (!answer.defect.empty())
            monitor.notice(answer.query + " is searched for in part: " + answer.defect);
          deliver(answer);
        }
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
  for_each_file(
      queries.size(), [&](size_t i) { return queries[i].first; }, work, monitor);
  monitor.throw_if_cancelled();
  if (answered == 0 && !queries.empty())
    throw Error("none of the queries could be used", "choose other photos");
  return failed;
}

std::vector<Correspondence> Index::correspondences(const Query& query, ItemId photo) const {
  const Snapshot& snapshot = snapshot_of(*this);
  this->photo(photo);  // checks the id
  const Verifier verifier(snapshot, checked(query, snapshot));
  std::vector<Correspondence> points;
  for (const ItemId item : snapshot.items_of_picture(photo)) {
    std::vector<Correspondence> found = verifier.correspondences(item);
    if (found.size() <= points.size()) continue;
    for (Correspondence& pair : found) pair.photo = snapshot.location(item).in_picture(pair.photo);
    points = std::move(found);
  }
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
