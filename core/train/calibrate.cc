#include "core/train/calibrate.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "core/base/status.h"
#include "core/model/scoring.h"

namespace rankbound {
namespace {

double PrevalenceIn(const Examples& examples, const RowSet& rows) {
  std::array<double, 2> masses = {0, 0};
  for (const uint32_t row : rows.rows)
    masses[examples.is_positive[row] != 0] += examples.weights.empty() ? 1 : examples.weights[row];
  return std::clamp(masses[1] / (masses[0] + masses[1]), 1e-12, 1 - 1e-12);
}

using ScoresByClass = std::array<ClassScores, 2>;  // The positives, then the negatives.

void AddByClass(std::span<const double> scores, std::span<const double> weights,
                size_t positive_count, ScoresByClass& classes) {
  for (size_t place = 0; place < scores.size(); ++place) {
    ClassScores& of_class = classes[place >= positive_count];
    of_class.scores.push_back(scores[place]);
    if (!weights.empty()) of_class.weights.push_back(weights[place]);
  }
}

absl::StatusOr<ScoresByClass> TrainingScores(const TrainingRun& run, const Model& model,
                                             size_t limit) {
  Random random(run.seed);
  const RowSet rows = Subsample(run.split.training, limit, random);
  RB_ASSIGN_OR_RETURN(const std::vector<double> scores,
                      ScoreExamples(model, run.examples, rows.rows, run.work));
  ScoresByClass classes;
  AddByClass(scores, WeightsOfRows(run.examples, rows.rows), rows.positive_count, classes);
  return classes;
}

}  // namespace

bool FoldsResembleTheFit(const TrainingRun& run, const Folds& folds) {
  return run.examples.sparse || run.split.training.size() <= 4 * folds.rows.size();
}

absl::StatusOr<Calibration> Calibrate(const TrainingRun& run, const Model& model,
                                      const Folds& folds, const Trial& trial) {
  const double prevalence = PrevalenceIn(run.examples, run.split.training);
  if (trial.fold_scores.empty() || !FoldsResembleTheFit(run, folds)) {
    RB_ASSIGN_OR_RETURN(const ScoresByClass classes, TrainingScores(run, model, 20'000));
    return FitCalibration(classes[0], classes[1], prevalence);
  }
  ScoresByClass classes;
  for (size_t fold = 0; fold < folds.folds.size(); ++fold) {
    const RowSet& validation = folds.folds[fold].validation;
    AddByClass(trial.fold_scores[fold], WeightsAt(folds, validation), validation.positive_count,
               classes);
  }
  Calibration calibration = FitCalibration(classes[0], classes[1], prevalence);
  if (model.kernel_ranker() == nullptr) return calibration;
  // A pairwise loss leaves the level of the scores open, so each fit has its own.
  RB_ASSIGN_OR_RETURN(const ScoresByClass own, TrainingScores(run, model, 4000));
  for (const ClassScores& of_class : own) {
    const double mean = std::accumulate(of_class.scores.begin(), of_class.scores.end(), 0.0) /
                        of_class.scores.size();
    calibration.intercept -= calibration.slope * mean / 2;
  }
  return calibration;
}

}  // namespace rankbound
