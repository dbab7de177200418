#ifndef RANKBOUND_CORE_FIGURE_RATE_CURVE_H_
#define RANKBOUND_CORE_FIGURE_RATE_CURVE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/interval/share_sample.h"
#include "core/sample/row_design.h"

namespace rankbound {

// A rule that flags every row above `score`, and the share `level` of each row at it. These rules
// trace the ROC curve, straight lines across ties included.
struct SoftThreshold {
  double score = 0;
  double level = 1;
};

// The share of one class that is flagged, as the threshold falls. Immutable.
class RateCurve {
 public:
  // `order` is AscendingOrder(scores).
  RateCurve(std::span<const double> scores, std::span<const uint32_t> order,
            const RowDesign& design, bool positive);

  // The class's different scores, from the highest down.
  std::span<const double> scores() const { return scores_; }
  double unit_count() const {
    return is_plain_ ? masses_.back() : static_cast<double>(wholes_.size());
  }

  // Of the rows that score `threshold` or more. These two take logarithmic time.
  double MassFrom(double threshold) const { return masses_[CountFrom(threshold)]; }
  double RateFrom(double threshold) const { return MassFrom(threshold) / masses_.back(); }

  // These take linear time, unless the design is plain.
  ShareSample From(double threshold) const;
  ShareSample From(SoftThreshold threshold) const;

  // What it keeps for a row, and takes in From, at most.
  static constexpr size_t kBytesPerRow = 5 * sizeof(double) + 3 * sizeof(uint32_t);

 private:
  size_t CountFrom(double threshold) const;

  bool is_plain_;
  bool holds_sizes_fixed_;
  std::optional<CensoredRows> censored_;
  std::vector<double> scores_;
  std::vector<double> masses_ = {0};  // Of the rows that have one of the first so many scores.
  // Unless the design is plain: the number of those rows, the rows themselves, and the units.
  std::vector<uint32_t> row_counts_ = {0};
  std::vector<uint32_t> unit_of_row_;
  std::vector<double> mass_of_row_;
  std::vector<double> wholes_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_RATE_CURVE_H_
