#include "core/bound/pair_terms.h"

#include <algorithm>

#include "core/sample/sort.h"

namespace rankbound {
namespace {

template <typename Entry, typename Visit>
void ForEachTie(std::span<const Entry> entries, Visit visit) {
  for (size_t begin = 0, end = 0; begin < entries.size(); begin = end) {
    while (!entries[end++].ends_a_tie) {
    }
    visit(entries.subspan(begin, end - begin));
  }
}

}  // namespace

PairTerms::PairTerms(const Rows& rows, std::span<const double> a, std::span<const double> b)
    : positive_(UnitValues::Zero(static_cast<Eigen::Index>(rows.unit_count))),
      negative_(positive_),
      own_outcomes_(positive_) {
  for (size_t row = 0; row < rows.labels.size(); ++row) {
    (rows.labels[row] ? positive_ : negative_)[rows.units[row]] += rows.masses[row];
  }
  by_scorer_.push_back(Sorted(rows, a, /*is_turned=*/false));
  if (!b.empty()) by_scorer_.push_back(Sorted(rows, b, /*is_turned=*/true));
  for (const std::vector<Entry>& entries : by_scorer_) AddOwnOutcomes(entries);
  own_outcomes_ /= static_cast<double>(by_scorer_.size());
}

std::vector<PairTerms::Entry> PairTerms::Sorted(const Rows& rows, std::span<const double> scores,
                                                bool is_turned) {
  std::vector<uint32_t> order = AscendingOrder(scores);
  if (is_turned) std::reverse(order.begin(), order.end());
  std::vector<Entry> entries;
  entries.reserve(order.size());
  for (size_t place = 0; place < order.size(); ++place) {
    const uint32_t row = order[place];
    entries.push_back({rows.masses[row], rows.units[row], rows.labels[row] != 0,
                       place + 1 == order.size() || scores[order[place + 1]] != scores[row]});
  }
  return entries;
}

// Half of a tied negative counts as below, so it is added in two halves.
void PairTerms::AddOwnOutcomes(std::span<const Entry> entries) {
  UnitValues below = UnitValues::Zero(unit_count());
  ForEachTie(entries, [&](std::span<const Entry> tie) {
    const auto add_half = [&] {
      for (const Entry& entry : tie) below[entry.unit] += entry.is_positive ? 0 : entry.mass / 2;
    };
    add_half();
    for (const Entry& entry : tie) {
      if (entry.is_positive) own_outcomes_[entry.unit] += entry.mass * below[entry.unit];
    }
    add_half();
  });
}

UnitValues PairTerms::Pull(const Form& form, const UnitValues& v) const {
  const double positives = (positive_ * v).sum();
  const double negatives = (negative_ * v).sum();
  UnitValues outcomes = UnitValues::Zero(unit_count());
  for (const std::vector<Entry>& entries : by_scorer_) {
    double positives_above = positives;
    double negatives_below = 0;
    ForEachTie(std::span(entries), [&](std::span<const Entry> tie) {
      double tied_positives = 0;
      double tied_negatives = 0;
      for (const Entry& entry : tie) {
        const double mass = entry.mass * v[entry.unit];
        tied_positives += entry.is_positive ? mass : 0;
        tied_negatives += entry.is_positive ? 0 : mass;
      }
      const double beaten[2] = {positives_above - tied_positives / 2,
                                negatives_below + tied_negatives / 2};
      for (const Entry& entry : tie) outcomes[entry.unit] += entry.mass * beaten[entry.is_positive];
      positives_above -= tied_positives;
      negatives_below += tied_negatives;
    });
  }
  return form.outcomes / static_cast<double>(by_scorer_.size()) * outcomes +
         form.pairs * (positive_ * negatives + negative_ * positives) - 2 * Own(form) * v +
         form.constant * (v.sum() - v);
}

UnitValues PairTerms::Own(const Form& form) const {
  return form.outcomes * own_outcomes_ + form.pairs * positive_ * negative_;
}

FixedPairs::Sizes PairTerms::sizes() const {
  Sizes sizes{positive_ / positive_.sum(), negative_ / negative_.sum()};
  sizes.reach = sizes.positive + sizes.negative - sizes.positive * sizes.negative;
  return sizes;
}

UnitValues PairTerms::Influences() const {
  const Form form = MeanForm(/*mirrored=*/false);
  const UnitValues outcomes = Pull(form, UnitValues::Ones(unit_count())) + 2 * Own(form);
  const Sizes shares = sizes();
  return outcomes - outcomes.sum() / 2 * (shares.positive + shares.negative);
}

UnitPairs::Form MeanOfPairs::FormOf(const PairTerms& part, const Form& form) const {
  const double scale = 1 / (part.mass() * static_cast<double>(parts_.size()));
  return {scale * form.outcomes, scale * form.pairs};
}

UnitValues MeanOfPairs::Pull(const Form& form, const UnitValues& v) const {
  UnitValues sum = form.constant * (v.sum() - v);
  for (const PairTerms& part : parts_) sum += part.Pull(FormOf(part, form), v);
  return sum;
}

UnitValues MeanOfPairs::Own(const Form& form) const {
  UnitValues sum = UnitValues::Zero(unit_count());
  for (const PairTerms& part : parts_) sum += part.Own(FormOf(part, form));
  return sum;
}

FixedPairs::Sizes MeanOfPairs::sizes() const {
  const UnitValues zeros = UnitValues::Zero(unit_count());
  const auto count = static_cast<double>(parts_.size());
  Sizes mean{zeros, zeros, zeros};
  for (const PairTerms& part : parts_) {
    const Sizes own = part.sizes();
    mean.positive += own.positive / count;
    mean.negative += own.negative / count;
    mean.reach += own.reach / count;
  }
  return mean;
}

}  // namespace rankbound
