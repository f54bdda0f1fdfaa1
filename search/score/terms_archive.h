#pragma once

// The terms of a query as bytes, for the machines that score them.

#include "bow/base/io/archive.h"
#include "bow/vocab/query_terms.h"

namespace bow {

void describe(auto& fields, QueryTerm& term) {
  Residual& residual = term.residual;
  fields(residual.signs, residual.planes, residual.total, residual.unit, term.word, term.keypoint.bits,
         term.weight);
}
void describe(auto& fields, QueryTerms& query) {
  fields(query.terms, query.size.width, query.size.height);  // scoring needs no more
}

}  // namespace bow
