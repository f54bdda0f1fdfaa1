#pragma once

#include "bow/tools/serve/guard.h"
#include "bow/tools/serve/lookup.h"
#include "bow/tools/serve/workers.h"

namespace bow::serve {

/// Takes each request past the guard to its operation, on the right thread.
class Router {
 public:
  /// `queue` is how many reads may wait for a thread, and how many writes.
  Router(Collection& collection, Guard guard, size_t queue);

  Service service();

 private:
  void admit(const Request& request) const;
  void handle(Request request, Reply reply);

  Collection& collection_;
  Guard guard_;
  std::map<std::string, Response> documents_;
  // Apart, so that no search ever queues behind a write.
  Workers readers_;
  Workers writer_;
};

}  // namespace bow::serve
