#include "core/bound/pair_minimum.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rankbound {

PairMinimum::PairMinimum(const UnitPairs& terms, const UnitPairs::Form& form, UnitValues weights)
    : terms_(&terms), form_(form), weights_(std::move(weights)) {
  Measure();
}

void PairMinimum::Measure() {
  loads_ = weights_ * terms_->Pull(form_, weights_).max(0);
  pair_sum_ = loads_.sum() / 2;
  largest_load_ = loads_.maxCoeff();
  log_sum_ = weights_.log().sum();
}

double PairMinimum::Floor(double stake, const UnitValues& singles) const {
  constexpr double kRoundingPerUnit = 1e-11;
  const double used = stake * largest_load_ > 1 ? 1 / largest_load_ : stake;
  const auto rest = 1 - used * loads_;
  return used * pair_sum_ * (1 + std::log(stake / used)) - log_sum_ +
         (rest * (2 - rest / (singles * weights_))).sum() -
         kRoundingPerUnit * static_cast<double>(weights_.size());
}

double PairMinimum::Ceiling(double stake, const UnitValues& singles) const {
  return stake * pair_sum_ + (singles * weights_).sum() - log_sum_;
}

void PairMinimum::Step(double stake, const UnitValues& singles) {
  // Whole steps are quickest, but two heavy units can push each other back and forth.
  const UnitValues best = 1 / (stake * loads_ / weights_ + singles);
  if (steps_++ % 4 == 3) {
    weights_ = (weights_ * best).sqrt();
  } else {
    weights_ = best;
  }
  Measure();

  // The best common factor c solves 2 c^2 (pairs' sum) + c (singles' sum) = the number of units.
  const auto units = static_cast<double>(weights_.size());
  const double linear = (singles * weights_).sum();
  const double factor =
      2 * units / (linear + std::sqrt(linear * linear + 8 * stake * pair_sum_ * units));
  weights_ *= factor;
  loads_ *= factor * factor;
  pair_sum_ *= factor * factor;
  largest_load_ *= factor * factor;
  log_sum_ += units * std::log(factor);
}

}  // namespace rankbound
