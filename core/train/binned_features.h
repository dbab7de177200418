#ifndef RANKBOUND_CORE_TRAIN_BINNED_FEATURES_H_
#define RANKBOUND_CORE_TRAIN_BINNED_FEATURES_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/model/feature.h"

namespace rankbound {

// Features cut into at most 256 bins of about equal counts. Kept both by row, for histograms, and
// by feature, for splitting rows.
class BinnedFeatures {
 public:
  static absl::StatusOr<BinnedFeatures> Create(const FeatureReader& reader,
                                               std::span<const uint32_t> rows, Work& work);

  size_t row_count() const { return row_count_; }
  size_t width() const { return thresholds_.size(); }
  const uint8_t* row(size_t index) const { return by_row_.data() + index * width(); }
  const uint8_t* feature(size_t index) const { return by_feature_.data() + index * row_count_; }
  // A value is in bin b or below exactly if it is at most thresholds[b]. The last bin has none.
  std::span<const float> thresholds(size_t feature) const { return thresholds_[feature]; }

 private:
  Work::Lease lease_;
  size_t row_count_ = 0;
  std::vector<std::vector<float>> thresholds_;
  std::vector<uint8_t> by_row_;
  std::vector<uint8_t> by_feature_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_BINNED_FEATURES_H_
