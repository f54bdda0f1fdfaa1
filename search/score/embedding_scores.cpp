#include "bow/search/score/embedding_scores.h"

#include <cmath>

#include "bow/base/parallel.h"
#include "bow/search/lookalike/whitening.h"
#include "bow/search/score/embedding_kernel.h"

namespace bow {

Scores embedding_cosines(const Snapshot& snapshot, const Embedding& query) {
  constexpr size_t kRun = 4096;
  const std::vector<int16_t> wide(query.values.begin(), query.values.end());
  float length = NAN;
  if (!query.empty()) project_on_rows(wide, query.values, &length);
  Scores cosines(snapshot.id_count(), NAN);
  parallel_for(snapshot.parts().size(), [&](size_t number) {
    const LiveSegment& part = snapshot.parts()[number];
    parallel_runs(part.segment->size(), kRun, [&](size_t begin, size_t end) {
      const std::span<const int8_t> rows = part.segment->embeddings(begin, end, query.model);
      if (rows.empty()) return;
      if (rows.size() != (end - begin) * wide.size())
        part.segment->damaged("its embeddings have another size");
      const std::span run = std::span(cosines).subspan(part.first + begin, end - begin);
      project_on_rows(wide, rows, run.data());
      for (float& cosine : run) cosine /= length;
    });
  });
  return cosines;
}

std::vector<double> unit_vector(std::span<const int8_t> embedding) {
  std::vector<double> values(embedding.begin(), embedding.end());
  normalise(values);
  return values;
}

Embedding mean_embedding(std::span<const std::pair<Embedding, double>> weighted) {
  uint64_t model = 0;
  std::vector<float> sum;
  for (const auto& [embedding, weight] : weighted) {
    if (embedding.empty()) continue;
    model = embedding.model;
    sum.resize(embedding.values.size());
    for (size_t i = 0; const double value : unit_vector(embedding.values))
      sum[i++] += static_cast<float>(weight * value);
  }
  return sum.empty() ? Embedding() : embedding_of(sum, model);
}

}  // namespace bow
