#include "core/bound/matching_product.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace rankbound {
namespace {

// The terms of a polynomial by power. Only those from `begin` to `end` are not zero.
struct Terms {
  explicit Terms(int degree) : values(degree + 2) {}

  // Dropping a term only lowers P, and keeps the arithmetic clear of slow subnormal numbers.
  void Trim() {
    constexpr double kNegligible = 1e-280;
    while (begin < end && values[end - 1] < kNegligible) values[--end] = 0;
    while (begin < end && values[begin] < kNegligible) values[begin++] = 0;
  }

  std::vector<double> values;
  int begin = 0;
  int end = 0;
};

// The rook polynomial of the table of outcomes, each term divided by the number of ways to choose
// its columns. Rows must come in order of the columns they beat, fewest first.
class RookPolynomial {
 public:
  RookPolynomial(int rows, double columns, double a)
      : columns_(columns), a_(a), per_free_column_(rows + 1), strict_(rows), tied_(rows) {
    for (int used = 0; used <= rows; ++used) {
      per_free_column_[used] = used < columns ? 1 / (columns - used) : 0;
    }
    strict_.values[0] = 1;
    strict_.end = 1;
  }

  // Adds `rows` rows that each beat `beaten` columns and tie with `level` others.
  void AddRows(int rows, double beaten, double level) {
    // Dividing by each row's mean factor keeps the terms within the range of a double.
    const double shrink = 1 / (1 + a_ * (beaten + level / 2) / columns_);
    log_scale_ -= rows * std::log(shrink);
    // Horner's rule, over how many of the rows take a level column.
    for (int ties = rows; ties >= 0; --ties) {
      if (ties < rows) AddStrictRow(beaten, shrink);
      if (level > 0 && ties <= level) {
        AddTie(a_ / 2 * (level - ties) * (rows - ties) / (ties + 1) * shrink);
      }
    }
    if (level > 0) {
      std::swap(strict_, tied_);
      std::fill(tied_.values.begin() + tied_.begin, tied_.values.begin() + tied_.end, 0);
      tied_.begin = tied_.end = 0;
    }
  }

  const Terms& terms() const { return strict_; }
  double log_scale() const { return log_scale_; }

 private:
  // r[j + 1] += r[j] a (beaten - j) / (M - j), for the terms r by the number j of columns used.
  void AddStrictRow(double beaten, double shrink) {
    if (strict_.begin == strict_.end) return;
    double* const values = strict_.values.data();
    const double* const per_free = per_free_column_.data();
    const double gain = a_ * shrink;
    for (int used = strict_.end++ - 1; used >= strict_.begin; --used) {
      values[used + 1] =
          shrink * values[used + 1] + gain * (beaten - used) * per_free[used] * values[used];
    }
    values[strict_.begin] *= shrink;
    strict_.Trim();
  }

  // Raises every power of `tied_` by one, weighs it, and adds `strict_`.
  void AddTie(double weight) {
    double* const values = tied_.values.data();
    const double* const per_free = per_free_column_.data();
    if (tied_.begin < tied_.end) {
      for (int used = tied_.end++ - 1; used >= tied_.begin; --used) {
        values[used + 1] = weight * per_free[used] * values[used];
      }
      values[tied_.begin] = 0;
    } else {
      tied_.begin = tied_.end = strict_.begin;
    }
    const double* const strict = strict_.values.data();
    for (int used = strict_.begin, end = strict_.end; used < end; ++used) {
      values[used] += strict[used];
    }
    tied_.begin = std::min(tied_.begin, strict_.begin);
    tied_.end = std::max(tied_.end, strict_.end);
    tied_.Trim();
  }

  double columns_;
  double a_;
  double log_scale_ = 0;
  std::vector<double> per_free_column_;
  Terms strict_;
  Terms tied_;
};

}  // namespace

// ln P(a) >= (kU / q) ln(1 + a q), with the level q = U + (k - 1) D / U and D the unbiased estimate
// of Var(U). See "Bounding P from two moments" in docs/intervals.md.
TwoMomentProduct::TwoMomentProduct(const PairMoments& moments, bool mirrored) {
  const double n = moments.positives;
  const double m = moments.negatives;
  const double k = std::min(n, m);
  const double mean = mirrored ? 1 - moments.auc : moments.auc;
  if (mean <= 0) return;
  const double pair_spread = mean * (1 - mean) - moments.tied_share / 4;
  // k - 1 times the unbiased estimate of the variance of the AUC.
  const double spread = (m * moments.positive_spread + n * moments.negative_spread - pair_spread) /
                        (std::max(n, m) - 1);
  level_ = k < 2 ? mean : std::clamp(mean + spread / mean, mean, 1.0);
  factors_ = k * mean / level_;
}

double TwoMomentProduct::Log(double a) const { return factors_ * std::log1p(a * level_); }

ExactProduct::ExactProduct(const ScoreSample& sample, bool mirrored, double near) : near_(near) {
  const bool rows_are_positives = sample.positive_count() <= sample.negative_count();
  RookPolynomial polynomial(static_cast<int>(sample.rarer_count()),
                            std::max(sample.positive_mass(), sample.negative_mass()), near);
  const std::span<const ScoreGroup> groups = sample.groups();
  double beaten = 0;
  for (size_t step = 0; step < groups.size(); ++step) {
    const ScoreGroup& group =
        groups[rows_are_positives != mirrored ? step : groups.size() - 1 - step];
    const double rows = rows_are_positives ? group.positives : group.negatives;
    const double level = rows_are_positives ? group.negatives : group.positives;
    if (rows > 0) polynomial.AddRows(static_cast<int>(rows), beaten, level);
    beaten += level;
  }
  const Terms& terms = polynomial.terms();
  first_power_ = terms.begin;
  for (int power = terms.begin; power < terms.end; ++power) {
    log_terms_.push_back(std::log(terms.values[power]) + polynomial.log_scale());
  }
}

// P(a) = the sum over j of r[j] (a / near)^j.
double ExactProduct::Log(double a) const {
  const double step = std::log(a / near_);
  const auto log_term = [&](int index) {
    return log_terms_[index] + (first_power_ + index) * step;
  };
  const int count = static_cast<int>(log_terms_.size());
  double largest = -std::numeric_limits<double>::infinity();
  for (int index = 0; index < count; ++index) largest = std::max(largest, log_term(index));
  double sum = 0;
  for (int index = 0; index < count; ++index) {
    const double gap = log_term(index) - largest;
    if (gap > -30) sum += std::exp(gap);
  }
  return largest + std::log(sum);
}

}  // namespace rankbound
