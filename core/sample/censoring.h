#ifndef RANKBOUND_CORE_SAMPLE_CENSORING_H_
#define RANKBOUND_CORE_SAMPLE_CENSORING_H_

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/assumptions.h"

namespace rankbound {

// A row's time is that of its event, if one was seen, and otherwise the last at which the event was
// known not to have happened.
enum class AtHorizon { kEvent, kNoEvent, kUnknown };

inline AtHorizon OutcomeAt(double horizon, double time, bool event_was_seen) {
  if (event_was_seen && time <= horizon) return AtHorizon::kEvent;
  return time >= horizon ? AtHorizon::kNoEvent : AtHorizon::kUnknown;
}

// Each row's mass, over Kaplan and Meier's estimate of its chance of being followed until its
// outcome at the horizon was known. A row with an unknown outcome gets 0, and its mass is shared
// among those that were followed for longer. `masses` is empty or above 0, and some row must be
// known to have no event.
std::vector<double> CensoringWeights(std::span<const double> times, std::span<const uint8_t> events,
                                     std::span<const double> masses, double horizon);

// What it takes at its peak: the weights, and the keys and the order of a sort.
inline constexpr size_t kCensoringBytesPerRow = 2 * sizeof(double) + sizeof(uint32_t);

namespace assumption {

inline constexpr Assumption kIndependentCensoring = {
    "independent-censoring",
    "The time at which a row's follow-up would end has nothing to do with its score, nor with when "
    "its event happens."};
inline constexpr Assumption kOutcomesAsSampled = {
    "outcomes-as-sampled",
    "Rows were sampled, and dealt into any folds, without regard to their times and events, or the "
    "weights undo that."};
inline constexpr Assumption kTimesFixed = {
    "times-fixed",
    "The figure is about rows, and any subjects, with the same times and events as in this sample. "
    "It says nothing about a kind of row or subject that the sample lacks."};
inline constexpr Assumption kFollowUpAsSampled = {
    "follow-up-as-sampled",
    "The concordance is about rows that are followed for as long as these were. Longer follow-up "
    "puts more pairs in order, and may change it."};

}  // namespace assumption
}  // namespace rankbound

#endif  // RANKBOUND_CORE_SAMPLE_CENSORING_H_
