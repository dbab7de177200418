// Prints the figures of docs/monitor-guarantees.md that need no server.

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "tests/support/helpers.h"
#include "tests/support/window_streams.h"

namespace rankbound {
namespace {

void PrintWidths(Random& random) {
  constexpr int kTrials = 100;
  for (const int a_window : {3, 30}) {
    for (const int positives : {210, 990, 9990}) {
      double sum = 0;
      for (int trial = 0; trial < kTrials; ++trial) {
        sum += BandWidthOverDeLong(a_window, positives / a_window, random);
      }
      fmt::print("width over DeLong's at {} positives, {} a window: {:.2f}\n", positives, a_window,
                 sum / kTrials);
    }
  }
}

void PrintMissesOverManyLooks(Random& random) {
  constexpr int kStreams = 500;
  const Population population = Binormal(0.85);
  int band_misses = 0;
  int delong_misses = 0;
  for (int stream = 0; stream < kStreams; ++stream) {
    WindowStream windows;
    bool band_missed = false;
    bool delong_missed = false;
    for (int look = 0; look < 100; ++look) {
      windows.Add(population, 10, random);
      band_missed |= !AucBand(windows.bets, FivePercent()).Contains(population.auc);
      delong_missed |= !windows.DeLong().Contains(population.auc);
    }
    band_misses += band_missed ? 1 : 0;
    delong_misses += delong_missed ? 1 : 0;
  }
  fmt::print("steady streams of {} with a miss in 100 looks: band {}, DeLong {}\n", kStreams,
             band_misses, delong_misses);
}

void PrintMissesUnderDrift() {
  for (Population (*of_auc)(double) : {+[](double auc) { return Binormal(auc); }, &AllOrNothing}) {
    const Coverage coverage = MeasureCoverage(
        0, 2000, [&](Random& random) { return ErrorsOfTheBandUnderDrift(of_auc, 1, random); });
    fmt::print("drifting streams with a miss at any look, {}: {:.1f}%\n", of_auc(0.9).name,
               100 * coverage.miss_rate());
  }
}

void PrintDelays(int a_window, double level, Random& random) {
  std::vector<int64_t> delays(2001);
  for (int64_t& delay : delays) delay = PositivesFromFallToAlarm(a_window, level, random);
  std::sort(delays.begin(), delays.end());
  fmt::print(
      "positives from a fall to the alarm at {}, {} a window: median {}, 95th percentile {}\n",
      level, a_window, delays[1000], delays[1900]);
}

void PrintFalseAlarms(Random& random) {
  for (const Population& population : {Binormal(0.8), AllOrNothing(0.8)}) {
    fmt::print("false alarms in 21,000,000 positives at the floor, {} (210 allowed): {}\n",
               population.name, AlarmsAtTheFloor(population, 30, 700'000, 100'000, random));
  }
}

}  // namespace
}  // namespace rankbound

int main() {
  rankbound::Random random(1);
  rankbound::PrintWidths(random);
  rankbound::PrintMissesOverManyLooks(random);
  rankbound::PrintMissesUnderDrift();
  for (const int a_window : {1, 10, 30, 100}) rankbound::PrintDelays(a_window, 0.8, random);
  rankbound::PrintDelays(30, 0.84, random);
  rankbound::PrintFalseAlarms(random);
}
