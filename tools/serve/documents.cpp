#include "bow/tools/serve/documents.h"

#include "bow/base/io/json_text.h"
#include "bow/base/os/embed.h"
#include "bow/search/classify.h"
#include "bow/search/duplicates.h"
#include "bow/tools/serve/api.h"

BOW_EMBED(openapi_json, "tools/serve/openapi.json")
BOW_EMBED(index_html, "tools/serve/page/index.html")
BOW_EMBED(icon_svg, "tools/serve/page/icon.svg")
BOW_EMBED(style_css, "tools/serve/page/style.css")
BOW_EMBED(api_js, "tools/serve/page/api.js")
BOW_EMBED(collection_js, "tools/serve/page/collection.js")
BOW_EMBED(compare_js, "tools/serve/page/compare.js")
BOW_EMBED(dom_js, "tools/serve/page/dom.js")
BOW_EMBED(duplicates_js, "tools/serve/page/duplicates.js")
BOW_EMBED(folders_js, "tools/serve/page/folders.js")
BOW_EMBED(main_js, "tools/serve/page/main.js")
BOW_EMBED(query_js, "tools/serve/page/query.js")
BOW_EMBED(results_js, "tools/serve/page/results.js")
BOW_EMBED(scroller_js, "tools/serve/page/scroller.js")
BOW_EMBED(state_js, "tools/serve/page/state.js")
BOW_EMBED(viewer_js, "tools/serve/page/viewer.js")

namespace bow::serve {
namespace {

// No script but ours runs, nothing is loaded from elsewhere, and no other site can frame the page.
constexpr const char* kPagePolicy =
    "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

Response page_file(const std::string& type, std::string_view bytes) {
  return {200, type + "; charset=utf-8", std::string(bytes), {{"Content-Security-Policy", kPagePolicy}}};
}

void add_parameters(Json& path, const Options& options) {
  for (const Option& option : options) {
    const std::string& value = option.value_name;
    const char* type = value.empty()  ? "boolean"
                       : value == "N" ? "integer"
                       : value == "X" ? "number"
                                      : "string";
    const Json schema =
        option.repeatable ? Json{{"type", "array"}, {"items", {{"type", type}}}} : Json{{"type", type}};
    const bool has_syntax = value.find(',') != std::string::npos;
    path["parameters"].push_back({{"name", option.name},
                                  {"in", "query"},
                                  {"description", has_syntax ? option.help + ". As " + value : option.help},
                                  {"schema", schema}});
  }
}

/// The search options come from their one declaration, so the document cannot fall behind them.
std::string openapi() {
  Json document = Json::parse(openapi_json());
  document["info"]["version"] = BOW_VERSION;
  SearchOptions options;
  add_parameters(document["paths"]["/api/search"], options_of(options));
  std::string by;
  add_parameters(document["paths"]["/api/classify"], classify_options(options, by));
  add_parameters(document["paths"]["/api/images"]["get"], only(options_of(options), {"under", "where"}));
  DuplicatesOptions duplicates;
  add_parameters(document["paths"]["/api/duplicates"], options_of(duplicates));
  add_parameters(document["paths"]["/api/duplicates/move"], options_of(duplicates));
  Position position;
  add_parameters(document["paths"]["/api/correspondences"], correspondence_options(options, position));
  add_parameters(document["paths"]["/api/thumbnail"], thumbnail_options(options));
  document["components"]["schemas"]["Metric"]["enum"] = kMetricNames;
  document["components"]["schemas"]["Feature"]["enum"] = kFeatureNames;
  return dump(document);
}

}  // namespace

std::map<std::string, Response> fixed_documents() {
  const auto script = [](std::string_view bytes) { return page_file("text/javascript", bytes); };
  return {{"/", page_file("text/html", index_html())},
          {"/icon.svg", page_file("image/svg+xml", icon_svg())},
          {"/style.css", page_file("text/css", style_css())},
          {"/api.js", script(api_js())},
          {"/collection.js", script(collection_js())},
          {"/compare.js", script(compare_js())},
          {"/dom.js", script(dom_js())},
          {"/duplicates.js", script(duplicates_js())},
          {"/folders.js", script(folders_js())},
          {"/main.js", script(main_js())},
          {"/query.js", script(query_js())},
          {"/results.js", script(results_js())},
          {"/scroller.js", script(scroller_js())},
          {"/state.js", script(state_js())},
          {"/viewer.js", script(viewer_js())},
          {"/api/openapi.json", json_response(openapi())},
          {"/api/health", json_response(dump({{"status", "ok"}}))}};
}

}  // namespace bow::serve
