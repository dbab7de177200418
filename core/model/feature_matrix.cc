#include "core/model/feature_matrix.h"

#include <algorithm>
#include <atomic>

#include "core/base/parallel.h"
#include "core/base/status.h"

namespace rankbound {

absl::StatusOr<FeatureMatrix> FeatureMatrix::Create(size_t rows, size_t width, Work& work) {
  FeatureMatrix matrix;
  RB_ASSIGN_OR_RETURN(matrix.lease_, work.Borrow(rows * width * sizeof(float), "the features"));
  matrix.cells_ = std::make_unique_for_overwrite<float[]>(rows * width);
  matrix.rows_ = rows;
  matrix.width_ = width;
  return matrix;
}

absl::StatusOr<FeatureMatrix> FeatureMatrix::Select(FeatureView source,
                                                    std::span<const uint32_t> rows, Work& work) {
  RB_ASSIGN_OR_RETURN(FeatureMatrix matrix, Create(rows.size(), source.width, work));
  for (size_t place = 0; place < rows.size(); ++place) {
    std::copy_n(source.row(rows[place]).data(), source.width, matrix.row(place));
  }
  return matrix;
}

size_t RowsPerTask(size_t operations_per_row) {
  return std::max<size_t>(8, (size_t{1} << 20) / std::max<size_t>(operations_per_row, 16));
}

absl::Status InterruptibleRanges(size_t size, size_t grain, Work& work,
                                 absl::FunctionRef<void(size_t, size_t)> task) {
  std::atomic<bool> stopped = false;
  absl::Status reason;
  ParallelRanges(size, grain, [&](size_t begin, size_t end) {
    if (stopped) return;
    if (absl::Status status = work.Check(); status.ok()) {
      task(begin, end);
    } else if (!stopped.exchange(true)) {
      reason = std::move(status);
    }
  });
  return reason;
}

}  // namespace rankbound
