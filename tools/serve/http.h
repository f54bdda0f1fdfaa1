#pragma once

// Requests and responses, free of the library that carries them.

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "bow/base/error.h"
#include "bow/base/option.h"

namespace bow::serve {

using Fields = std::map<std::string, std::string, std::less<>>;

constexpr std::string_view kImageRoute = "/api/images/{id}";

struct Request {
  /// Empty if there is none. `name` is in lower case.
  std::string_view header(std::string_view name) const;
  /// Removes a parameter, so that those that are left over can be refused.
  std::optional<std::string> take(const std::string& name);
  std::string require(const std::string& name);

  std::string method;
  std::string path;
  std::optional<std::string> id;                       ///< of /api/images/ID, whose path is then kImageRoute
  std::multimap<std::string, std::string> parameters;  ///< decoded: any bytes but NUL
  Fields headers;
  std::string body;
  std::string file_name;  ///< of the body, if it came in a form
};

struct Response {
  int status = 200;
  std::string type;
  std::string body;
  Fields headers = {};
};

/// A failure that has a status of its own.
struct HttpError : Error {
  HttpError(int status, Message cause, Message remedy = {}, Fields headers = {})
      : Error(std::move(cause), std::move(remedy)), status(status), headers(std::move(headers)) {}

  int status;
  Fields headers;
};

/// Sends the response. Call it once, from any thread.
using Reply = std::function<void(Response)>;

/// What answers requests. All run on the one thread that serves all connections, so none may wait.
struct Service {
  /// Throws to refuse a request before its body is read.
  std::function<void(const Request&)> admit;
  /// Throws, or sees to it that `reply` is called.
  std::function<void(Request, Reply reply)> handle;
  /// The headers of every response to a request, refusals included.
  std::function<Fields(const Request&)> common_headers;
};

/// Sets the path and the parameters from the target of a request line.
void parse_target(std::string_view target, Request& request);

/// Adds the parameters of a URL's query.
void parse_query(std::string_view query, Request& request);

/// Gives the parameters that have not been taken to `options`, and refuses any that is none of them.
void apply_parameters(const Request& request, const Options& options);

/// Escapes `text` for a parameter of a URL.
std::string percent_encoded(const std::string& text);

Response json_response(std::string json, int status = 200);

/// The JSON for the exception that is being handled.
Response error_response();

}  // namespace bow::serve
