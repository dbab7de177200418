#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include <vector>

#include <functional>
#include <iterator>
#include <numeric>
#include <optional>
#include <ranges>
#include "core/base/logarithms.h"
#include "core/base/parallel.h"
#include "core/base/search.h"
#include "core/bound/matching.h"
#include "core/bound/pair_bet.h"
#include "core/bound/pair_minimum.h"
#include "core/bound/stake_ladder.h"

namespace rankbound {
namespace {

constexpr int kCells = 64;

// Cells are narrow where outcomes vary least: near 0 and 1 for an AUC, and near 1/2 for a
// difference.
double CellEdge(int edge, bool is_difference) {
  const double x = static_cast<double>(edge) / kCells;
  if (is_difference) return 0.5 + 2 * (x - 0.5) * std::abs(x - 0.5);
  return std::pow(std::sin(x * std::numbers::pi / 2), 2);
}

// The units' reaches, for a limit on the stake. A unit whose reach is above what the stake allows
// meets the least slack, and then loses on each further bit of stake, whatever its outcomes.
class Reaches {
 public:
  explicit Reaches(const UnitValues& reach) : falling_(reach.begin(), reach.end()) {
    std::sort(falling_.begin(), falling_.end(), std::greater<>());
    std::partial_sum(falling_.begin(), falling_.end(), std::back_inserter(sums_));
  }

  // The level above which the reaches add up to `excess`, or the least reach if that is higher.
  double LevelWith(double excess) const {
    const auto level_of_first = [&](size_t count) {
      return (sums_[count - 1] - excess) / static_cast<double>(count);
    };
    const auto counts = std::views::iota(size_t{1}, falling_.size());
    const auto is_too_few = [&](size_t count) { return level_of_first(count) < falling_[count]; };
    const size_t count = 1 + (std::ranges::partition_point(counts, is_too_few) - counts.begin());
    return std::max(level_of_first(count), falling_.back());
  }

 private:
  std::vector<double> falling_;
  std::vector<double> sums_;
};

// The bets of a ladder, as they are placed for one cell after another. Each keeps its weights from
// cell to cell, and those dismiss most cells without a pass over the rows.
class CellBets {
 public:
  CellBets(const PairTerms& terms, bool mirrored, Delta delta, Work& work)
      : goal_(-std::log(delta.value())), is_difference_(terms.is_difference()), work_(work) {
    const UnitValues p = terms.positive() / terms.positive().sum();
    const UnitValues q = terms.negative() / terms.negative().sum();
    const double per_pair = 1 / (terms.positive().sum() * terms.negative().sum());
    const PairTerms::Form form = {mirrored ? -per_pair : per_pair, mirrored ? per_pair : 0};
    own_ = terms.Own(form).max(0);
    reach_ = p + q - p * q;
    reaches_.emplace(reach_);
    const UnitValues sizes = (p.square() + q.square()).sqrt();
    base_stake_ = BaseStake(
        [&sizes](auto visit) {
          for (const double size : sizes) visit(size, 1);
        },
        delta);
    const PairMinimum start(terms, form, UnitValues::Ones(terms.unit_count()));
    for (const Rung& rung : is_difference_ ? std::span<const Rung>(kDifferenceLadder)
                                           : std::span<const Rung>(kStakeLadder)) {
      bets_.push_back({rung, start});
    }
  }

  // If the true value lies in the cell, it is at least this. Stops early at the cell's upper edge.
  double LowerEndIn(double foot, double top) {
    const double middle = (foot + top) / 2;
    Place(bets_[richest_], middle);
    if (LogWealth(bets_[richest_], top) >= goal_) return top;

    ParallelFor(bets_.size(), [&](size_t index) { Place(bets_[index], middle); });
    for (int step = 0;; ++step) {
      const auto ruled_out = [this](double value) { return LogWealth(value) >= goal_; };
      if (ruled_out(top)) {
        const auto is_poorer = [top](const Bet& a, const Bet& b) {
          return LogWealth(a, top) < LogWealth(b, top);
        };
        richest_ = std::max_element(bets_.begin(), bets_.end(), is_poorer) - bets_.begin();
        return top;
      }
      const double end = LastRuledOut(foot, top, ruled_out, 40);
      if (step == kMostPairSteps || !work_.Check().ok() || !Improve(end)) return end;
    }
  }

 private:
  struct Bet {
    Rung rung;
    PairMinimum minimum;
    double stake = 0;
    double slack_sum = 0;
    UnitValues singles;
    double floor = 0;
  };

  void Place(Bet& bet, double middle) const {
    const double wanted = bet.rung.multiple * base_stake_ / std::sqrt(GuessedSpread(middle));
    const double level = reaches_->LevelWith(bet.rung.multiple * (1 - middle) / 4);
    bet.stake = std::min(wanted, (1 - kLeastSlack) / (middle * level));
    bet.singles = (1 - bet.stake * middle * reach_).max(kLeastSlack);
    bet.slack_sum = bet.singles.sum();
    bet.singles += bet.stake * own_;
    bet.floor = bet.minimum.Floor(bet.stake, bet.singles);
  }

  static double LogWealth(const Bet& bet, double value) {
    return std::log(bet.rung.share) + bet.floor - bet.slack_sum - bet.stake * value;
  }

  double LogWealth(double value) const {
    std::vector<double> logs;
    logs.reserve(bets_.size());
    for (const Bet& bet : bets_) logs.push_back(LogWealth(bet, value));
    return LogSumExp(logs);
  }

  // Steps each bet that could still add to the wealth at `value`. False if none could.
  bool Improve(double value) {
    std::vector<Bet*> open;
    for (Bet& bet : bets_) {
      const double gap = bet.minimum.Ceiling(bet.stake, bet.singles) - bet.floor;
      const double at_best = LogWealth(bet, value) + gap - goal_;
      if (std::min(gap, std::exp(at_best)) > kPairMinimumTolerance) open.push_back(&bet);
    }
    ParallelFor(open.size(), [&open](size_t index) {
      Bet& bet = *open[index];
      bet.minimum.Step(bet.stake, bet.singles);
      bet.floor = bet.minimum.Floor(bet.stake, bet.singles);
    });
    return !open.empty();
  }

  double goal_;
  bool is_difference_;
  Work& work_;
  UnitValues own_;
  UnitValues reach_;  // Each unit's share of all pairs.
  std::optional<Reaches> reaches_;
  double base_stake_;
  std::vector<Bet> bets_;
  size_t richest_ = 0;
};

}  // namespace

double FixedSizesLowerEnd(const PairTerms& terms, bool mirrored, Delta delta, Work& work) {
  CellBets bets(terms, mirrored, delta, work);
  for (int cell = 0; cell < kCells; ++cell) {
    const double top = CellEdge(cell + 1, terms.is_difference());
    const double end = bets.LowerEndIn(CellEdge(cell, terms.is_difference()), top);
    if (end < top) return end;
  }
  return 1;
}

size_t PairBetBytesPerUnit() {
  return kDifferenceLadder.size() * (PairMinimum::kBytesPerUnit + sizeof(double)) +
         8 * sizeof(double);
}

}  // namespace rankbound
