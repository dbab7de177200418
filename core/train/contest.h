#ifndef RANKBOUND_CORE_TRAIN_CONTEST_H_
#define RANKBOUND_CORE_TRAIN_CONTEST_H_

#include <map>
#include <vector>

#include "absl/status/statusor.h"
#include "core/train/folds.h"
#include "core/train/kernel_learner.h"

namespace rankbound {

// The kernel spaces and the tree depths that a run's settings leave to choose from.
struct Candidates {
  static absl::StatusOr<Candidates> Of(const TrainingRun& run, const Settings& settings);

  // The spaces come first.
  size_t size() const { return spaces.size() + boosted.size(); }

  std::vector<KernelSpace> spaces;
  std::vector<Settings> boosted;
  std::vector<Feature> tree_features;
};

struct ContestResult {
  size_t winner = 0;
  std::map<size_t, Trial> trials;  // Of the candidates that were tried.
};

// Tries one candidate of each family (linear, trees, another kernel), and then the other members
// of only those families that can still win. The choices depend on scores and sizes, never on time.
absl::StatusOr<ContestResult> HoldContest(const TrainingRun& run, const Folds& folds,
                                          const Candidates& candidates);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_CONTEST_H_
