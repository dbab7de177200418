#include <cmath>

#include "core/bound/pair_bet.h"
#include "core/bound/pair_minimum.h"
#include "core/bound/pair_search.h"
#include "core/bound/unit_bet.h"

namespace rankbound {
namespace {

// The part of each unit's wealth that is no pair's. It keeps the search for the minimum steady.
constexpr double kSingleTerm = 0.02;

// The pair bet on the factors 1 + lambda h(s, t), for h = (A_st - g B_st) / pair_cap.
class AllPairs final : public UnitFactors {
 public:
  AllPairs(const UnitPairs& terms, double pair_cap) : terms_(terms), pair_cap_(pair_cap) {}

  double LogWealth(double g, double lambda, bool mirrored, std::vector<double>& scales,
                   double hopeless) const override {
    const Eigen::Index count = terms_.unit_count();
    const auto units = static_cast<double>(count);
    const double constant = (1 - kSingleTerm) / (units - 1);
    const double gain = constant * lambda / pair_cap_;
    // E T(1) is at most this if the true value is at most g.
    const double price = units * (1 + kSingleTerm) / 2;
    const UnitValues singles = UnitValues::Constant(count, kSingleTerm);
    scales.resize(count, 1);
    Eigen::Map<UnitValues> weights(scales.data(), count);
    PairMinimum minimum(terms_, {mirrored ? -gain : gain, gain * (mirrored ? 1 - g : -g), constant},
                        weights);
    const double floor = SearchedFloor(minimum, singles, price + hopeless);
    weights = minimum.weights();
    return floor - price;
  }

  Forecast MakeForecast() const override {
    return ForecastOfPairs(terms_, 1 / (pair_cap_ * static_cast<double>(terms_.unit_count() - 1)));
  }

  size_t line_count() const override { return terms_.unit_count(); }

 private:
  const UnitPairs& terms_;
  double pair_cap_;
};

}  // namespace

double PopulationLowerEnd(const UnitPairs& terms, double pair_cap, bool mirrored, Delta delta,
                          Work& work) {
  const UnitValues ones = UnitValues::Ones(terms.unit_count());
  const double pairs = terms.Pull({.pairs = 1}, ones).sum();
  if (terms.unit_count() < 2 || !(pairs > 0)) return 0;
  const double estimate = terms.Pull({.outcomes = 1}, ones).sum() / pairs;
  const AllPairs factors(terms, pair_cap);
  const UnitFactors* const only[] = {&factors};
  return UnitBetLowerEnd(
      only, UnitStakes::ForSubjects(static_cast<double>(ones.size()), terms.is_difference(), delta),
      mirrored ? 1 - estimate : estimate, mirrored, work);
}

}  // namespace rankbound
