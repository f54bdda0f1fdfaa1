#include "bow/tools/serve/router.h"

#include <fmt/format.h>

#include "bow/base/parallel.h"
#include "bow/tools/serve/api.h"
#include "bow/tools/serve/documents.h"

namespace bow::serve {
namespace {

struct Route {
  std::string_view method;
  std::string_view path;
  Response (*operation)(Collection&, Request&);
  bool writes = false;
};

constexpr auto kRoutes = std::to_array<Route>({
    {"GET", "/api/search", search},
    {"POST", "/api/search", search},
    {"GET", "/api/classify", classify},
    {"POST", "/api/classify", classify},
    {"GET", "/api/correspondences", correspondences},
    {"POST", "/api/correspondences", correspondences},
    {"GET", "/api/images", list_images},
    {"POST", "/api/images", add_image, true},
    {"DELETE", "/api/images", remove_image, true},
    {"GET", "/api/thumbnail", indexed_thumbnail},
    {"POST", "/api/thumbnail", posted_thumbnail},
    {"GET", "/api/duplicates", duplicates},
    {"GET", "/api/info", info},
});

HttpError wrong_method(const Request& request, const std::string& allowed) {
  return {405,
          fmt::format("{} takes {}, not {}", request.path, allowed, request.method),
          {},
          {{"Allow", allowed}}};
}

const Route& route_of(const Request& request) {
  std::string allowed;
  for (const Route& route : kRoutes) {
    if (route.path != request.path) continue;
    if (route.method == request.method) return route;
    allowed += fmt::format("{}{}", allowed.empty() ? "" : ", ", route.method);
  }
  if (!allowed.empty()) throw wrong_method(request, allowed);
  throw HttpError(404, fmt::format("there is nothing at {}", request.path),
                  "/api/openapi.json lists the routes");
}

}  // namespace

Router::Router(Collection& collection, Guard guard, size_t queue)
    : collection_(collection),
      guard_(std::move(guard)),
      documents_(fixed_documents()),
      readers_(thread_count(), queue),
      writer_(1, queue) {}

Service Router::service() {
  return {[this](const Request& request) { admit(request); },
          [this](Request request, Reply reply) { handle(std::move(request), std::move(reply)); }};
}

void Router::admit(const Request& request) const {
  const bool is_document = documents_.contains(request.path);
  guard_.check(request, is_document);
  if (!is_document) {
    route_of(request);
  } else if (request.method != "GET") {
    throw wrong_method(request, "GET");
  }
  if (request.header("content-type").starts_with("multipart/"))
    throw HttpError(415, "the body is a form", "send the photo itself, as curl --data-binary @FILE does");
}

void Router::handle(Request request, Reply reply) {
  if (const auto document = documents_.find(request.path); document != documents_.end())
    return reply(document->second);
  const Route& route = route_of(request);
  auto job = [this, &route, request = std::move(request), reply = std::move(reply)]() mutable {
    Response response;
    const auto operate = [&] { response = route.operation(collection_, request); };
    try {
      route.writes ? operate() : run_within_thread_limit(operate);
    } catch (const std::exception&) {
      response = error_response();
    }
    reply(std::move(response));
  };
  (route.writes ? writer_ : readers_).submit(std::move(job));
}

}  // namespace bow::serve
