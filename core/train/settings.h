#ifndef RANKBOUND_CORE_TRAIN_SETTINGS_H_
#define RANKBOUND_CORE_TRAIN_SETTINGS_H_

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/metric/phi.h"
#include "core/metric/smoothed_rank_sums.h"
#include "core/model/kernel.h"
#include "core/model/preprocessing.h"

namespace rankbound {

enum class Learner { kAuto, kSvm, kRankAscent, kRankBoost };
enum class SvmLoss { kSquaredHinge, kHinge };

// How to fit one ranker. docs/training.md describes each. What is unset is tuned or takes its
// default; a learner's main setting (regularization, steps, rounds) turns tuning off.
struct Settings {
  bool is_tuned() const { return !regularization && !steps && !rounds; }

  Learner learner = Learner::kAuto;

  // The SVM and rank-ascent.
  std::optional<KernelKind> kernel;
  std::optional<Scaling> scaling;
  std::optional<double> gamma;
  std::optional<int> degree;
  std::optional<int> landmarks;

  // The SVM.
  std::optional<SvmLoss> loss;
  std::optional<double> regularization;
  std::optional<int> max_iterations;
  std::optional<bool> minimize_bound;

  // Rank-ascent. Any learner's certificate may bound W_phi.
  std::optional<Phi> phi;
  std::optional<SmoothingKernel> smoothing;
  std::optional<double> bandwidth;
  std::optional<int> steps;
  std::optional<double> step_size;

  // RankBoost.
  std::optional<int> depth;
  std::optional<int> rounds;
  std::optional<double> learning_rate;
  std::optional<double> feature_share;
};

// Checks the ranges, refuses settings of two learners, and replaces kAuto by the one learner that
// the settings leave, if they do. Without `holds_rows_out` that is a kernel learner.
absl::StatusOr<Settings> CheckedSettings(Settings settings, bool holds_rows_out);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_SETTINGS_H_
