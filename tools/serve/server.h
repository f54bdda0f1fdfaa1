#pragma once

#include "bow/tools/serve/http.h"

namespace bow::serve {

struct Listener {
  std::string host = "127.0.0.1";  ///< a numeric address
  size_t port = 8080;
  double timeout = 10;  ///< the seconds that a client may keep the server waiting
};

/// Serves HTTP/1.1 on this thread. After SIGTERM or Ctrl-C it finishes the requests that have begun, and
/// returns. `started` is called with the port once the server is listening.
void run_server(const Listener& listener, const Service& service, const std::function<void(int)>& started);

}  // namespace bow::serve
