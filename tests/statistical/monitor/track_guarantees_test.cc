// The false alarms of a whole monitor: all its tracks and figures together, under the rules by
// which windows feed them.

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "core/base/distributions.h"
#include "core/base/random.h"
#include "core/monitor/shared_budgets.h"
#include "core/monitor/track_evidence.h"
#include "core/monitor/window_figures.h"
#include "core/monitor/window_rows.h"

namespace rankbound {
namespace {

// Every figure of every track lies exactly at its floor.
struct SimulatedMonitor {
  static constexpr double kAuc = 0.8;
  static constexpr double kThreshold = 0.6;
  static constexpr double kBudget = 300;

  int segments = 0;
  bool has_limits = false;
  bool shares_the_budget = true;
  // Positives above the threshold never get their label.
  bool hides_good_labels = false;
  enum class Missing { kAwaited, kTested, kTakenAsFair } missing = Missing::kTested;
  double true_auc = kAuc;
  int windows = 1500;
  int rows = 100;

  static double ShiftFor(double auc) { return std::numbers::sqrt2 * NormalQuantile(auc); }

  std::vector<FigureLimit> Limits() const {
    if (!has_limits) return {};
    return {{FigureLimit::Figure::kSensitivity, NormalCdf(ShiftFor(kAuc) - kThreshold)},
            {FigureLimit::Figure::kSpecificity, NormalCdf(kThreshold)}};
  }

  WindowEvidence EvidenceOf(std::span<const CountedRow> counted, int index) const {
    Work work;
    const WindowFigures figures =
        FiguresOfWindow(counted, {.threshold = kThreshold}, Limits(), *Delta::FromValue(0.05), work)
            .value();
    const int64_t labelled = std::ranges::count_if(counted, &CountedRow::has_label);
    const bool waits = missing == Missing::kAwaited;
    return {.index = index,
            .phase = {.closed = true, .waiting = waits, .final = !waits},
            .is_whole = true,
            .may_get_labels = waits,
            .rows = std::ssize(counted),
            .positives = std::ranges::count_if(counted, &CountedRow::is_positive),
            .unlabelled = std::ssize(counted) - labelled,
            .bets = figures.estimate ? figures.estimate->bets : WindowBets(),
            .unfinished = figures.unfinished,
            .tilts = missing == Missing::kTested ? figures.tilts : std::nullopt,
            .limits = figures.limits};
  }

  // Over what the budget allows. A track is restarted as soon as one of its alarms fires.
  double AlarmsOverTheBudget() const {
    const std::vector<FigureLimit> limits = Limits();
    std::vector<TrackEvidence> tracks(1 + segments);
    for (TrackEvidence& track : tracks) {
      track.MoveTo({.floor = kAuc,
                    .budget = shares_the_budget ? BudgetOfDetector(kBudget, limits.size(), segments)
                                                : kBudget});
      for (const FigureLimit& limit : limits) track.limits.emplace_back(limit, Alarm(), false);
    }
    Random random(6);
    double positives = 0;
    double alarms = 0;
    for (int index = 0; index < windows; ++index) {
      WindowRows window({.threshold = kThreshold}, 0, 0);
      for (int number = 0; number < rows; ++number) {
        const bool positive = random.Uniform() < 0.2;
        MonitorRow row{.scores = {ShiftFor(true_auc) * positive + random.Normal()},
                       .segment = segments > 0 ? 1U + number % segments : 0};
        if (!hides_good_labels || !positive || row.scores[0] < 2 * kThreshold)
          row.label = positive ? MonitorRow::Label::kPositive : MonitorRow::Label::kNegative;
        positives += positive;
        window.Add(row);
      }
      window.Draw(index, {});
      for (uint32_t number = 0; number < tracks.size(); ++number) {
        TrackEvidence& track = tracks[number];
        track.Add(EvidenceOf(window.RowsOfTrack(number), index));
        int fired = track.alarm.fired.has_value();
        for (const LimitWatch& limit : track.limits) fired += limit.alarm().fired.has_value();
        alarms += fired;
        if (fired > 0) track.Restart();
      }
    }
    return alarms / (positives / kBudget);
  }
};

TEST(TrackGuarantees, SegmentsAndLimitsShareOneBudget) {
  SimulatedMonitor monitor{.segments = 4, .has_limits = true};
  EXPECT_LE(monitor.AlarmsOverTheBudget(), 1);
  monitor.shares_the_budget = false;
  EXPECT_GT(monitor.AlarmsOverTheBudget(), 1);
}

TEST(TrackGuarantees, AFallIsStillFound) {
  const SimulatedMonitor monitor{
      .segments = 4, .has_limits = true, .true_auc = 0.6, .windows = 200};
  EXPECT_GT(monitor.AlarmsOverTheBudget(), 3);
}

TEST(TrackGuarantees, LabelsThatFollowTheScoreKeepTheBudget) {
  using enum SimulatedMonitor::Missing;
  SimulatedMonitor monitor{.has_limits = true, .hides_good_labels = true, .windows = 600};
  for (const auto missing : {kAwaited, kTested}) {
    monitor.missing = missing;
    EXPECT_LE(monitor.AlarmsOverTheBudget(), 1);
  }
  monitor.missing = kTakenAsFair;
  EXPECT_GT(monitor.AlarmsOverTheBudget(), 1);
}

TEST(TrackGuarantees, TheSharesOfAllTracksAddUpToTheWhole) {
  const Delta delta = *Delta::FromValue(0.05);
  for (const int segments : {1, 7, 100}) {
    EXPECT_DOUBLE_EQ(segments * DeltaOfBand(TrackKind::kSegment, delta, segments).value(), 0.05);
    EXPECT_DOUBLE_EQ(20 * DeltaOfBand(TrackKind::kVersion, delta, segments).value(), 0.05);
    EXPECT_DOUBLE_EQ(1 / BudgetOfShifts(TrackKind::kAllRows, segments) +
                         segments / BudgetOfShifts(TrackKind::kSegment, segments) +
                         20 / BudgetOfShifts(TrackKind::kVersion, segments),
                     1e-4);
  }
}

}  // namespace
}  // namespace rankbound
