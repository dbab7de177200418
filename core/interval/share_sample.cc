#include "core/interval/share_sample.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/base/delta.h"
#include "core/base/distributions.h"
#include "core/base/search.h"
#include "core/bound/mean_floor.h"

namespace rankbound {

ShareSample ShareSample::OfTrials(double hits, double trials) {
  ShareSample sample;
  sample.is_binomial_ = true;
  sample.count_ = trials;
  sample.hits_ = hits;
  sample.value_ = trials > 0 ? hits / trials : 0;
  return sample;
}

ShareSample ShareSample::OfUnequalTrials(double hits, double trials) {
  ShareSample sample = OfTrials(hits, trials);
  sample.trials_are_unequal_ = true;
  return sample;
}

ShareSample ShareSample::OfUnits(std::span<const double> parts, std::span<const double> wholes,
                                 std::span<const double> copies) {
  const auto copies_of = [&](size_t unit) {
    return wholes[unit] == 0 ? 0 : copies.empty() ? 1 : copies[unit];
  };
  ShareSample sample;
  double part = 0;
  double whole = 0;
  for (size_t unit = 0; unit < wholes.size(); ++unit) {
    sample.count_ += copies_of(unit);
    part += copies_of(unit) * parts[unit];
    whole += copies_of(unit) * wholes[unit];
  }
  if (sample.empty()) return sample;
  sample.value_ = std::min(1.0, part / whole);
  sample.mean_whole_ = whole / sample.count_;
  double sums[5][5] = {};
  for (size_t unit = 0; unit < wholes.size(); ++unit) {
    const double u = parts[unit] - sample.value_ * wholes[unit];
    const double v = wholes[unit] - sample.mean_whole_;
    double u_power = copies_of(unit);
#pragma GCC unroll 5
    for (int p = 0; p <= 4; ++p, u_power *= u) {
      double term = u_power;
#pragma GCC unroll 5
      for (int q = 0; p + q <= 4; ++q, term *= v) sums[p][q] += term;
    }
  }
  std::copy_n(&sums[0][0], 25, &sample.sums_[0][0]);
  return sample;
}

ShareSample ShareSample::OfFixedWholes(std::span<const double> parts,
                                       std::span<const double> wholes) {
  ShareSample sample = OfUnits(parts, wholes);
  if (!sample.empty()) sample.bet_.emplace(parts, wholes);
  return sample;
}

ShareSample ShareSample::OfCensoredRows(std::span<const double> parts,
                                        std::span<const double> wholes, CensoredRows rows) {
  ShareSample sample = OfUnits(parts, wholes);
  if (!sample.empty()) sample.censored_bet_.emplace(parts, wholes, rows);
  return sample;
}

ShareSample ShareSample::OfRows(const RowDesign& design,
                                absl::FunctionRef<Member(size_t row)> member) {
  if (!design.is_plain() || design.has_sampling_weights()) {
    return OfValues(design, [member](size_t row) {
      const Member its = member(row);
      return its == Member::kOutside ? NAN : its == Member::kPart ? 1.0 : 0.0;
    });
  }
  double hits = 0;
  double trials = 0;
  for (size_t row = 0; row < design.labels.size(); ++row) {
    const Member its = member(row);
    const double count = design.counts.empty() ? 1 : design.counts[row];
    trials += its == Member::kOutside ? 0 : count;
    hits += its == Member::kPart ? count : 0;
  }
  return OfTrials(hits, trials);
}

ShareSample ShareSample::OfValues(const RowDesign& design,
                                  absl::FunctionRef<double(size_t row)> value) {
  const auto terms = [value](size_t row) {
    const double its = value(row);
    return std::isnan(its) ? RowTerms{} : RowTerms{its, 1};
  };
  return OfTerms(design, {}, terms, design.holds_sizes_fixed());
}

ShareSample ShareSample::OfTerms(const RowDesign& design, std::span<const uint32_t> rows,
                                 absl::FunctionRef<RowTerms(size_t row)> terms,
                                 bool wholes_are_fixed) {
  const Subjects* subjects = design.subjects;
  const auto& scale = design.weighting.class_scale;
  const double largest = std::max(scale[0], scale[1]);
  const size_t count = rows.empty() ? design.labels.size() : rows.size();
  std::vector<double> parts(subjects != nullptr ? std::min(count, subjects->all().size()) : count);
  std::vector<double> wholes(parts.size());
  std::vector<double> copies;
  absl::flat_hash_map<uint32_t, size_t> unit_of_subject;
  for (size_t place = 0; place < count; ++place) {
    const size_t row = rows.empty() ? place : rows[place];
    size_t unit = subjects != nullptr ? subjects->of_rows()[row] : place;
    if (subjects != nullptr && !rows.empty())
      unit = unit_of_subject.try_emplace(unit, unit_of_subject.size()).first->second;
    if (!design.counts.empty()) copies.push_back(design.counts[row]);
    const double mass = (design.weights.empty() ? 1 : design.weights[row]) *
                        scale[design.labels[row] != 0] / largest;
    const auto [part, whole] = terms(row);
    wholes[unit] += mass * whole;
    parts[unit] += mass * part;
  }
  if (design.bets_through_censoring())
    return OfCensoredRows(parts, wholes, CensoredRows::Of(design.weights));
  return wholes_are_fixed ? OfFixedWholes(parts, wholes) : OfUnits(parts, wholes, copies);
}

ShareSample ShareSample::OfPositives(const RowDesign& design) {
  return OfRows(design,
                [&](size_t row) { return design.labels[row] ? Member::kPart : Member::kWhole; });
}

ShareSample ShareSample::Mirrored() const {
  ShareSample mirrored = *this;
  mirrored.value_ = 1 - value_;
  mirrored.hits_ = count_ - hits_;
  for (const int p : {1, 3}) {
    for (double& sum : mirrored.sums_[p]) sum = -sum;
  }
  if (censored_bet_) mirrored.censored_bet_ = censored_bet_->Mirrored();
  if (bet_) mirrored.bet_ = bet_->Mirrored();
  return mirrored;
}

// x = a + g (1 - b) lies in [0, 1], and has a mean above g just when the true share is above g. Its
// distance from its own mean is u + (value - g) v, which gives its moments by the binomial theorem.
double ShareSample::Evidence(double share, Delta delta) const {
  if (empty()) return -1;
  if (censored_bet_) return censored_bet_->Evidence(share, delta);
  if (bet_) return bet_->Evidence(share, delta);
  if (is_binomial_) {
    double chance = BinomialTail(static_cast<int64_t>(count_), share, static_cast<int64_t>(hits_));
    // Hoeffding's comparison with the binomial needs a whole hit above the mean. Markov's does not.
    if (trials_are_unequal_ && hits_ > 0 && hits_ < count_ * share + 1)
      chance = count_ * share / hits_;
    return std::log(delta.value() / std::max(chance, 1e-300));
  }
  const double gap = value_ - share;
  PlacementMoments x{.count = count_, .mean = share + gap * mean_whole_, .least = 0};
  for (int order = 2; order <= 4; ++order) {
    double factor = 1;
    for (int q = 0; q <= order; factor *= gap * (order - q) / (q + 1), ++q) {
      x.sums[order - 2] += factor * sums_[order - q][q];
    }
  }
  x.sums[0] = std::max(0.0, x.sums[0]);
  return MeanLowerEnd(x, delta) - share;
}

double ShareSample::LowerEnd(Delta delta) const {
  const auto evidence = [&](double share) { return Evidence(share, delta); };
  const Probe zero{0, evidence(0)};
  const Probe seen{value_, evidence(value_)};
  if (zero.excess < 0) return 0;
  return seen.excess >= 0 ? value_ : LastWithExcess(zero, seen, evidence, 1e-12 * value_);
}

Interval ShareSample::Guaranteed(Delta delta, Sides sides) const {
  return FromLowerEnds(delta, sides, [this](bool mirrored, Delta each) {
    return (mirrored ? Mirrored() : *this).LowerEnd(each);
  });
}

// Only the G shares sin^2(j pi / 2G) are tested, each with delta / G.
Interval ShareSample::GuaranteedAlongAChain(Delta delta, Sides sides) const {
  // With censoring only the number of all rows is fixed, and not that of a class.
  const double units = censored_bet_ ? censored_bet_->row_count() : count_;
  const double marks = std::ceil(6 * std::sqrt(units + 1));
  const double angle = std::numbers::pi / (2 * marks);
  return FromLowerEnds(delta, sides, [&](bool mirrored, Delta each) {
    const double end = (mirrored ? Mirrored() : *this).LowerEnd(each.Split(marks));
    return std::pow(std::sin(std::floor(std::asin(std::sqrt(end)) / angle) * angle), 2);
  });
}

double ShareSample::EffectiveCount() const {
  const double whole = count_ * mean_whole_;
  if (sums_[2][0] > 1e-20 * whole * mean_whole_)
    return value_ * (1 - value_) * whole * whole / sums_[2][0];
  return whole * whole / (sums_[0][2] + whole * mean_whole_);
}

// (p + z^2/2n - z sqrt(p (1 - p) / n + z^2/4n^2)) / (1 + z^2/n).
Interval ShareSample::Approximate(Delta delta, Sides sides) const {
  const double n = EffectiveCount();
  return FromLowerEnds(delta, sides, [&](bool mirrored, Delta each) {
    const double p = mirrored ? 1 - value_ : value_;
    const double z = -NormalQuantile(each.value());
    const double reach = z * std::sqrt(p * (1 - p) / n + z * z / (4 * n * n));
    return std::max(0.0, (p + z * z / (2 * n) - reach) / (1 + z * z / n));
  });
}

}  // namespace rankbound
