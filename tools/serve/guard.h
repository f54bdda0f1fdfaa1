#pragma once

#include "bow/tools/serve/http.h"

namespace bow::serve {

/// Who may use the server: with a token, whoever shows it; without, this machine's programs and our own page.
class Guard {
 public:
  /// Throws UsageError unless it is safe to listen on `host` with `token`, which may be empty.
  Guard(const std::string& host, std::string token);

  /// Throws HttpError. What `is_public` holds nothing of the collection, and needs no token.
  void check(const Request& request, bool is_public) const;

 private:
  std::string token_;
};

}  // namespace bow::serve
