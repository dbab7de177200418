#ifndef RANKBOUND_CORE_TRAIN_KERNEL_LEARNER_H_
#define RANKBOUND_CORE_TRAIN_KERNEL_LEARNER_H_

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/train/kernel_features.h"
#include "core/train/run.h"
#include "core/train/weight_fit.h"

namespace rankbound {

class Design;

// Features and a kernel. Where the training bounds apply, they depend on the pilot rows alone.
struct KernelSpace {
  Settings settings;  // With the scaling and the kernel's parameters filled in.
  std::vector<Feature> features;
  Kernel kernel;
};

// The spaces that `settings` leave to choose from. Their number depends on the settings alone.
absl::StatusOr<std::vector<KernelSpace>> CandidateSpaces(const TrainingRun& run,
                                                         const Settings& settings);

// The settings to try in one space, most regularised first. Their number depends on the caller's
// settings alone.
std::vector<Settings> RegularizationPath(const Settings& settings);

// How many landmarks a fit to this many rows uses.
size_t LandmarkCount(const Settings& settings, size_t row_count);

// The coordinates of `rows`, on up to `landmarks` of them that the seed picks.
absl::StatusOr<KernelFeatures> CoordinatesOf(const TrainingRun& run, const KernelSpace& space,
                                             const RowSet& rows, size_t landmarks);

enum class Effort { kRough, kFull };

// One fit by the SVM or by rank-ascent. The SVM starts from `start` unless that is empty.
absl::StatusOr<WeightFit> FitWeights(const Settings& settings, LabelledView rows, Vector start,
                                     Effort effort, FitProgress progress, Work& work);

// Rows with all that a fit of one weight a feature obeys. The positives come first.
struct WeightProblem {
  const Design& x;  // A matrix, for rank-ascent.
  size_t positive_count;
  std::span<const double> row_weights;
  std::span<const int8_t> signs;
};

absl::StatusOr<WeightFit> FitWeights(const Settings& settings, const WeightProblem& problem,
                                     Vector start, Effort effort, FitProgress progress, Work& work);

// The form of `x` that the learner of `settings` is quickest on.
absl::StatusOr<std::unique_ptr<Design>> DesignFor(const Settings& settings, FeatureView x,
                                                  Work& work);

// One fit to all the training rows.
absl::StatusOr<Fitted> FitKernelRanker(const TrainingRun& run, const KernelSpace& space,
                                       const Settings& settings);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_KERNEL_LEARNER_H_
