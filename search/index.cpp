#include "bow/search/index.h"

#include <fmt/format.h>

#include <algorithm>

#include "bow/base/parallel.h"
#include "bow/base/support/wording.h"
#include "bow/extract/formats/folder_listing.h"
#include "bow/extract/formats/photo_file.h"

namespace bow {
namespace {

template <class Make>
Query named_query(const std::string& name, const SearchOptions& options, const Make& make) {
  try {
    Query query = make();
    query.name = name;
    if (query.variants[0].bag.words.empty() && by_words_alone(options)) {
      throw PhotoError("it has no features",
                       worded("use a photo or region with more detail, or --features colour"));
    }
    return query;
  } catch (const PhotoError& error) {
    throw QueryError(name, error);
  }
}

}  // namespace

QueryError::QueryError(const std::string& name, const PhotoError& reason)
    : PhotoError(worded("cannot search for {}: {}", name, reason.cause()),
                 reason.remedy().empty() ? "check it, or choose another photo" : reason.remedy()),
      reason(reason) {}

Index::Index(Models models, const Index* earlier)
    : models_(std::move(models)),
      commit_(open_commit(models_, earlier != nullptr ? &earlier->commit_ : nullptr)) {}

const Lookalikes& Index::lookalikes() const {
  return lookalikes_.get([&] {
    const bool large = snapshot().size() >= Derived::kLeastPhotos;
    return Lookalikes(snapshot(), large ? Derived(models_, commit_.manifest_bytes) : Derived());
  });
}

const std::vector<std::pair<std::string, PhotoId>>& Index::photos() const {
  return photos_.get([&] { return photos_by_path(snapshot()); });
}

std::vector<PhotoId> Index::photos_at(const std::string& path) const {
  std::vector<PhotoId> found;
  for (auto at = std::lower_bound(photos().begin(), photos().end(), std::pair(path, PhotoId{0}));
       at != photos().end() && at->first.starts_with(path); ++at) {
    if (is_under(at->first, path)) found.push_back(at->second);
  }
  return found;
}

std::optional<PhotoId> Index::find(const std::string& path) const {
  const std::string known = index_path(path, commit_.manifest.folders);
  const std::vector<PhotoId> found = photos_at(known);
  return !found.empty() && snapshot().path(found[0]) == known ? std::optional(found[0]) : std::nullopt;
}

std::vector<PhotoId> Index::candidates(const SearchOptions& options) const {
  if (options.under.empty()) return snapshot().photos();
  const std::string folder = index_path(options.under, commit_.manifest.folders);
  std::vector<PhotoId> found = photos_at(folder);
  if (found.empty())
    throw Error(fmt::format("no indexed photo lies in {}", folder),
                worded("check --under, or index that folder"));
  return found;
}

Query Index::query(const std::string& path, const SearchOptions& options) const {
  return named_query(path, options, [&] {
    const std::optional<PhotoId> offline = stamp_of(path) == 0 ? find(path) : std::nullopt;
    if (!offline) return query_from_bytes(PhotoFile(path).bytes(), snapshot().vocabulary(), options);
    if (options.region || options.mirror || options.negative)
      throw PhotoError(worded("--region, --mirror and --negative need its file"), "plug its drive in");
    return query_from_index(snapshot(), *offline);
  });
}

Query Index::query(const std::string& name, std::string_view bytes, const SearchOptions& options) const {
  return named_query(name, options,
                     [&] { return query_from_bytes(bytes, snapshot().vocabulary(), options); });
}

Query Index::query(const std::string& name, const Image& pixels, const SearchOptions& options) const {
  return named_query(name, options,
                     [&] { return query_from_pixels(pixels, snapshot().vocabulary(), options); });
}

Answer Index::search(const Query& query, const SearchOptions& options, const WordScorer& score_words) const {
  const std::vector<PhotoId> candidates = this->candidates(options);
  std::vector<Ranked> ranking;
  if (options.is_instance_search()) {
    const WordScorer here = [&](const Bag& bag) { return asmk_scores(snapshot(), bag); };
    ranking = instance_search(snapshot(), query, candidates, options, score_words ? score_words : here);
  } else {
    if (options.metric == Metric::kCosine && by_words_alone(options)) {
      const Scores scores =
          best_variant_scores(query, [&](const Bag& bag) { return tf_idf().cosines(snapshot(), bag); });
      ranking = best_of(snapshot(), candidates, scores, options.top);
    } else {
      ranking = lookalikes().rank(query, candidates, options);
    }
    if (!options.no_verify) verify_all(Verifier(snapshot(), query), ranking);
  }
  Answer answer{query.name, {}, !options.no_verify, query.stored};
  for (Ranked& ranked : ranking) {
    const PhotoId photo = ranked.photo;
    answer.results.push_back({std::move(ranked), snapshot().path(photo), snapshot().identity(photo).size});
  }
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
    for (std::string& path : list_photos({&name, 1}, models_.root().string(), monitor))
      queries.emplace_back(std::move(path), false);
  }
  size_t failed = 0;
  size_t answered = 0;
  const auto work = [&](size_t i) -> Finish {
    try {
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

}  // namespace bow
