// Prints the simulated figures of docs/monitoring.md.

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "core/interval/delong.h"
#include "core/sequential/confidence_sequence.h"
#include "tests/support/helpers.h"
#include "tests/support/streams.h"

namespace rankbound {
namespace {

void PrintWidths(Random& random) {
  constexpr int kTrials = 100;
  for (const int64_t positives : {500, 1000, 3000, 10'000}) {
    double sum = 0;
    for (int trial = 0; trial < kTrials; ++trial) sum += SequenceWidthOverDeLong(positives, random);
    fmt::print("width over DeLong's at {} positives: {:.2f}\n", positives, sum / kTrials);
  }
}

void PrintMissesOverManyLooks(Random& random) {
  constexpr int kStreams = 500;
  const Population population = Binormal(0.85);
  int sequence_misses = 0;
  int delong_misses = 0;
  for (int stream = 0; stream < kStreams; ++stream) {
    BlockBuilder builder;
    ConfidenceSequence sequence;
    std::vector<double> scores[2];
    const auto keep = [&](double score, bool positive) { scores[positive].push_back(score); };
    bool sequence_missed = false;
    bool delong_missed = false;
    for (int64_t look = 1; look <= 100; ++look) {
      while (builder.state().positives_seen < 10 * look) {
        sequence.Add(NextBlock(population, 0.1, builder, random, keep).auc);
      }
      const auto delong =
          DeLongInterval(SampleOf(scores[1], scores[0]), FivePercent(), Sides::kBoth);
      sequence_missed |= !sequence.IntervalAt(FivePercent()).Contains(population.auc);
      delong_missed |= delong.has_value() && !delong->Contains(population.auc);
    }
    sequence_misses += sequence_missed ? 1 : 0;
    delong_misses += delong_missed ? 1 : 0;
  }
  fmt::print("streams of {} with a miss in 100 looks: all-times {}, DeLong {}\n", kStreams,
             sequence_misses, delong_misses);
}

void PrintAlarms(Random& random) {
  std::vector<int64_t> delays(2001);
  for (int64_t& delay : delays) delay = PositivesToAlarmAfterFall(random);
  std::sort(delays.begin(), delays.end());
  fmt::print("positives from a fall to the alarm: median {}, 95th percentile {}\n", delays[1000],
             delays[1900]);
  for (const Population& population : {Binormal(0.8), AllOrNothing(0.8)}) {
    fmt::print("false alarms in 20,000,000 positives at the floor, {} (200 allowed): {}\n",
               population.name, FalseAlarmsAtTheFloor(population, 100'000, 20'000'000, random));
  }
}

}  // namespace
}  // namespace rankbound

int main() {
  rankbound::Random random(1);
  rankbound::PrintWidths(random);
  rankbound::PrintMissesOverManyLooks(random);
  rankbound::PrintAlarms(random);
}
