#include "core/bound/unit_bet.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/logarithms.h"
#include "core/base/parallel.h"
#include "core/base/search.h"
#include "core/bound/matching.h"
#include "core/bound/placement_moments.h"
#include "core/bound/scaled_product.h"

namespace rankbound {
namespace {

constexpr double kFirstBetShare = 0.4;
constexpr double kLeastOutcomeTried = 1e-4;

// From this many units on, the forecast is close, and only the bets that it favours are worked out.
constexpr size_t kUnitsForForecast = 4000;
// The third adds little, which on very many units is not worth its time.
size_t FavouredBets(size_t units) { return units < 200'000 ? 3 : 2; }

// The wealth of some of the bets. Leaving out the others only lowers it.
class UnitWealth {
 public:
  UnitWealth(std::span<const UnitFactors* const> cuts, const UnitStakes& stakes,
             std::vector<int> bets, bool mirrored, Work& work)
      : cuts_(cuts),
        stakes_(stakes),
        bets_(std::move(bets)),
        mirrored_(mirrored),
        work_(work),
        scales_(cuts.size() * bets_.size()) {}

  // ln(wealth * delta), which is at least 0 where g is ruled out.
  double Excess(double g) {
    const double goal = -std::log(stakes_.delta().value());
    std::vector<double> logs(scales_.size(), -HUGE_VAL);
    ParallelFor(logs.size(), [&](size_t run) {
      if (!work_.Check().ok()) return;
      const int bet = bets_[run / cuts_.size()];
      logs[run] = std::log(stakes_.Share(bet) / cuts_.size()) +
                  cuts_[run % cuts_.size()]->LogWealth(g, stakes_.Lambda(bet, g), mirrored_,
                                                       scales_[run], goal + kHopeless);
    });
    return std::max(LogSumExp(logs) - goal, kHopeless);
  }

  // The wealth falls with g, so one value that is ruled out takes all smaller ones with it. Steps
  // down from `in` until one is, and then closes in to that share of the last step.
  double SearchDown(Probe in, double step, double tolerance) {
    for (; in.at > kLeastOutcomeTried && work_.Check().ok(); step *= 2) {
      const double g = std::max(in.at - step, in.at / 3);
      const Probe next{g, Excess(g)};
      if (next.excess >= 0) return CloseIn(next, in, tolerance);
      in = next;
    }
    return 0;
  }

  // The same from a value that is ruled out, up to `estimate`.
  double SearchUp(Probe out, double step, double estimate, double tolerance) {
    for (; out.at + step < estimate && work_.Check().ok(); step *= 2) {
      const Probe next{out.at + step, Excess(out.at + step)};
      if (next.excess < 0) return CloseIn(out, next, tolerance);
      out = next;
    }
    return CloseIn(out, {estimate, kHopeless}, tolerance);
  }

  // A bet that is this far below the goal would add nothing.
  static constexpr double kHopeless = -12;

 private:
  double CloseIn(Probe out, Probe in, double tolerance) {
    return LastWithExcess(
        out, in, [this](double g) { return Excess(g); }, tolerance * (in.at - out.at));
  }

  std::span<const UnitFactors* const> cuts_;
  const UnitStakes& stakes_;
  std::vector<int> bets_;
  bool mirrored_;
  Work& work_;
  std::vector<std::vector<double>> scales_;
};

}  // namespace

double UnitFactors::Forecast::LogWealth(double g, double lambda, bool mirrored) const {
  const double x = mirrored ? 1 - g : g;
  return (mirrored ? -lambda : lambda) * (total[0] + total[1] * x) -
         lambda * lambda / 2 * (squares[0] + x * (squares[1] + x * squares[2]));
}

// The first bet is ideal when the classes are equal and each subject has one row.
UnitStakes UnitStakes::ForSubjects(double subjects, bool is_difference, Delta delta) {
  return {subjects, (is_difference ? 72 : 8) / subjects, delta};
}

// The first bet is ideal when rows weigh about four fifths of their cap.
UnitStakes UnitStakes::ForWeightedRows(double positives, double negatives, bool is_difference,
                                       Delta delta) {
  const double k = std::min(positives, negatives);
  return {16 * k, (is_difference ? 36 : 4) * EffectiveRows(positives, negatives) / (k * k), delta};
}

UnitStakes::UnitStakes(double units, double ideal_squared, Delta delta)
    : delta_(delta),
      typical_gap_(1 / std::sqrt(units)),
      scale_(std::sqrt(ideal_squared * -std::log(delta.value() * kFirstBetShare))) {
  while (Ideal(count_ - 1, 0.5) < 3) ++count_;
}

double UnitStakes::Ideal(int bet, double g) const {
  return std::ldexp(scale_, bet) / std::sqrt(GuessedSpread(g));
}

double UnitStakes::Share(int bet) const {
  return std::pow(1 - kFirstBetShare, bet) * (bet + 1 < count_ ? kFirstBetShare : 1);
}

// lambda = (l^-4 + (g / 0.97)^4)^(-1/4), the ideal size l bent to stay below 1 / g. lambda g rises
// with g and lambda (1 - g) falls, so every factor falls with g.
double UnitStakes::Lambda(int bet, double g) const {
  return std::pow(std::pow(Ideal(bet, g), -4) + std::pow(g / 0.97, 4), -0.25);
}

double UnitBetLowerEnd(std::span<const UnitFactors* const> cuts, const UnitStakes& stakes,
                       double estimate, bool mirrored, Work& work) {
  estimate = std::min(estimate, 1 - 1e-12);
  std::vector<int> bets(stakes.count());
  std::iota(bets.begin(), bets.end(), 0);
  if (cuts.front()->line_count() < kUnitsForForecast) {
    return UnitWealth(cuts, stakes, bets, mirrored, work)
        .SearchDown({estimate, UnitWealth::kHopeless}, stakes.typical_gap(), 1e-4);
  }

  const UnitFactors::Forecast forecast = cuts.front()->MakeForecast();
  std::vector<double> logs(bets.size());
  const auto seems_ruled_out = [&](double g) {
    for (const int bet : bets) {
      logs[bet] =
          std::log(stakes.Share(bet)) + forecast.LogWealth(g, stakes.Lambda(bet, g), mirrored);
    }
    return LogSumExp(logs) >= -std::log(stakes.delta().value());
  };
  if (estimate <= kLeastOutcomeTried) return 0;
  const double guess = LastRuledOut(kLeastOutcomeTried, estimate, seems_ruled_out, 40);
  std::stable_sort(bets.begin(), bets.end(), [&](int x, int y) { return logs[x] > logs[y]; });
  bets.resize(std::min(bets.size(), FavouredBets(cuts.front()->line_count())));

  UnitWealth wealth(cuts, stakes, bets, mirrored, work);
  const Probe first{guess, wealth.Excess(guess)};
  const double step = (estimate - guess) / 50;
  constexpr double kShareOfAStep = 0.1;
  return first.excess >= 0 ? wealth.SearchUp(first, step, estimate, kShareOfAStep)
                           : wealth.SearchDown(first, step, kShareOfAStep);
}

size_t UnitBetBytesPerUnit(const UnitStakes& stakes, size_t units) {
  const size_t bets = units < kUnitsForForecast ? stakes.count() : FavouredBets(units);
  // The scales of each bet, a cut's three masses and a side's copies, and the running scalings.
  return (bets + 4) * sizeof(double) + std::min(bets, ThreadCount()) * kScalingBytesPerLine;
}

}  // namespace rankbound
