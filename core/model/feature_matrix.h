#ifndef RANKBOUND_CORE_MODEL_FEATURE_MATRIX_H_
#define RANKBOUND_CORE_MODEL_FEATURE_MATRIX_H_

#include <cstdint>
#include <memory>
#include <span>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/base/work.h"

namespace rankbound {

// Rows of features, one after another, that somebody else owns. Features are floats by definition:
// learners and certificates see exactly the numbers that a model scores.
struct FeatureView {
  std::span<const float> row(size_t index) const { return {data + index * width, width}; }
  FeatureView Slice(size_t begin, size_t end) const {
    return {data + begin * width, end - begin, width};
  }

  const float* data = nullptr;
  size_t rows = 0;
  size_t width = 0;
};

// Features whose first `positive_count` rows are the positives.
struct LabelledView {
  size_t negative_count() const { return x.rows - positive_count; }
  FeatureView positives() const { return x.Slice(0, positive_count); }
  FeatureView negatives() const { return x.Slice(positive_count, x.rows); }

  FeatureView x;
  size_t positive_count = 0;
};

// Owns rows of features, and their share of the memory budget.
class FeatureMatrix {
 public:
  FeatureMatrix() = default;

  // The cells are left unset.
  static absl::StatusOr<FeatureMatrix> Create(size_t rows, size_t width, Work& work);
  static absl::StatusOr<FeatureMatrix> Select(FeatureView source, std::span<const uint32_t> rows,
                                              Work& work);

  FeatureView view() const { return {cells_.get(), rows_, width_}; }
  float* row(size_t index) { return cells_.get() + index * width_; }

 private:
  Work::Lease lease_;
  std::unique_ptr<float[]> cells_;
  size_t rows_ = 0;
  size_t width_ = 0;
};

// How many rows make a task of about a millisecond, at so many operations a row.
size_t RowsPerTask(size_t operations_per_row);

// ParallelRanges that skips what is left once `work` says to stop.
absl::Status InterruptibleRanges(size_t size, size_t grain, Work& work,
                                 absl::FunctionRef<void(size_t, size_t)> task);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MODEL_FEATURE_MATRIX_H_
