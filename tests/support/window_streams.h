#ifndef RANKBOUND_TESTS_SUPPORT_WINDOW_STREAMS_H_
#define RANKBOUND_TESTS_SUPPORT_WINDOW_STREAMS_H_

#include <cstdint>
#include <vector>

#include "core/monitor/fall_detector.h"
#include "tests/support/populations.h"

// Streams of windows that have nine negatives to a positive.
namespace rankbound {

WindowBets DrawWindow(const Population& population, int positives, Random& random);

// Keeps its rows, so that the band can be compared with DeLong's interval.
struct WindowStream {
  void Add(const Population& population, size_t count, Random& random);
  // From 0 to 1 where it is undefined.
  Interval DeLong() const;

  WindowBets bets;
  std::vector<double> positives;
  std::vector<double> negatives;
};

// The positives that pass between a fall of the AUC from 0.85 to 0.70 and the alarm, at the default
// budget. The fall comes at the start of a window, after about 1,000 positives.
int64_t PositivesFromFallToAlarm(int positives_a_window, double level, Random& random);

// The alarms in that many windows, with a floor that is the population's AUC.
int64_t AlarmsAtTheFloor(const Population& population, int positives_a_window, int64_t windows,
                         double budget, Random& random);

// The band's width over DeLong's on the same rows, for binormal scores of AUC 0.85.
double BandWidthOverDeLong(int positives_a_window, int windows, Random& random);

// Holds 0 if the band held the running mean of the true AUCs after each of 30 windows of ten
// positives, while the AUC slid from 0.9 to 0.6. `narrowing` is as for Narrowed.
Interval ErrorsOfTheBandUnderDrift(Population (*of_auc)(double), double narrowing, Random& random);

}  // namespace rankbound

#endif  // RANKBOUND_TESTS_SUPPORT_WINDOW_STREAMS_H_
