#ifndef RANKBOUND_CORE_MODEL_SCORING_H_
#define RANKBOUND_CORE_MODEL_SCORING_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/model/examples.h"
#include "core/model/model.h"

namespace rankbound {

// A row's score depends on that row alone: not on its neighbours, nor on the thread count.

// The scores of some rows of a table. Holds the features of only a few rows at a time.
absl::StatusOr<std::vector<double>> ScoreRows(const Model& model, std::span<const Column> columns,
                                              std::span<const uint32_t> rows, Work& work);

// The same for examples, which may be sparse if the model is.
absl::StatusOr<std::vector<double>> ScoreExamples(const Model& model, const Examples& examples,
                                                  std::span<const uint32_t> rows, Work& work);

// Doubles or floats in another's memory, in any layout. NaN is a missing cell.
struct NumberMatrix {
  double At(size_t row, size_t column) const {
    const char* cell = cells + static_cast<ptrdiff_t>(row) * row_step +
                       static_cast<ptrdiff_t>(column) * column_step;
    return has_floats ? *reinterpret_cast<const float*>(cell)
                      : *reinterpret_cast<const double*>(cell);
  }

  const char* cells = nullptr;
  bool has_floats = false;
  size_t rows = 0;
  size_t width = 0;
  ptrdiff_t row_step = 0;  // In bytes, like the next.
  ptrdiff_t column_step = 0;
};

// Writes the score of each row, for a dense model with no categories. `columns` says from which
// column each feature is made.
absl::Status ScoreMatrix(const Model& model, const NumberMatrix& matrix,
                         std::span<const uint32_t> columns, std::span<double> scores, Work& work);

absl::StatusOr<std::vector<double>> ScoreFeatures(const KernelRanker& ranker, FeatureView x,
                                                  Work& work);

// In the kernel's space: the ranker's exact norm, and the cosine of its angle with its prior.
struct RankerGeometry {
  double norm = 0;
  double prior_cosine = 0;
};
absl::StatusOr<RankerGeometry> GeometryOf(const KernelRanker& ranker, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MODEL_SCORING_H_
