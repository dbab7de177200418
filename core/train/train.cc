#include "core/train/train.h"

#include <algorithm>

#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/train/all_rows_learner.h"
#include "core/train/boost_learner.h"
#include "core/train/column_warnings.h"
#include "core/train/tuning.h"

namespace rankbound {
namespace {

// Spaces come before trees, and the first of equals wins: the kernel bounds apply to them.
absl::StatusOr<size_t> TuneCandidates(const TrainingRun& run, std::span<const KernelSpace> spaces,
                                      std::span<const Settings> boosted,
                                      std::span<const Feature> tree_features,
                                      std::vector<Trial>& trials) {
  const Folds folds = MakeFolds(run);
  const size_t count = spaces.size() + boosted.size();
  size_t best = 0;
  for (size_t index = 0; index < count; ++index) {
    run.Report("tuning", 0, kTuningEnds, static_cast<double>(index) / count);
    RB_ASSIGN_OR_RETURN(
        Trial trial, index < spaces.size()
                         ? TuneInSpace(run, folds, spaces[index])
                         : TuneRounds(run, folds, tree_features, boosted[index - spaces.size()]));
    trials.push_back(std::move(trial));
    if (trials[index].score > trials[best].score) best = index;
  }
  return best;
}

absl::Status FitWithHoldout(const TrainingRun& run, const Settings& settings, Trained& trained) {
  std::vector<KernelSpace> spaces;
  std::vector<Settings> boosted;
  std::vector<Feature> tree_features;
  if (settings.learner != Learner::kRankBoost) {
    RB_ASSIGN_OR_RETURN(spaces, CandidateSpaces(run, settings));
  }
  if (settings.learner == Learner::kRankBoost || settings.learner == Learner::kAuto) {
    boosted = BoostCandidates(settings);
    RB_ASSIGN_OR_RETURN(tree_features, TreeFeatures(run));
  }
  size_t best = 0;
  Settings chosen = spaces.empty() ? boosted[0] : RegularizationPath(spaces[0].settings)[0];
  if (settings.is_tuned()) {
    RB_ASSIGN_OR_RETURN(best, TuneCandidates(run, spaces, boosted, tree_features, trained.trials));
    chosen = trained.trials[best].settings;
  }
  // The training bounds hold for every ranker of a space, so only the space counts as a choice.
  trained.plan.choices = std::max<size_t>(1, spaces.size());
  RB_ASSIGN_OR_RETURN(trained.fitted, best < spaces.size()
                                          ? FitKernelRanker(run, spaces[best], chosen)
                                          : FitTreeRanker(run, std::move(tree_features), chosen));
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
  RB_ASSIGN_OR_RETURN(const Split split, SplitRows(examples, plan.split_options(), work));
  trained.training_rows = split.training.size();
  const TrainingRun run{examples, split, plan.seed, progress, work};
  RB_ASSIGN_OR_RETURN(trained.warnings, ColumnWarnings(run));

  if (plan.holds_rows_out()) {
    RB_RETURN_IF_ERROR(FitWithHoldout(run, checked, trained));
  } else {
    RB_ASSIGN_OR_RETURN(const Delta delta, Delta::FromConfidence(plan.confidence));
    RB_ASSIGN_OR_RETURN(AllRowsFit fit, FitOnAllRows(run, checked, delta));
    trained.fitted = std::move(fit.fitted);
    trained.plan.choices = fit.choices;
    if (fit.choices > 1) trained.trials = std::move(fit.trials);
  }
  RB_RETURN_IF_ERROR(CheckModel(trained.fitted.model));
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

}  // namespace rankbound
