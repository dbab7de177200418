#include "core/bound/censored_bet.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

#include "core/base/logarithms.h"
#include "core/base/parallel.h"
#include "core/base/search.h"
#include "core/bound/matching.h"
#include "core/bound/pair_minimum.h"
#include "core/bound/pair_search.h"
#include "core/bound/stake_ladder.h"
#include "core/bound/unit_bet.h"

namespace rankbound {
namespace {

// The log of wealth times delta when every bet is lost.
constexpr double kLostEvidence = -12;

// Each multiple is a stake times the standard deviation that is guessed for an outcome. Nothing
// that is random may set them, so they run from what suits all rows to what suits a handful.
std::vector<Rung> LadderFor(CensoredRows rows, Delta delta) {
  const double usual = 0.6 * std::sqrt(2 * (1 - std::log(delta.value())) / rows.count);
  // The first two are for when few rows reach the horizon, and all larger bets are lost.
  std::vector<Rung> ladder = {{usual / 4, 0.1}, {usual / 1.75, 0.3}, {usual, 1}};
  double shares = 1.4;
  while (ladder.back().multiple < 1) {
    ladder.push_back({1.5 * ladder.back().multiple, 0.85 * ladder.back().share});
    shares += ladder.back().share;
  }
  for (Rung& rung : ladder) rung.share /= shares;
  return ladder;
}

// The points 0, and from 2^-16 to 1 the numbers that have five binary digits after their first.
class ValueGrid {
 public:
  static constexpr size_t kSize = 16 * 32 + 2;

  static double At(size_t place) {
    return place == 0 ? 0 : std::bit_cast<double>((kFirst + place - 1) << kDroppedBits);
  }
  // The point below a value from 0 to 1, and how far the value lies towards the next.
  static std::pair<size_t, double> Around(double value) {
    value = std::clamp(value, 0.0, 1.0);
    const size_t place =
        value < At(1)
            ? 0
            : std::min<size_t>((std::bit_cast<uint64_t>(value) >> kDroppedBits) - kFirst + 1,
                               kSize - 2);
    return {place, (value - At(place)) / (At(place + 1) - At(place))};
  }

 private:
  static constexpr int kDroppedBits = 52 - 5;
  static constexpr uint64_t kFirst = std::bit_cast<uint64_t>(0x1p-16) >> kDroppedBits;
};

// The pair bets on the terms (risk + stake (outcome - g)) w_s / m between each positive row s and
// each of the m negative rows.
class HorizonBets {
 public:
  HorizonBets(const PairTerms& terms, CensoredRows rows, bool mirrored, Delta delta, Work& work)
      : terms_(terms),
        mirrored_(mirrored),
        goal_(-std::log(delta.value())),
        per_pair_(1 / terms.negative().sum()),
        work_(work),
        forecast_(ForecastOfPairs(terms, per_pair_)) {
    const double positives = terms.positive().sum();
    risk_ = 0.98 * std::min(1.0, terms.negative().sum() / positives) / rows.largest_weight;
    singles_ = 1 - risk_ * (terms.positive() + terms.negative() * positives * per_pair_);
    price_ = static_cast<double>(terms.unit_count()) - risk_ * positives;
    for (const Rung& rung : LadderFor(rows, delta)) bets_.push_back({rung});
  }

  double LowerEnd() {
    constexpr double kLeastTried = 1e-4;
    const double seen = -forecast_.total[0] / forecast_.total[1];
    const double estimate = std::min(mirrored_ ? 1 - seen : seen, 1 - 1e-12);
    if (estimate <= kLeastTried) return 0;
    const double guess = LastRuledOut(
        kLeastTried, estimate, [this](double g) { return ForecastExcess(g) >= 0; }, 40);
    KeepFavouredBets(guess);

    // The wealth falls with g, so one value that is ruled out takes all smaller ones with it.
    Probe in{estimate, kLostEvidence};
    Probe out{guess, Excess(guess)};
    double step = (estimate - guess) / 20;
    for (; out.excess < 0; step *= 2) {
      if (out.at <= kLeastTried || !work_.Check().ok()) return 0;
      const double g = std::max(out.at - step, out.at / 3);
      in = std::exchange(out, {g, Excess(g)});
    }
    if (out.at == guess) {
      const Probe above{guess + step, Excess(guess + step)};
      (above.excess < 0 ? in : out) = above;
    }
    return LastWithExcess(
        out, in, [this](double g) { return Excess(g); }, (estimate - guess) / 200);
  }

 private:
  struct Bet {
    Rung rung;
    UnitValues weights;
  };

  // The stake times g rises with g, and the stake times 1 - g falls, so every term falls with g.
  static double StakeOf(const Bet& bet, double g) {
    return bet.rung.multiple / std::sqrt(GuessedSpread(g));
  }
  // A bet that could make a term negative is lost.
  bool IsLost(const Bet& bet, double g) const { return StakeOf(bet, g) * g > risk_; }

