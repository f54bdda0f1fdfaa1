#pragma once

#include "bow/tools/serve/http.h"

namespace bow::serve {

enum class Access {
  kPublic,  ///< it reveals nothing of the collection, and needs no token
  kClient,
  kOwner,  ///< it shows or changes the disk
};

/// Access control. With a token, any client that presents it may use the server. Without one, only programs
/// on this machine and the server's own page may, and the pages of one site that is allowed.
///
/// Other users of the machine are clients too, and a tunnel makes remote ones look local. So the owner is
/// whoever has a key that is shown only in the terminal.
class Guard {
 public:
  /// Throws UsageError unless it is safe to listen on `host` with `token`. That and `origin` may be empty.
  Guard(const std::string& host, std::string token, std::string origin);

  /// It is empty unless the server listens on loopback.
  const std::string& owner_key() const { return owner_key_; }

  /// Throws HttpError to refuse a request.
  void check(const Request& request, Access access) const;

  bool is_from_allowed_origin(const Request& request) const {
    return !origin_.empty() && request.header("origin") == origin_;
  }
  /// The CORS headers that let the allowed site read a response.
  Fields sharing_headers(const Request& request) const;

 private:
  std::string token_;
  std::string origin_;
  std::string owner_key_;
};

}  // namespace bow::serve
