#pragma once

#include "bow/vocab/query_terms.h"

namespace bow {

/// Estimates the `count` coarsest features of an indexed photo from their words and signatures, so that they
/// can be flipped without its file. There are none with a vocabulary of format 1.
Features reconstruct_features(const QueryTerms& stored, const Vocabulary& vocabulary, size_t count);

}  // namespace bow