  double Forecast(const Bet& bet, double g) const {
    if (IsLost(bet, g)) return -HUGE_VAL;
    return std::log(bet.rung.share) + forecast_.LogWealth(g, StakeOf(bet, g), mirrored_);
  }
  double ForecastExcess(double g) const {
    std::vector<double> logs;
    logs.reserve(bets_.size());
    for (const Bet& bet : bets_) logs.push_back(Forecast(bet, g));
    return LogSumExp(logs) - goal_;
  }

  // On many rows the forecast is close. Leaving out bets only lowers the wealth.
  void KeepFavouredBets(double g) {
    if (terms_.unit_count() < 4000) return;
    std::ranges::stable_sort(
        bets_, [&](const Bet& a, const Bet& b) { return Forecast(a, g) > Forecast(b, g); });
    bets_.resize(std::min<size_t>(bets_.size(), terms_.unit_count() < 200'000 ? 4 : 2));
  }

  double LogWealth(Bet& bet, double g) const {
    const double gain = StakeOf(bet, g) * per_pair_;
    if (bet.weights.size() == 0) bet.weights = UnitValues::Ones(terms_.unit_count());
    PairMinimum minimum(
        terms_, {mirrored_ ? -gain : gain, risk_ * per_pair_ + gain * (mirrored_ ? 1 - g : -g)},
        std::move(bet.weights));
    const double floor = SearchedFloor(minimum, singles_, price_ + goal_ + kLostEvidence);
    bet.weights = minimum.weights();
    return std::log(bet.rung.share) + floor - price_;
  }

  // ln(wealth * delta), which is at least 0 where g is ruled out.
  double Excess(double g) {
    std::vector<double> logs(bets_.size(), -HUGE_VAL);
    ParallelFor(bets_.size(), [&](size_t index) {
      if (!IsLost(bets_[index], g) && work_.Check().ok()) logs[index] = LogWealth(bets_[index], g);
    });
    return std::max(LogSumExp(logs) - goal_, kLostEvidence);
  }

  const PairTerms& terms_;
  bool mirrored_;
  double goal_;
  double per_pair_;
  Work& work_;
  UnitFactors::Forecast forecast_;
  double risk_;  // The largest stake times g that leaves no term negative.
  UnitValues singles_;
  double price_;
  std::vector<Bet> bets_;
};

}  // namespace

CensoredRows CensoredRows::Of(std::span<const double> censoring_weights) {
  return {static_cast<double>(censoring_weights.size()), std::ranges::max(censoring_weights)};
}

// Each row is spread over the four nearest points of a grid, with its mean unchanged. The logarithm
// is concave, so that can only lower the wealth.
CensoredShareBet::CensoredShareBet(std::span<const double> parts, std::span<const double> wholes,
                                   CensoredRows rows)
    : rows_(rows) {
  std::vector<std::vector<double>> spread(ValueGrid::kSize);
  for (size_t row = 0; row < wholes.size(); ++row) {
    if (wholes[row] == 0) continue;
    const auto [part, part_above] = ValueGrid::Around(parts[row] / rows.largest_weight);
    const auto [rest, rest_above] =
        ValueGrid::Around((wholes[row] - parts[row]) / rows.largest_weight);
    for (const auto& [place, share] : {std::pair{part, 1 - part_above}, {part + 1, part_above}}) {
      std::vector<double>& line = spread[place];
      line.resize(ValueGrid::kSize);
      line[rest] += share * (1 - rest_above);
      line[rest + 1] += share * rest_above;
    }
  }
  for (size_t part = 0; part < spread.size(); ++part) {
    for (size_t rest = 0; rest < spread[part].size(); ++rest) {
      if (spread[part][rest] > 0)
        kinds_.push_back({ValueGrid::At(part), ValueGrid::At(rest), spread[part][rest]});
    }
  }
}

double CensoredShareBet::Evidence(double share, Delta delta) const {
  // Ruling out a larger share rules out this one too.
  const double g = std::max(share, 1e-12);
  std::vector<double> logs = {-HUGE_VAL};
  for (const Rung& rung : LadderFor(rows_, delta)) {
    const double stake = rung.multiple * rows_.largest_weight / std::sqrt(g * (1 - g));
    // This bet could make a factor negative, and so is lost, as are all larger ones.
    if (!(stake * g < 1)) break;
    double log_wealth = std::log(rung.share);
    for (const Kind& kind : kinds_)
      log_wealth += kind.rows * std::log1p(stake * ((1 - g) * kind.part - g * kind.rest));
    logs.push_back(log_wealth);
  }
  return std::max(LogSumExp(logs) + std::log(delta.value()), kLostEvidence);
}

CensoredShareBet CensoredShareBet::Mirrored() const {
  CensoredShareBet mirrored = *this;
  for (Kind& kind : mirrored.kinds_) std::swap(kind.part, kind.rest);
  return mirrored;
}

double CensoredAucLowerEnd(const PairTerms& terms, CensoredRows rows, bool mirrored, Delta delta,
                           Work& work) {
  return HorizonBets(terms, rows, mirrored, delta, work).LowerEnd();
}

}  // namespace rankbound
