#include "core/monitor/running_evidence.h"

#include <vector>

#include "core/monitor/window_figures.h"
#include "core/monitor/window_rows.h"
#include "tests/support/helpers.h"

namespace rankbound {
namespace {

WindowBets PairsOfAuc(double pairs, double auc) {
  return {.pairs = pairs, .outcomes = pairs * auc};
}

TEST(RunningBets, StopTheFinalSumAtTheFirstWindowThatIsNotFinal) {
  RunningBets bets(PairsOfAuc(1, 1));
  bets.Add(PairsOfAuc(2, 1), /*is_final=*/true);
  EXPECT_FALSE(bets.provisional());
  bets.Add(PairsOfAuc(4, 1), /*is_final=*/false);
  bets.Add(PairsOfAuc(8, 1), /*is_final=*/true);
  EXPECT_TRUE(bets.provisional());
  EXPECT_EQ(bets.final().pairs, 3);
  EXPECT_EQ(bets.all().pairs, 15);
}

TEST(RecentWindows, ReachBackToTwoHundredPairsHoweverManyWindowsHavePassed) {
  RecentWindows recent;
  for (int index = 0; index < 777; ++index) {
    recent.Add({index, index, PairsOfAuc(1, index < 677 ? 1 : 0)}, /*is_final=*/true, 0);
  }
  const RecentWindows::Span span = recent.Shown();
  EXPECT_EQ(span.first_index, 577);
  EXPECT_EQ(span.newest_row_time, 776);
  EXPECT_EQ(span.bets.Mean(), 0.5);
  EXPECT_FALSE(span.provisional);
}

TEST(RecentWindows, LeaveOutThoseShortOfLabelsOnceTheOthersAreEnoughAndAreThenProvisional) {
  RecentWindows recent;
  recent.Add({0, 0, PairsOfAuc(29, 1)}, /*is_final=*/true, 0);
  recent.Add({1, 1, PairsOfAuc(100, 0)}, /*is_final=*/false, /*awaited=*/11);
  EXPECT_FALSE(recent.has_enough_labels());
  EXPECT_EQ(recent.Shown().bets.pairs, 129);
  recent.Add({2, 2, PairsOfAuc(1, 1)}, /*is_final=*/true, 0);
  EXPECT_EQ(recent.Shown().bets.pairs, 30);
  EXPECT_TRUE(recent.Shown().provisional);
}

TEST(RunningLead, GoesOnThroughFewMissingLabelsButNotThroughAnOpenWindow) {
  std::vector<ScorePair> positives(500, {.champion = 0, .challenger = 1});
  std::vector<ScorePair> negatives(500);
  const WindowBets window = BetOnLead(positives, negatives);
  const auto pairs_used = [&](int64_t awaited, bool only_gains_rows) {
    RunningLead lead(window);
    lead.Add(window, /*is_final=*/false, awaited, only_gains_rows);
    return lead.Guaranteed(FivePercent()).pairs;
  };
  EXPECT_GE(pairs_used(1, true), 1000);
  EXPECT_EQ(pairs_used(21, true), 500);
  EXPECT_EQ(pairs_used(1, false), 500);
}

TEST(RunningLead, AdvisesASwitchOnlyIfNothingCastsDoubtOnIt) {
  using enum RunningLead::Advice::Verdict;
  using enum RunningLead::Doubt;
  RunningLead lead({});
  lead.Add(PairsOfAuc(100, 0.05), /*is_final=*/true, 0, /*only_gains_rows=*/true);
  const auto advice = [&lead](Interval band, const RunningLead::Champion& champion) {
    const auto [verdict, doubt] = lead.Advise(band, champion);
    return std::pair(verdict, doubt);
  };
  EXPECT_EQ(advice({0.01, 0.1}, {0.7, 0.74}), std::pair(kSwitch, kNone));
  EXPECT_EQ(advice({0, 0.1}, {0.7, 0.74}), std::pair(kUndecided, kNone));
  EXPECT_EQ(advice({-0.1, -0.01}, {0.7, 0.74, true}), std::pair(kKeep, kNone));
  EXPECT_EQ(advice({0.01, 0.1}, {0.7, 0.76}), std::pair(kUndecided, kBelowFloor));
  EXPECT_EQ(advice({0.01, 0.1}, {0.7, 0.74, true}), std::pair(kUndecided, kSelectiveLabels));
  lead.Add(PairsOfAuc(100, -0.1), /*is_final=*/true, 0, /*only_gains_rows=*/true);
  EXPECT_EQ(advice({0.01, 0.1}, {0.7, 0}), std::pair(kUndecided, kBehindLately));
  for (int window = 0; window < 2; ++window) lead.NoteScored(false);
  EXPECT_EQ(advice({0.01, 0.1}, {0.7, 0}), std::pair(kUndecided, kStopped));
}

TEST(WindowRows, CountOnlyTheNewestVersionOfARow) {
  using enum MonitorRow::Label;
  const auto row = [](uint64_t id, double score, MonitorRow::Label label, bool revises) {
    return MonitorRow{
        .key = {id, id}, .scores = {score}, .label = label, .has_id = true, .revises = revises};
  };
  for (const bool unlabelled_as_negative : {false, true}) {
    WindowRows rows({unlabelled_as_negative}, 0, 0);
    for (const MonitorRow& each : {row(1, 2, kPositive, true), row(1, 2, kNegative, false),
                                   row(2, 1, kNegative, false), row(3, 3, kNone, false)}) {
      rows.Add(each);
    }
    EXPECT_EQ(rows.size(), 3);
    Work work;
    rows.Draw(1, {});
    const WindowFigures figures =
        FiguresOfWindow(rows.RowsOfTrack(0), {unlabelled_as_negative}, {}, FivePercent(), work)
            .value();
    EXPECT_EQ(figures.estimate.value().auc, unlabelled_as_negative ? 0.5 : 1);
    EXPECT_NEAR(figures.unfinished.value().auc.lower, 0.5, 1e-9);
  }
}

}  // namespace
}  // namespace rankbound
