#pragma once

#include "bow/search/score/word_scores.h"

namespace bow {

/// The cosine of `query` and the embedding of each ItemId. It is NaN for an item without one.
Scores embedding_cosines(const Snapshot& snapshot, const Embedding& query);

/// The weighted mean of some embeddings of one model, each at unit length. Empty ones are left out.
Embedding mean_embedding(std::span<const std::pair<Embedding, double>> weighted);

/// At unit length.
std::vector<double> unit_vector(std::span<const int8_t> embedding);

}  // namespace bow
