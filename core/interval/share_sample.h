#ifndef RANKBOUND_CORE_INTERVAL_SHARE_SAMPLE_H_
#define RANKBOUND_CORE_INTERVAL_SHARE_SAMPLE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "core/base/delta.h"
#include "core/bound/censored_bet.h"
#include "core/bound/share_bet.h"
#include "core/sample/row_design.h"

namespace rankbound {

// A share, such as a sensitivity, as it was seen on independent units. Unit s has a whole b_s and a
// part a_s of it, and the true share is E a / E b. The guaranteed bounds need a <= 1 and
// b - a <= 1, and are derived in docs/sample-bounds.md. Immutable.
class ShareSample {
 public:
  // Each unit is a hit or a miss. The bounds are Clopper and Pearson's.
  static ShareSample OfTrials(double hits, double trials);
  // The same where each has its own chance of a hit, and the true share is their mean.
  static ShareSample OfUnequalTrials(double hits, double trials);
  // Units with a whole of 0 are left out. `copies` may be empty.
  static ShareSample OfUnits(std::span<const double> parts, std::span<const double> wholes,
                             std::span<const double> copies = {});
  // The wholes are held fixed, and need no cap. The true share is then sum(E a) / sum(b).
  static ShareSample OfFixedWholes(std::span<const double> parts, std::span<const double> wholes);

  // Of rows that carry censoring weights, which need no cap.
  static ShareSample OfCensoredRows(std::span<const double> parts, std::span<const double> wholes,
                                    CensoredRows rows);

  // Which rows form the whole, and which of those the part.
  enum class Member { kOutside, kWhole, kPart };
  // Across both classes, whose weights then no longer cancel.
  static ShareSample OfRows(const RowDesign& design, absl::FunctionRef<Member(size_t row)> member);
  // The mean of a value from 0 to 1, over the rows for which it is a number.
  static ShareSample OfValues(const RowDesign& design, absl::FunctionRef<double(size_t row)> value);
  static ShareSample OfPositives(const RowDesign& design);

  // What a row adds to its unit, before its mass.
  struct RowTerms {
    double part = 0;
    double whole = 0;
  };
  // Over the `rows`, or over all if that is empty.
  static ShareSample OfTerms(const RowDesign& design, std::span<const uint32_t> rows,
                             absl::FunctionRef<RowTerms(size_t row)> terms, bool wholes_are_fixed);

  // Whether there is no unit, and so no value.
  bool empty() const { return count_ == 0; }
  double unit_count() const { return count_; }
  double value() const { return value_; }
  std::string_view method() const {
    if (censored_bet_) return "horizon-share/1";
    if (trials_are_unequal_) return "unequal-trials/1";
    return is_binomial_ ? "clopper-pearson/1" : bet_ ? "share-bet/1" : "gaffke-ratio/1";
  }
  // Of the rest of each whole.
  ShareSample Mirrored() const;

  // At least 0 if a true share of `share` or less is ruled out.
  double Evidence(double share, Delta delta) const;
  double LowerEnd(Delta delta) const;
  Interval Guaranteed(Delta delta, Sides sides) const;
  // The same for one of a chain of shares whose parts only grow, such as those above a falling
  // threshold. It holds along the whole chain at once, so the rows may choose the threshold.
  Interval GuaranteedAlongAChain(Delta delta, Sides sides) const;

  // Of the value, by the spread of the units.
  double StandardError() const { return std::sqrt(sums_[2][0]) / (count_ * mean_whole_); }
  // The number of independent trials that would give the same standard error.
  double EffectiveCount() const;
  // Wilson's interval, at that number.
  Interval Approximate(Delta delta, Sides sides) const;

 private:
  ShareSample() = default;

  bool is_binomial_ = false;
  bool trials_are_unequal_ = false;
  double count_ = 0;
  double value_ = 0;
  double mean_whole_ = 1;
  double hits_ = 0;
  // The sums of u^p v^q for p + q <= 4, where u = a - value b and v = b - mean(b).
  double sums_[5][5] = {};
  std::optional<ShareBet> bet_;  // If the wholes are held fixed.
  std::optional<CensoredShareBet> censored_bet_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_SHARE_SAMPLE_H_
