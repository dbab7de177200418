#include "core/figure/rate_curve.h"

#include <algorithm>
#include <array>

namespace rankbound {

RateCurve::RateCurve(std::span<const double> scores, std::span<const uint32_t> order,
                     const RowDesign& design, bool positive)
    : is_plain_(design.is_plain()), holds_sizes_fixed_(design.holds_sizes_fixed()) {
  if (design.bets_through_censoring()) censored_ = CensoredRows::Of(design.weights);
  constexpr uint32_t kNotSeen = UINT32_MAX;
  const Subjects* subjects = design.subjects;
  std::vector<uint32_t> unit_of_subject(subjects != nullptr ? subjects->all().size() : 0, kNotSeen);
  const std::span<const double> masses = design.masses();
  const double cap = positive ? design.weighting.most_positive_mass() : 1;
  for (auto next = order.rbegin(); next != order.rend(); ++next) {
    const uint32_t row = *next;
    const double mass = masses.empty() ? 1 : masses[row] / cap;
    if ((design.labels[row] != 0) != positive || mass == 0) continue;
    if (scores_.empty() || scores[row] != scores_.back()) {
      scores_.push_back(scores[row] + 0.0);
      masses_.push_back(masses_.back());
      if (!is_plain_) row_counts_.push_back(row_counts_.back());
    }
    masses_.back() += mass;
    if (is_plain_) continue;
    auto unit = static_cast<uint32_t>(wholes_.size());
    if (subjects != nullptr) {
      uint32_t& known = unit_of_subject[subjects->of_rows()[row]];
      unit = known = std::min(known, unit);
    }
    if (unit == wholes_.size()) wholes_.push_back(0);
    wholes_[unit] += mass;
    ++row_counts_.back();
    unit_of_row_.push_back(unit);
    mass_of_row_.push_back(mass);
  }
}

size_t RateCurve::CountFrom(double threshold) const {
  return std::partition_point(scores_.begin(), scores_.end(),
                              [threshold](double score) { return score >= threshold; }) -
         scores_.begin();
}

ShareSample RateCurve::From(double threshold) const {
  return is_plain_ ? ShareSample::OfTrials(MassFrom(threshold), masses_.back())
                   : From(SoftThreshold{threshold, 1});
}

ShareSample RateCurve::From(SoftThreshold threshold) const {
  const size_t through = CountFrom(threshold.score);
  const size_t above = through - (through > 0 && scores_[through - 1] == threshold.score);
  if (is_plain_) {
    const std::array copies = {masses_[above], masses_[through] - masses_[above],
                               masses_.back() - masses_[through]};
    return ShareSample::OfUnits(std::array{1.0, threshold.level, 0.0}, std::array{1.0, 1.0, 1.0},
                                copies);
  }
  std::vector<double> parts(wholes_.size());
  for (size_t row = 0; row < row_counts_[through]; ++row) {
    parts[unit_of_row_[row]] +=
        mass_of_row_[row] * (row < row_counts_[above] ? 1 : threshold.level);
  }
  if (censored_) return ShareSample::OfCensoredRows(parts, wholes_, *censored_);
  return holds_sizes_fixed_ ? ShareSample::OfFixedWholes(parts, wholes_)
                            : ShareSample::OfUnits(parts, wholes_);
}

}  // namespace rankbound
