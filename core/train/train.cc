#include "core/train/train.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/certify/certificate.h"
#include "core/train/all_rows_learner.h"
#include "core/train/blas_threads.h"
#include "core/train/boost_learner.h"
#include "core/train/calibrate.h"
#include "core/train/contest.h"
#include "core/train/sparse_design.h"
#include "core/train/sparse_learner.h"
#include "core/train/value_tables.h"

namespace rankbound {
namespace {

// With tuning off, the folds serve only to calibrate.
absl::StatusOr<Folds> FoldsFor(const TrainingRun& run, const Settings& settings) {
  Folds folds = settings.is_tuned() ? MakeFolds(run) : MakeFolds(run, 1000);
  RB_RETURN_IF_ERROR(FitTablesOfFolds(run, folds));
  return folds;
}

absl::Status FitSparse(const TrainingRun& run, const Settings& settings, Trained& trained) {
  run.Report("tuning", 0, kTuningEnds, 0);
  RB_ASSIGN_OR_RETURN(const Folds folds, FoldsFor(run, settings));
  RB_ASSIGN_OR_RETURN(const Trial trial, TuneSparse(run, folds, settings));
  if (settings.is_tuned()) trained.trials = {{trial.settings, trial.score}};
  RB_ASSIGN_OR_RETURN(trained.fitted, FitSparseRanker(run, trial.settings));
  RB_ASSIGN_OR_RETURN(trained.calibration, Calibrate(run, trained.fitted.model, folds, trial));
  return absl::OkStatus();
}

absl::Status FitCandidate(const TrainingRun& run, const Candidates& candidates, size_t index,
                          const Settings& settings, Trained& trained) {
  const std::vector<KernelSpace>& spaces = candidates.spaces;
  // The training bounds hold for every ranker of a space, so only the space counts as a choice.
  trained.plan.choices = std::max<size_t>(1, spaces.size());
  RB_ASSIGN_OR_RETURN(trained.fitted, index < spaces.size()
                                          ? FitKernelRanker(run, spaces[index], settings)
                                          : FitTreeRanker(run, candidates.tree_features, settings));
  return CheckModel(trained.fitted.model);
}

absl::Status FitTuned(const TrainingRun& run, const Settings& settings, Trained& trained) {
  RB_ASSIGN_OR_RETURN(const Candidates candidates, Candidates::Of(run, settings));
  RB_ASSIGN_OR_RETURN(const Folds folds, FoldsFor(run, settings));
  RB_ASSIGN_OR_RETURN(const ContestResult result, HoldContest(run, folds, candidates));
  for (const auto& [index, trial] : result.trials)
    trained.trials.push_back({trial.settings, trial.score});
  const Trial& chosen = result.trials.at(result.winner);
  RB_RETURN_IF_ERROR(FitCandidate(run, candidates, result.winner, chosen.settings, trained));
  RB_ASSIGN_OR_RETURN(trained.calibration, Calibrate(run, trained.fitted.model, folds, chosen));
  return absl::OkStatus();
}

absl::Status FitAsGiven(const TrainingRun& run, const Settings& settings, Trained& trained) {
  RB_ASSIGN_OR_RETURN(const Candidates only, Candidates::Of(run, settings));
  Trial trial{only.spaces.empty() ? only.boosted[0]
                                  : RegularizationPath(only.spaces[0].settings)[0]};
  RB_RETURN_IF_ERROR(FitCandidate(run, only, 0, trial.settings, trained));
  run.Report("calibrating", kFittingEnds, kFittingEnds, 0);
  RB_ASSIGN_OR_RETURN(const Folds folds, FoldsFor(run, settings));
  if (FoldsResembleTheFit(run, folds)) {
    const TrainProgress no_progress;
    const TrainingRun quiet{run.examples, run.split,  run.seed, no_progress,
                            run.work,     run.tables, run.times};
    RB_ASSIGN_OR_RETURN(ContestResult result, HoldContest(quiet, folds, only));
    trial = std::move(result.trials[0]);
  }
  RB_ASSIGN_OR_RETURN(trained.calibration, Calibrate(run, trained.fitted.model, folds, trial));
  return absl::OkStatus();
}

absl::Status FitByBound(const TrainingRun& run, const Settings& settings, Trained& trained) {
  RB_ASSIGN_OR_RETURN(const Delta delta, Delta::FromConfidence(trained.plan.confidence));
  RB_ASSIGN_OR_RETURN(AllRowsFit fit, FitOnAllRows(run, settings, delta));
  trained.fitted = std::move(fit.fitted);
  trained.plan.choices = fit.choices;
  if (fit.choices > 1) trained.trials = std::move(fit.trials);
  RB_RETURN_IF_ERROR(CheckModel(trained.fitted.model));
  RB_ASSIGN_OR_RETURN(trained.calibration, Calibrate(run, trained.fitted.model, {}, {}));
  return absl::OkStatus();
}

absl::Status FitAndDescribe(TrainingRun run, const Settings& settings, Trained& trained) {
  const BlasOnOneThread blas;
  // A hold-out file mostly comes after a table that is in order of time. Its own dates would tell,
  // but nothing about the model may come from it.
  const std::vector<double> sorted_times = trained.plan.basis == Basis::kHoldoutFile
                                               ? TimesOfSortedRows(run.examples)
                                               : std::vector<double>();
  run.times = run.examples.times.empty() ? sorted_times : run.examples.times;
  std::vector<Feature> tables;
  if (trained.plan.holds_rows_out() && !run.examples.sparse) {
    RB_ASSIGN_OR_RETURN(tables, FitValueTables(run, settings));
  }
  run.tables = tables;
  trained.training_rows = run.split.training.size();
  trained.training_positives = run.split.training.positive_count;
  const auto fit = run.examples.sparse              ? FitSparse
                   : !trained.plan.holds_rows_out() ? FitByBound
                   : settings.is_tuned()            ? FitTuned
                                                    : FitAsGiven;
  RB_RETURN_IF_ERROR(fit(run, settings, trained));
  for (Feature& feature : trained.fitted.model.features) feature.unseen_values = nullptr;
  RB_RETURN_IF_ERROR(CheckModel(trained.fitted.model));
  RB_ASSIGN_OR_RETURN(trained.importances, ImportancesOf(trained.fitted.model, run.examples,
                                                         run.split.training, run.work));
  return absl::OkStatus();
}

absl::Status CheckMonotoneColumns(const Examples& examples, const Settings& settings) {
  absl::flat_hash_set<std::string_view> seen;
  for (const MonotoneColumn& wanted : settings.monotone) {
    const std::string& name = wanted.name;
    if (!seen.insert(name).second)
      return InvalidArgument("`monotone` names the column {} twice", Quoted(name));
    const auto column = std::find_if(examples.columns.begin(), examples.columns.end(),
                                     [&](const Column& each) { return each.name == name; });
    if (examples.sparse ? !NumberOfColumn(name) : column == examples.columns.end()) {
      return InvalidArgument("`monotone` names {}, which is not among the feature columns",
                             Quoted(name));
    }
    if (!examples.sparse && column->type == ColumnType::kText) {
      return InvalidArgument(
          "`monotone` names {}, which holds categories; they have no order, so code them as "
          "numbers",
          Quoted(name));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Trained> Train(const Examples& examples, const Settings& settings,
                              const CertificatePlan& plan, const TrainProgress& progress,
                              Work& work) {
  RB_ASSIGN_OR_RETURN(const Settings checked, CheckedSettings(settings, plan.holds_rows_out()));
  Trained trained{.plan = plan};
  trained.plan.phi = checked.phi;
  RB_RETURN_IF_ERROR(CheckPlan(trained.plan));
  RB_RETURN_IF_ERROR(CheckCertifiable(examples, trained.plan));
  RB_RETURN_IF_ERROR(CheckMonotoneColumns(examples, checked));
  if (examples.sparse && !AllowsSparseRows(checked, plan)) {
    return InvalidArgument(
        "sparse rows take only the linear SVM, with held-out rows and no `scaling`");
  }
  RB_ASSIGN_OR_RETURN(const Split split, SplitRows(examples, plan.split_options(), work));
  const TrainingRun run{examples, split, plan.seed, progress, work};
  RB_RETURN_IF_ERROR(FitAndDescribe(run, checked, trained));
  // Tuning may stop rank-ascent early on purpose.
  const bool stopped_by_tuning = checked.learner == Learner::kRankAscent && checked.is_tuned();
  if (!trained.fitted.converged && !stopped_by_tuning) {
    trained.warnings.push_back(fmt::format(
        "The solver did not converge in {} iterations. The certificate still holds for the model "
        "as it is; more {} may give a better one.",
        WithCommas(trained.fitted.iterations),
        checked.learner == Learner::kRankAscent ? "`steps`"
                                                : "`max_iterations` or `regularization`"));
  }
  return trained;
}

absl::StatusOr<Trained> Refit(const Examples& examples, const Settings& chosen, uint64_t seed,
                              Work& work) {
  const RowSet all = RowsWhere(examples.is_positive, [](uint32_t) { return true; });
  const Split split{.training = all, .pilot = all};
  const TrainProgress no_progress;
  Trained trained;
  RB_RETURN_IF_ERROR(FitAndDescribe({examples, split, seed, no_progress, work}, chosen, trained));
  return trained;
}

bool AllowsSparseRows(const Settings& settings, const CertificatePlan& plan) {
  return plan.holds_rows_out() &&
         (settings.learner == Learner::kAuto || settings.learner == Learner::kSvm) &&
         settings.kernel.value_or(KernelKind::kLinear) == KernelKind::kLinear &&
         settings.scaling.value_or(Scaling::kNone) == Scaling::kNone;
}

absl::StatusOr<bool> AreBestKeptSparse(const Examples& examples, const CertificatePlan& plan,
                                       Work& work) {
  constexpr size_t kMostDenseColumns = 2000;
  constexpr size_t kMostDenseCells = 100'000'000;
  RB_RETURN_IF_ERROR(CheckPlan(plan));
  RB_ASSIGN_OR_RETURN(const Split split, SplitRows(examples, plan.split_options(), work));
  RB_ASSIGN_OR_RETURN(const std::vector<uint32_t> columns,
                      ColumnsIn(*examples.sparse, split.training.rows, work));
  size_t entries = 0;
  for (const uint32_t row : split.training.rows) entries += examples.sparse->row(row).size();
  const size_t cells = columns.size() * split.training.size();
  return (columns.size() > kMostDenseColumns || cells > kMostDenseCells) && entries <= cells / 5;
}

}  // namespace rankbound
