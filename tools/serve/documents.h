#pragma once

#include "bow/tools/serve/http.h"

namespace bow::serve {

/// The responses that never change, by path: the page's files, the OpenAPI document and the health check.
std::map<std::string, Response> fixed_documents();

}  // namespace bow::serve
