#ifndef RANKBOUND_CORE_TRAIN_BOOST_LEARNER_H_
#define RANKBOUND_CORE_TRAIN_BOOST_LEARNER_H_

#include <vector>

#include "absl/status/statusor.h"
#include "core/train/rankboost.h"
#include "core/train/run.h"

namespace rankbound {

// The settings of RankBoost that `settings` leave to choose from, filled in but for the rounds.
std::vector<Settings> BoostCandidates(const Settings& settings);

RankBoostOptions BoostOptionsOf(const Settings& candidate, uint64_t seed);

// No bound on training rows applies to trees, so their features come from all of those rows.
absl::StatusOr<std::vector<Feature>> TreeFeatures(const TrainingRun& run);

// One fit to all the training rows, by a candidate with its rounds set.
absl::StatusOr<Fitted> FitTreeRanker(const TrainingRun& run, std::vector<Feature> features,
                                     const Settings& settings);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_BOOST_LEARNER_H_
