#include "bow/tools/serve/http.h"

#include <fmt/format.h>
#include <glib.h>

#include <algorithm>
#include <memory>

#include "bow/base/io/json_text.h"
#include "bow/base/support/glib_text.h"
#include "bow/base/text.h"
#include "bow/search/index.h"

namespace bow::serve {
namespace {

std::string percent_decoded(const std::string& text) {
  const GlibText bytes(g_uri_unescape_string(text.c_str(), nullptr));
  if (!bytes) throw UsageError(fmt::format("'{}' holds a bad escape or a NUL", text), "write % as %25");
  return bytes.get();
}

Response failure(int status, const Error& error, Fields headers = {}) {
  if (status == 500) fmt::print(stderr, "bow-serve: {}\n", printable(error.what()));
  if (status == 503) headers["Retry-After"] = "1";
  Response response = json_response(dump({{"error", json_text(error.what())},
                                          {"cause", json_text(error.cause().in(Interface::kLibrary))},
                                          {"remedy", json_text(error.remedy().in(Interface::kLibrary))}}),
                                    status);
  response.headers = std::move(headers);
  return response;
}

}  // namespace

std::string_view Request::header(std::string_view name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? std::string_view() : found->second;
}

std::optional<std::string> Request::take(const std::string& name) {
  const auto [first, end] = parameters.equal_range(name);
  if (first == end) return std::nullopt;
  std::string last = std::move(std::prev(end)->second);
  parameters.erase(first, end);
  return last;
}

std::string Request::require(const std::string& name) {
  std::optional<std::string> value = take(name);
  if (!value)
    throw UsageError(fmt::format("the parameter '{}' is missing", name),
                     fmt::format("add {}=... to the URL", name));
  return std::move(*value);
}

void parse_target(std::string_view target, Request& request) {
  const size_t mark = target.find('?');
  request.path = target.substr(0, mark);
  if (const std::string_view start = kImageRoute.substr(0, kImageRoute.find('{'));
      request.path.starts_with(start)) {
    request.id = percent_decoded(request.path.substr(start.size()));
    request.path = kImageRoute;
  }
  if (mark != std::string_view::npos) parse_query(target.substr(mark + 1), request);
}

void parse_query(std::string_view query, Request& request) {
  for (std::string& item : split(query, '&')) {
    if (item.empty()) continue;
    std::ranges::replace(item, '+', ' ');
    const size_t equals = item.find('=');
    request.parameters.emplace(percent_decoded(item.substr(0, equals)),
                               equals == std::string::npos ? "" : percent_decoded(item.substr(equals + 1)));
  }
}

void apply_parameters(const Request& request, const Options& options) {
  for (const auto& [name, value] : request.parameters) {
    if (options.empty()) throw UsageError("there is no parameter '" + name + "' here", "leave it out");
    set_option(options, name, value);
  }
}

std::string percent_encoded(const std::string& text) {
  return GlibText(g_uri_escape_string(text.c_str(), "/", FALSE)).get();
}

Response json_response(std::string json, int status) {
  return {status, "application/json", std::move(json) + '\n'};
}

Response error_response() {
  try {
    throw;
  } catch (const HttpError& error) {
    return failure(error.status, error, error.headers);
  } catch (const ChangedPhoto& error) {
    return failure(404, error);
  } catch (const UsageError& error) {
    return failure(400, error);
  } catch (const PhotoError& error) {
    return failure(422, error);
  } catch (const BusyError& error) {
    return failure(503, error);
  } catch (const std::bad_alloc&) {
    return failure(503, Error("the server is out of memory", "try again in a moment"));
  } catch (const Error& error) {
    return failure(500, error);
  } catch (const std::exception& error) {
    return failure(500, Error(error.what()));
  }
}

}  // namespace bow::serve
