#include "tests/support/streams.h"

#include "core/interval/delong.h"
#include "core/sequential/change_detector.h"
#include "core/sequential/confidence_sequence.h"
#include "tests/support/helpers.h"

namespace rankbound {

int64_t PositivesToAlarmAfterFall(Random& random) {
  BlockBuilder builder;
  ChangeDetector detector(0.8);
  const Population before = Binormal(0.85);
  const Population after = Binormal(0.7);
  while (builder.state().positives_seen < 1000) {
    detector.Add(NextBlock(before, 0.1, builder, random));
  }
  const int64_t at_fall = builder.state().positives_seen;
  while (detector.evidence() < 100'000) detector.Add(NextBlock(after, 0.1, builder, random));
  return builder.state().positives_seen - at_fall;
}

int64_t FalseAlarmsAtTheFloor(const Population& population, double threshold, int64_t positives,
                              Random& random) {
  BlockBuilder builder;
  ChangeDetector detector(population.auc);
  int64_t alarms = 0;
  while (builder.state().positives_seen < positives) {
    detector.Add(NextBlock(population, 0.1, builder, random));
    if (detector.evidence() < threshold) continue;
    ++alarms;
    detector.Restart();
  }
  return alarms;
}

double SequenceWidthOverDeLong(int64_t positives, Random& random) {
  const Population population = Binormal(0.85);
  BlockBuilder builder;
  ConfidenceSequence sequence;
  std::vector<double> scores[2];
  const auto keep = [&](double score, bool positive) { scores[positive ? 1 : 0].push_back(score); };
  while (builder.state().positives_seen < positives) {
    sequence.Add(NextBlock(population, 0.1, builder, random, keep).auc);
  }
  return sequence.IntervalAt(FivePercent()).width() /
         DeLongInterval(SampleOf(scores[1], scores[0]), FivePercent(), Sides::kBoth)->width();
}

}  // namespace rankbound
