#include "bow/tools/serve/router.h"

#include <fmt/format.h>

#include "bow/base/parallel.h"
#include "bow/tools/serve/documents.h"
#include "bow/tools/serve/form.h"

namespace bow::serve {
namespace {

struct Route {
  std::string_view method;
  std::string_view path;
  Response (*operation)(Context&, Request&);
  bool writes = false;
  Access access = Access::kClient;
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
    {"PATCH", "/api/images", label_image, true},
    {"DELETE", "/api/images", remove_image, true},
    {"GET", kImageRoute, get_image},
    {"PUT", kImageRoute, put_image, true},
    {"PATCH", kImageRoute, label_image, true},
    {"DELETE", kImageRoute, remove_image, true},
    {"GET", "/api/folders", list_folders},
    {"GET", "/api/thumbnail", indexed_thumbnail},
    {"POST", "/api/thumbnail", posted_thumbnail},
    {"GET", "/api/duplicates", duplicates},
    {"POST", "/api/duplicates/move", move_aside, true, Access::kOwner},
    {"POST", "/api/duplicates/undo", move_back, true, Access::kOwner},
    {"GET", "/api/disk", list_disk, false, Access::kOwner},
    {"GET", "/api/build", build_state, false, Access::kOwner},
    {"POST", "/api/build", start_build, true, Access::kOwner},
    {"DELETE", "/api/build", cancel_build, false, Access::kOwner},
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

Router::Router(Context& context, Guard guard, size_t queue)
    : context_(context),
      guard_(std::move(guard)),
      documents_(fixed_documents()),
      readers_(thread_count(), queue),
      writer_(1, queue) {}

Service Router::service() {
  return {[this](const Request& request) { admit(request); },
          [this](Request request, Reply reply) { handle(std::move(request), std::move(reply)); },
          [this](const Request& request) { return guard_.sharing_headers(request); }};
}

/// A browser asks this, without a token, before it lets another site send most requests.
bool Router::is_preflight(const Request& request) const {
  return request.method == "OPTIONS" && guard_.is_from_allowed_origin(request);
}

void Router::admit(const Request& request) const {
  if (is_preflight(request)) return guard_.check(request, Access::kPublic);
  const bool is_document = documents_.contains(request.path);
  guard_.check(request, is_document ? Access::kPublic : Access::kClient);
  if (!is_document) {
    guard_.check(request, route_of(request).access);
  } else if (request.method != "GET") {
    throw wrong_method(request, "GET");
  }
}

void Router::handle(Request request, Reply reply) {
  if (is_preflight(request)) {
    return reply({200,
                  "",
                  "",
                  {{"Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE"},
                   {"Access-Control-Allow-Headers", "Authorization, Content-Type"},
                   {"Access-Control-Allow-Private-Network", "true"},
                   {"Access-Control-Max-Age", "600"}}});
  }
  if (const auto document = documents_.find(request.path); document != documents_.end())
    return reply(document->second);
  const Route& route = route_of(request);
  auto job = [this, &route, request = std::move(request), reply = std::move(reply)]() mutable {
    Response response;
    const auto operate = [&] { response = route.operation(context_, request); };
    try {
      unpack_form(request);
      if (route.writes) context_.indexer.require_idle();
      route.writes ? operate() : run_within_thread_limit(operate);
    } catch (const std::exception&) {
      response = error_response();
    }
    reply(std::move(response));
  };
  (route.writes ? writer_ : readers_).submit(std::move(job));
}

}  // namespace bow::serve
