#include "bow/search/lookalike/whitening.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <opencv2/core.hpp>

#include "bow/base/support/random.h"

namespace bow {
namespace {

/// Each axis is scaled by variance^-kStrength. A value of 0.5 would whiten fully, and amplify noise.
constexpr double kStrength = 0.4;
constexpr int kRounds = 5;

void subtract(const std::vector<double>& mean, Matrix& rows) {
  for (size_t i = 0; i < rows.rows; ++i) std::ranges::transform(rows[i], mean, rows[i].begin(), std::minus());
}

/// The left singular vectors of `columns`, each scaled by (its singular value)^-power. Those whose singular
/// value is only rounding error become zero.
Matrix singular_axes(const Matrix& columns, double power) {
  Matrix gram = multiply(transposed(columns).view(), columns);
  cv::Mat_<double> squares;
  cv::Mat_<double> vectors;
  const auto size = static_cast<int>(gram.rows);
  cv::eigen(cv::Mat(size, size, CV_64F, gram.values.data()), squares, vectors);
  for (int axis = 0; axis < size; ++axis) {
    const bool real = squares(axis) > std::max(1e-12 * squares(0), 1e-20);
    const double scale = real ? std::pow(squares(axis), -(1 + power) / 2) : 0;
    for (int i = 0; i < size; ++i) gram[i][axis] = vectors(axis, i) * scale;
  }
  return multiply(columns.view(), gram);
}

}  // namespace

std::vector<double> centre_rows(Matrix& rows) {
  std::vector<double> mean(rows.columns);
  for (size_t i = 0; i < rows.rows; ++i) std::ranges::transform(mean, rows[i], mean.begin(), std::plus());
  for (double& sum : mean) sum /= static_cast<double>(rows.rows);
  subtract(mean, rows);
  return mean;
}

void normalise(std::span<double> values) {
  const double square = std::transform_reduce(values.begin(), values.end(), values.begin(), 0.0);
  const double scale = square > 0 ? 1 / std::sqrt(square) : 0;
  for (double& value : values) value *= scale;
}

Matrix learn_whitening(Matrix sample, size_t dimensions) {
  const std::vector<double> mean = centre_rows(sample);
  // Subspace iteration finds the first few axes in a small part of the time that all of them would take.
  Matrix axes(sample.columns, dimensions);
  Random random(1);
  for (double& value : axes.values) value = static_cast<double>(random() % 2001) / 1000 - 1;
  const Matrix bins = transposed(sample);
  for (int round = 1; round <= kRounds; ++round)
    axes =
        singular_axes(multiply(bins.view(), multiply(sample.view(), axes)), round == kRounds ? kStrength : 0);
  Matrix learned(axes.rows, dimensions + 1);
  for (size_t bin = 0; bin < axes.rows; ++bin)
    *std::ranges::copy(axes[bin], learned[bin].begin()).out = mean[bin];
  return learned;
}

Whitening::Whitening(Rows<double> learned) : axes_(learned.size(), learned.length - 1) {
  for (size_t bin = 0; bin < axes_.rows; ++bin) {
    std::ranges::copy(learned[bin].first(axes_.columns), axes_[bin].begin());
    mean_.push_back(learned[bin].back());
  }
}

Matrix Whitening::apply(Matrix rows) const {
  subtract(mean_, rows);
  Matrix result = multiply(rows.view(), axes_);
  for (size_t i = 0; i < result.rows; ++i) normalise(result[i]);
  return result;
}

}  // namespace bow
