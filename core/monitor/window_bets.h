#ifndef RANKBOUND_CORE_MONITOR_WINDOW_BETS_H_
#define RANKBOUND_CORE_MONITOR_WINDOW_BETS_H_

#include <array>
#include <span>
#include <string_view>

#include "core/base/delta.h"
#include "core/sample/score_sample.h"

namespace rankbound {

inline constexpr std::string_view kWindowBandMethod = "window-sequence/1";
inline constexpr std::string_view kWindowLeadMethod = "window-lead/1";

// What fixed bets on the pairs of one window have won. The sums of several windows add up, in any
// order, and give a band for the mean of their true values that holds at all times at once, drift
// or not. Derived in docs/monitor-guarantees.md.
struct WindowBets {
  static constexpr int kStakes = 17;
  using LogProducts = std::array<double, kStakes>;

  // The `a` of a pair's factor 1 + a * outcome in a bet on the AUC. Stored sums depend on it.
  static constexpr double AucStake(int j) { return 64.0 / (1 << j); }

  WindowBets& operator+=(const WindowBets& more);
  // The windows' estimates, weighted by their pairs. Needs pairs > 0.
  double Mean() const { return outcomes / pairs; }

  double pairs = 0;     // k, the rows of the rarer class.
  double outcomes = 0;  // k times the estimate.
  // For each stake, a lower bound on ln P for the outcome and for its opposite.
  LogProducts on_high = {};
  LogProducts on_low = {};
};

WindowBets BetOnAuc(const ScoreSample& window);
// No more than `on_low` can come to be once `waiting` further rows have their labels.
WindowBets::LogProducts LeastOnLow(const ScoreSample& labelled, double waiting);
Interval AucBand(const WindowBets& bets, Delta delta);

// One row's scores by the champion and by a challenger. Neither is NaN.
struct ScorePair {
  auto operator<=>(const ScorePair&) const = default;

  double champion = 0;
  double challenger = 0;
};

// The same for the challenger's AUC less the champion's. Sorts its arguments.
WindowBets BetOnLead(std::span<ScorePair> positives, std::span<ScorePair> negatives);
// No more than `bets` can come to show once `waiting` further rows have their labels.
WindowBets LeadWhateverTheLabels(WindowBets bets, double waiting);
Interval LeadBand(const WindowBets& bets, Delta delta);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MONITOR_WINDOW_BETS_H_
