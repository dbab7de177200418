#include "tests/support/window_streams.h"

#include <algorithm>
#include <vector>

#include "core/interval/delong.h"
#include "tests/support/helpers.h"

namespace rankbound {

WindowBets DrawWindow(const Population& population, int positives, Random& random) {
  return BetOnAuc(Draw(population, positives, 9 * positives, random));
}

int64_t PositivesFromFallToAlarm(int positives_a_window, double level, Random& random) {
  FallDetector detector;
  const auto fires = [&](const Population& population) {
    const WindowBets window = DrawWindow(population, positives_a_window, random);
    return detector.Add(FallEvidence::Of(window, level), /*budget=*/100'000);
  };
  const Population before = Binormal(0.85);
  const Population after = Binormal(0.7);
  for (int seen = 0; seen < 1000; seen += positives_a_window) {
    if (fires(before)) detector = {};
  }
  int64_t positives = positives_a_window;
  while (!fires(after)) positives += positives_a_window;
  return positives;
}

int64_t AlarmsAtTheFloor(const Population& population, int positives_a_window, int64_t windows,
                         double budget, Random& random) {
  FallDetector detector;
  int64_t alarms = 0;
  for (int64_t step = 0; step < windows; ++step) {
    const WindowBets window = DrawWindow(population, positives_a_window, random);
    if (!detector.Add(FallEvidence::Of(window, population.auc), budget)) continue;
    ++alarms;
    detector = {};
  }
  return alarms;
}

void WindowStream::Add(const Population& population, size_t count, Random& random) {
  for (size_t row = 0; row < count; ++row) positives.push_back(population.positive(random));
  for (size_t row = 0; row < 9 * count; ++row) negatives.push_back(population.negative(random));
  bets +=
      BetOnAuc(SampleOf(std::span(positives).last(count), std::span(negatives).last(9 * count)));
}

Interval WindowStream::DeLong() const {
  return DeLongInterval(SampleOf(positives, negatives), FivePercent(), Sides::kBoth)
      .value_or(Interval());
}

double BandWidthOverDeLong(int positives_a_window, int windows, Random& random) {
  const Population population = Binormal(0.85);
  WindowStream stream;
  for (int window = 0; window < windows; ++window)
    stream.Add(population, positives_a_window, random);
  return AucBand(stream.bets, FivePercent()).width() / stream.DeLong().width();
}

Interval ErrorsOfTheBandUnderDrift(Population (*of_auc)(double), double narrowing, Random& random) {
  constexpr int kWindows = 30;
  WindowBets bets;
  double truths = 0;
  Interval common = {-1, 1};
  for (int window = 1; window <= kWindows; ++window) {
    const Population population = of_auc(0.9 - 0.3 * window / kWindows);
    bets += DrawWindow(population, 10, random);
    truths += population.auc;
    const Interval look = Narrowed(AucBand(bets, FivePercent()), bets.Mean(), narrowing);
    common = {std::max(common.lower, look.lower - truths / window),
              std::min(common.upper, look.upper - truths / window)};
  }
  return common;
}

}  // namespace rankbound
