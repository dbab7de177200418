#ifndef RANKBOUND_CORE_TRAIN_RUN_H_
#define RANKBOUND_CORE_TRAIN_RUN_H_

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include <span>
#include "core/base/work.h"
#include "core/certify/split.h"
#include "core/model/examples.h"
#include "core/model/model.h"
#include "core/train/settings.h"

namespace rankbound {

// Told, on the calling thread, the stage of a run and about how much of it is done: 0 to 1.
using TrainProgress = std::function<void(std::string_view stage, double done)>;

// What every stage of one training run works from. Nothing here may read `split.holdout`'s cells.
struct TrainingRun {
  // Reports that `done` of a stage is done, which spans `from` to `to` of the whole run.
  void Report(std::string_view stage, double from, double to, double done) const {
    if (progress) progress(stage, from + (to - from) * (done > 0 ? std::min(done, 1.0) : 0));
  }

  const Examples& examples;
  const Split& split;
  uint64_t seed;
  const TrainProgress& progress;
  Work& work;
  std::span<const Feature> tables = {};  // From FitValueTables.
  std::span<const double> times = {};    // Of each row, if tuning is to look forward in time.
};

// Where the stages end, as shares of a run.
inline constexpr double kTuningEnds = 0.6;
inline constexpr double kFittingEnds = 0.9;

// Settings that were tried, and how they did; higher is better.
struct Trial {
  Settings settings;
  double score = 0;
  // For each fold, the scores of its validation rows. Those of a kernel ranker are measured from
  // the middle between the mean scores of the two classes that it was fitted to.
  std::vector<std::vector<double>> fold_scores;
};

// A model, and how it was found.
struct Fitted {
  Model model;
  Settings settings;  // Those that were used, with the tuned ones filled in.
  int iterations = 0;
  bool converged = true;
  double objective = 0;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_RUN_H_
