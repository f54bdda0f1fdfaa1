#include "bow/search/lookalike/embedding_distances.h"

#include <cmath>

#include "bow/base/parallel.h"
#include "bow/base/support/wording.h"
#include "bow/search/measures/comparison.h"
#include "bow/search/score/embedding_scores.h"

namespace bow {

const Embedding& embedding_to_compare(const PreparedQuery& query) {
  if (!query.embedding.empty()) return query.embedding;
  throw UsageError("the index or the query has no embedding",
                   worded("run bow-build-index with --embedding dinov2-small, and leave out --no-embedding"));
}

std::vector<double> embedding_distances(const Snapshot& snapshot, std::span<const ItemId> items,
                                        const Embedding& query, const Measure& measure) {
  std::vector<double> distances(items.size(), INFINITY);
  if (measure.metric == Metric::kCosine) {
    const Scores cosines = embedding_cosines(snapshot, query);
    for (size_t i = 0; i < items.size(); ++i) {
      if (!std::isnan(cosines[items[i]])) distances[i] = std::max(0.0F, 1 - cosines[items[i]]);
    }
    return distances;
  }
  const Comparison comparison(measure, unit_vector(query.values));
  parallel_runs(items.size(), 256, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const std::vector<double> other = unit_vector(snapshot.embedding(items[i], query.model).values);
      if (other.size() == query.values.size())
        distances[i] = comparison.distances(Rows<double>{other, other.size()})[0];
    }
  });
  return distances;
}

}  // namespace bow
