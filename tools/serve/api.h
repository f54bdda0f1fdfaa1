#pragma once

// The operations of openapi.json.

#include "bow/tools/serve/http.h"
#include "bow/tools/serve/lookup.h"

namespace bow::serve {

// The query is the body of a POST, or the indexed photo that a GET names.
Response search(Collection& collection, Request& request);
Response classify(Collection& collection, Request& request);
Response correspondences(Collection& collection, Request& request);

Response duplicates(Collection& collection, Request& request);

Response info(Collection& collection, Request& request);
Response list_images(Collection& collection, Request& request);
Response add_image(Collection& collection, Request& request);
Response remove_image(Collection& collection, Request& request);
Response indexed_thumbnail(Collection& collection, Request& request);
Response posted_thumbnail(Collection& collection, Request& request);

/// Those of the search options that change which points match.
Options correspondence_options(SearchOptions& options, Position& in_photo);

/// Gives the parameters that have not been taken to `options`, and refuses any that is none of them.
void apply_parameters(const Request& request, const Options& options);

}  // namespace bow::serve
