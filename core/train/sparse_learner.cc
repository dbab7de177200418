#include "core/train/sparse_learner.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "core/train/kernel_learner.h"
#include "core/train/sparse_design.h"
#include "core/train/tuning.h"

namespace rankbound {
namespace {

struct SparseProblem {
  static absl::StatusOr<SparseProblem> Of(const TrainingRun& run, const RowSet& rows,
                                          const Settings& settings) {
    SparseProblem problem;
    RB_ASSIGN_OR_RETURN(problem.columns, ColumnsIn(*run.examples.sparse, rows.rows, run.work));
    if (problem.columns.empty()) return InvalidArgument("every cell of the training rows is 0");
    RB_ASSIGN_OR_RETURN(problem.x,
                        SparseDesign(*run.examples.sparse, rows.rows, problem.columns, run.work));
    for (const auto& [name, rising] : settings.monotone) {
      problem.signs.resize(problem.columns.size());
      const std::optional<uint32_t> number = NumberOfColumn(name);
      const auto found = std::lower_bound(problem.columns.begin(), problem.columns.end(), number);
      if (found != problem.columns.end() && *found == number)
        problem.signs[found - problem.columns.begin()] = rising ? 1 : -1;
    }
    return problem;
  }

  std::vector<uint32_t> columns;
  std::unique_ptr<Design> x;
  std::vector<int8_t> signs;
};

double MeanSquaredLength(const SparseRows& table, const RowSet& rows) {
  double sum = 0;
  for (const uint32_t row : rows.rows) {
    for (const SparseEntry entry : table.row(row))
      sum += static_cast<double>(entry.value) * entry.value;
  }
  return sum / rows.size();
}

}  // namespace

absl::StatusOr<Trial> TuneSparse(const TrainingRun& run, const Folds& folds,
                                 const Settings& settings) {
  Settings linear = settings;
  linear.learner = Learner::kSvm;
  linear.kernel = KernelKind::kLinear;
  linear.scaling = Scaling::kNone;
  linear.loss = settings.loss.value_or(SvmLoss::kSquaredHinge);
  // The penalty stands for a prior on each weight, so its share of the mean loss falls as 1 / rows.
  const double fold_rows = 0.75 * folds.rows.size();
  const double growth = run.split.training.size() / fold_rows;
  std::vector<Settings> path;
  if (settings.regularization) {
    path.emplace_back(linear).regularization = *settings.regularization * growth;
  } else {
    const double unit = MeanSquaredLength(*run.examples.sparse, folds.rows) / fold_rows;
    for (const double factor : {300.0, 100.0, 30.0, 10.0, 3.0, 1.0, 0.3, 0.1, 0.03})
      path.emplace_back(linear).regularization = unit * factor;
  }
  RB_ASSIGN_OR_RETURN(const SparseProblem problem, SparseProblem::Of(run, folds.rows, settings));
  const Design* const designs[] = {problem.x.get()};
  absl::StatusOr<Trial> trial = TunePath(run, folds, designs, path, problem.signs);
  if (trial.ok()) {
    std::optional<double>& chosen = trial->settings.regularization;
    chosen = settings.regularization.value_or(std::clamp(*chosen / growth, 1e-12, 1e12));
  }
  return trial;
}

absl::StatusOr<Fitted> FitSparseRanker(const TrainingRun& run, const Settings& settings) {
  const auto report = [&](double done) { run.Report("fitting", kTuningEnds, kFittingEnds, done); };
  report(0);
  const RowSet& rows = run.split.training;
  RB_ASSIGN_OR_RETURN(SparseProblem problem, SparseProblem::Of(run, rows, settings));
  const std::vector<double> weights = WeightsOfRows(run.examples, rows.rows);
  RB_ASSIGN_OR_RETURN(
      const WeightFit fit,
      FitWeights(settings, {*problem.x, rows.positive_count, weights, problem.signs}, {},
                 Effort::kFull, report, run.work));
  return Fitted{{.ranker = KernelRanker{.coefficients = {fit.weights.begin(), fit.weights.end()}},
                 .sparse_columns = std::move(problem.columns)},
                settings,
                fit.iterations,
                fit.converged,
                fit.objective};
}

}  // namespace rankbound
