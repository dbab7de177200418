#include "core/model/rbf_row.h"

#include <array>
#include <cmath>

// Highway compiles this file once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/model/rbf_row.cc"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace rankbound::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)
namespace hn = hwy::HWY_NAMESPACE;

template <typename Tag>
HWY_INLINE hn::Vec<Tag> LoadWidened(Tag tag, const float* cells) {
  return hn::PromoteTo(tag, hn::LoadU(hn::Rebind<float, Tag>(), cells));
}

// The sum of what `step` gives for each whole vector of places, and for each place that is left.
template <typename Step>
HWY_INLINE double SumOverPlaces(size_t place, size_t end, Step step) {
  const hn::ScalableTag<double> tag;
  auto sums = hn::Zero(tag);
  for (; place + hn::Lanes(tag) <= end; place += hn::Lanes(tag))
    sums = hn::Add(sums, step(tag, place));
  double sum = hn::GetLane(hn::SumOfLanes(tag, sums));
  for (; place < end; ++place) sum += hn::GetLane(step(hn::CappedTag<double, 1>(), place));
  return sum;
}

void AddSquaredGaps(double value, const float* cells, std::span<double> distances) {
  SumOverPlaces(0, distances.size(), [=](auto tag, size_t place) HWY_ATTR {
    const auto gap = hn::Sub(hn::Set(tag, value), LoadWidened(tag, cells + place));
    hn::StoreU(hn::MulAdd(gap, gap, hn::LoadU(tag, &distances[place])), tag, &distances[place]);
    return hn::Zero(tag);
  });
}

// `terms` is null, or gets the terms of the sum.
double SumOfKernelTerms(std::span<const CellChange> changes, std::span<const double> distances,
                        const double* coefficients, double gamma, double* terms) {
  return SumOverPlaces(0, distances.size(), [=](auto tag, size_t place) HWY_ATTR {
    auto distance = hn::LoadU(tag, &distances[place]);
    for (const CellChange& change : changes) {
      const auto cells = LoadWidened(tag, &change.feature->cells[place]);
      const auto before = hn::Sub(hn::Set(tag, change.from), cells);
      const auto after = hn::Sub(hn::Set(tag, change.to), cells);
      distance = hn::MulAdd(after, after, hn::NegMulAdd(before, before, distance));
    }
    // Rounding can leave a distance below 0, and Highway's Exp is wrong far below zero.
    const auto power = hn::Mul(hn::Max(distance, hn::Zero(tag)), hn::Set(tag, -gamma));
    const auto term = hn::Mul(hn::Exp(tag, hn::Max(power, hn::Set(tag, -600.0))),
                              hn::LoadU(tag, coefficients + place));
    if (terms != nullptr) hn::StoreU(term, tag, terms + place);
    return term;
  });
}

// The sum of each term times a polynomial in its cell less `middle`. The lowest power comes first.
double SumOfPolynomials(std::span<const double> factors, const float* cells, double middle,
                        std::span<const double> terms) {
  // Each step of Horner's rule waits for the last, so several vectors advance side by side.
  constexpr size_t kAbreast = 8;
  const hn::ScalableTag<double> wide;
  const size_t lanes = hn::Lanes(wide);
  auto sums = hn::Zero(wide);
  size_t first = 0;
  for (; first + kAbreast * lanes <= terms.size(); first += kAbreast * lanes) {
    hn::Vec<decltype(wide)> gaps[kAbreast];
    hn::Vec<decltype(wide)> values[kAbreast];
#pragma GCC unroll 8
    for (size_t at = 0; at < kAbreast; ++at) {
      gaps[at] = hn::Sub(LoadWidened(wide, cells + first + at * lanes), hn::Set(wide, middle));
      values[at] = hn::Set(wide, factors.back());
    }
    for (size_t power = factors.size() - 1; power-- > 0;) {
      const auto factor = hn::Set(wide, factors[power]);
#pragma GCC unroll 8
      for (size_t at = 0; at < kAbreast; ++at)
        values[at] = hn::MulAdd(values[at], gaps[at], factor);
    }
#pragma GCC unroll 8
    for (size_t at = 0; at < kAbreast; ++at)
      sums = hn::MulAdd(values[at], hn::LoadU(wide, &terms[first + at * lanes]), sums);
  }
  return hn::GetLane(hn::SumOfLanes(wide, sums)) +
         SumOverPlaces(first, terms.size(), [=](auto tag, size_t place) HWY_ATTR {
           const auto gap = hn::Sub(LoadWidened(tag, cells + place), hn::Set(tag, middle));
           auto value = hn::Set(tag, factors.back());
           for (size_t power = factors.size() - 1; power-- > 0;)
             value = hn::MulAdd(value, gap, hn::Set(tag, factors[power]));
           return hn::Mul(value, hn::LoadU(tag, &terms[place]));
         });
}

}  // namespace rankbound::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rankbound {
namespace {

HWY_EXPORT(AddSquaredGaps);
HWY_EXPORT(SumOfKernelTerms);
HWY_EXPORT(SumOfPolynomials);

}  // namespace

RbfRow::RbfRow(std::span<const float> x, std::span<const LandmarkFeature> features,
               std::span<const double> coefficients, double gamma)
    : coefficients_(coefficients),
      gamma_(gamma),
      distances_(coefficients.size()),
      terms_(coefficients.size()) {
  for (size_t index = 0; index < x.size(); ++index)
    HWY_DYNAMIC_DISPATCH(AddSquaredGaps)(x[index], features[index].cells.data(), distances_);
  HWY_DYNAMIC_DISPATCH(SumOfKernelTerms)({}, distances_, coefficients.data(), gamma, terms_.data());
}

// One change multiplies each term by exp(level + slope * (its landmark's cell - middle)). The slope
// is mostly so small that a few terms of the series are exact, and far cheaper than an exponential.
double RbfRow::ScoreAfter(std::span<const CellChange> changes) const {
  constexpr double kLargestPower = 2;
  constexpr double kLargestLevel = 20;
  constexpr double kNegligible = 1e-15;
  if (changes.size() == 1) {
    const auto [feature, from, to] = changes[0];
    const double slope = 2 * gamma_ * (to - from);
    const double level = -slope * ((to + from) / 2 - feature->middle);
    const double largest = std::abs(slope) * feature->reach;
    if (largest <= kLargestPower && std::abs(level) <= kLargestLevel && std::abs(slope) <= 1e6) {
      std::array<double, 24> factors = {std::exp(level)};  // 2^23 / 23! is negligible.
      size_t count = 1;
      for (double size = largest; size > kNegligible;
           size *= largest / static_cast<double>(count)) {
        factors[count] = factors[count - 1] * slope / static_cast<double>(count);
        ++count;
      }
      return HWY_DYNAMIC_DISPATCH(SumOfPolynomials)(std::span(factors).first(count),
                                                    feature->cells.data(), feature->middle, terms_);
    }
  }
  return HWY_DYNAMIC_DISPATCH(SumOfKernelTerms)(changes, distances_, coefficients_.data(), gamma_,
                                                nullptr);
}

}  // namespace rankbound
#endif  // HWY_ONCE
