#pragma once

#include "bow/tools/serve/api.h"
#include "bow/tools/serve/guard.h"
#include "bow/tools/serve/workers.h"

namespace bow::serve {

/// Checks each request with the guard, then runs its operation on a reader thread or the writer thread.
class Router {
 public:
  /// `queue` is how many reads may wait for a thread, and how many writes.
  Router(Context& context, Guard guard, size_t queue);

  Service service();

 private:
  bool is_preflight(const Request& request) const;
  void admit(const Request& request) const;
  void handle(Request request, Reply reply);

  Context& context_;
  Guard guard_;
  std::map<std::string, Response> documents_;
  // Separate pools, so that a search never queues behind a write.
  Workers readers_;
  Workers writer_;
};

}  // namespace bow::serve
