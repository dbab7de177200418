#ifndef RANKBOUND_TESTS_SUPPORT_STREAMS_H_
#define RANKBOUND_TESTS_SUPPORT_STREAMS_H_

#include <cstdint>
#include <optional>

#include "core/sequential/block_builder.h"
#include "tests/support/populations.h"

namespace rankbound {

// Draws rows until they close a block. `observe` sees each row's score and label.
template <typename Observer>
StreamBlock NextBlock(const Population& population, double prevalence, BlockBuilder& builder,
                      Random& random, Observer observe) {
  while (true) {
    const bool positive = random.Uniform() < prevalence;
    const double score = positive ? population.positive(random) : population.negative(random);
    observe(score, positive);
    if (const std::optional<StreamBlock> block = builder.Add(score, positive)) return *block;
  }
}

inline StreamBlock NextBlock(const Population& population, double prevalence, BlockBuilder& builder,
                             Random& random) {
  return NextBlock(population, prevalence, builder, random, [](double, bool) {});
}

// The positives that pass between a fall of the AUC from 0.85 to 0.70 and the alarm, at 10%
// positives, a floor of 0.80 and a budget of 100,000.
int64_t PositivesToAlarmAfterFall(Random& random);

// The alarms in that many positives, with a floor that is the population's AUC.
int64_t FalseAlarmsAtTheFloor(const Population& population, double threshold, int64_t positives,
                              Random& random);

// The all-times interval's width over DeLong's, for binormal scores of AUC 0.85, 10% positive.
double SequenceWidthOverDeLong(int64_t positives, Random& random);

}  // namespace rankbound

#endif  // RANKBOUND_TESTS_SUPPORT_STREAMS_H_
