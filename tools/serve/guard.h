#pragma once

#include "bow/tools/serve/http.h"

namespace bow::serve {

/// Access control. With a token, any client that presents it may use the server. Without one, only programs
/// on this machine and the server's own page may.
class Guard {
 public:
  /// Throws UsageError unless it is safe to listen on `host` with `token`, which may be empty.
  Guard(const std::string& host, std::string token);

  /// Throws HttpError to refuse a request. A public resource reveals nothing of the collection, and needs no
  /// token.
  void check(const Request& request, bool is_public) const;

 private:
  std::string token_;
};

}  // namespace bow::serve
