#pragma once

#include "bow/tools/serve/http.h"

namespace bow::serve {

/// If the body is multipart/form-data, its file becomes the body and its other fields become parameters.
/// Boost.Beast has no parser for such a body.
void unpack_form(Request& request);

}  // namespace bow::serve
