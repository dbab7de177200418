#include "core/bound/cell_bets.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/logarithms.h"
#include "core/base/parallel.h"
#include "core/base/search.h"

namespace rankbound {

double AucCellEdge(int edge, int cells) {
  return std::pow(std::sin(static_cast<double>(edge) / cells * std::numbers::pi / 2), 2);
}

CellBets::CellBets(const FixedPairs& terms, bool mirrored, std::span<const Rung> ladder,
                   Delta delta, Work& work)
    : goal_(-std::log(delta.value())),
      work_(work),
      own_(terms.Own(terms.MeanForm(mirrored)).max(0)) {
  const PairMinimum start(terms, terms.MeanForm(mirrored), UnitValues::Ones(terms.unit_count()));
  for (const Rung& rung : ladder) bets_.push_back({rung, start});
}

double CellBets::LowerEndIn(const Aim& aim, double foot, double top) {
  Place(bets_[richest_], aim);
  if (LogWealth(bets_[richest_], top) >= goal_) return top;

  ParallelFor(bets_.size(), [&](size_t index) { Place(bets_[index], aim); });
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

void CellBets::Place(Bet& bet, const Aim& aim) const {
  bet.stake = aim.stakes.Stake(bet.rung.multiple, aim.centre);
  bet.singles = Slacks(bet.stake, aim.centre, aim.reach);
  bet.slack_sum = bet.singles.sum();
  bet.singles += bet.stake * own_;
  bet.floor = bet.minimum.Floor(bet.stake, bet.singles);
}

double CellBets::LogWealth(const Bet& bet, double value) {
  return std::log(bet.rung.share) + bet.floor - bet.slack_sum - bet.stake * value;
}

double CellBets::LogWealth(double value) const {
  std::vector<double> logs;
  logs.reserve(bets_.size());
  for (const Bet& bet : bets_) logs.push_back(LogWealth(bet, value));
  return LogSumExp(logs);
}

bool CellBets::Improve(double value) {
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

}  // namespace rankbound
