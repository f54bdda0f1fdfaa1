#include <cmath>

#include "bow/base/io/json_text.h"
#include "bow/extract/decode.h"
#include "bow/search/json.h"
#include "bow/tools/serve/api.h"

namespace bow::serve {
namespace {

/// What a request asks of one commit.
class SearchRequest {
 public:
  SearchRequest(Context& context, Request& request, const std::function<Options(SearchOptions&)>& accepted)
      : index_(latest_if_any(context.collection)),
        posted_(request.method == "POST"),
        name_(posted_ ? request.take("name").value_or(request.file_name.empty() ? "query" : request.file_name)
                      : request.require("path")),
        body_(request.body) {
    apply_parameters(request, accepted(options_));
    if (!posted_) require_photo(index(), name_);
    for (const std::string& folder : options_.under) require_folder(index(), folder);
  }

  const Index* index() const { return index_.get(); }

  Query query() const {
    return posted_ ? index_->query(name_, body_, options_)
                   : index_->query(require_photo(index(), name_), options_);
  }

  Answer answer() const {
    if (index_) return index_->search(query(), options_);
    try {
      check_pictures(name_, body_);
    } catch (const PhotoError& error) {
      throw QueryError(name_, error);
    }
    return {name_, {}};
  }

 private:
  std::shared_ptr<const Index> index_;
  bool posted_;
  std::string name_;
  std::string_view body_;
  SearchOptions options_;
};

bool wants_csv(Request& request) {
  constexpr std::array<std::string_view, 2> kFormats = {"json", "csv"};
  return parse_choice("format", request.take("format").value_or("json"), kFormats) == 1;
}

Response csv_response(std::string_view headings, const std::string& lines) {
  return {200, "text/csv; charset=utf-8", std::string(headings) + lines};
}

Json point_json(Point point) {
  const auto tenths = [](double value) { return std::round(value * 10) / 10; };
  return {tenths(point.x), tenths(point.y)};
}

}  // namespace

Options correspondence_options(SearchOptions& options, Position& in_photo) {
  Options accepted = only(options_of(options), {"region", "page", "time", "mirror", "negative"});
  std::ranges::move(position_options(in_photo, "photo-", "the result"), std::back_inserter(accepted));
  return accepted;
}

Response search(Context& context, Request& request) {
  const bool as_csv = wants_csv(request);
  const Answer answer =
      SearchRequest(context, request, [](SearchOptions& options) { return options_of(options); }).answer();
  return as_csv ? csv_response(kAnswerHeadings, to_csv(answer)) : json_response(to_json(answer));
}

Response classify(Context& context, Request& request) {
  const bool as_csv = wants_csv(request);
  std::string by;
  const Answer answer = SearchRequest(context, request, [&](SearchOptions& options) {
                          return classify_options(options, by);
                        }).answer();
  const Classification found = bow::classify(answer, by);
  return as_csv ? csv_response(kClassificationHeadings, to_csv(found)) : json_response(to_json(found));
}

Response correspondences(Context& context, Request& request) {
  const std::string path = request.require("photo");
  Position in_photo;
  const SearchRequest asked(
      context, request, [&](SearchOptions& options) { return correspondence_options(options, in_photo); });
  const ItemId file = require_photo(asked.index(), path);
  const ItemId photo = asked.index()->part_at(file, in_photo);
  const Query query = asked.query();
  Json pairs = Json::array();
  for (const Correspondence& pair : asked.index()->correspondences(query, photo))
    pairs.push_back({{"query", point_json(pair.query)}, {"photo", point_json(pair.photo)}});
  return json_response(dump({{"correspondences", std::move(pairs)}}));
}

}  // namespace bow::serve
