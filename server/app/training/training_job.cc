#include "server/app/training/training_job.h"

#include <chrono>

#include "core/base/status.h"
#include "core/train/train.h"
#include "server/app/model/certificate_message.h"
#include "server/app/model/repeated_looks.h"
#include "server/app/model/training_rows.h"
#include "server/app/training/settings_message.h"
#include "server/app/training/training_report.h"

namespace rankbound::server {
namespace {

std::string DescriptionOf(const Fitted& fitted) {
  const Settings& settings = fitted.settings;
  const char* learner = settings.learner == Learner::kRankBoost    ? "RankBoost"
                        : settings.learner == Learner::kRankAscent ? "Rank-ascent"
                        : settings.minimize_bound == true
                            ? "AUC-SVM of the pilot rows, moved by the rest to minimise its bound"
                            : "AUC-SVM";
  return fmt::format("{} ({})", learner, ShapeOf(fitted.model));
}

void DescribeFit(const Trained& trained, double seconds, v1::Run& run) {
  const Fitted& fitted = trained.fitted;
  v1::Fit& fit = *run.mutable_fit();
  *fit.mutable_settings() = SettingsMessage(fitted.settings);
  fit.set_training_rows(trained.training_rows);
  fit.set_feature_count(fitted.model.features.size());
  fit.set_iterations(fitted.iterations);
  fit.set_converged(fitted.converged);
  fit.set_objective(fitted.objective);
  fit.set_seconds(seconds);
  for (const Trial& trial : trained.trials) {
    v1::Trial& message = *run.add_trials();
    *message.mutable_settings() = SettingsMessage(trial.settings);
    message.set_score(trial.score);
  }
  run.mutable_warnings()->Add(trained.warnings.begin(), trained.warnings.end());
}

}  // namespace

absl::StatusOr<LoadedModel> RunTraining(const v1::CreateRunRequest& request,
                                        const TrainProgress& progress, const Backend& backend,
                                        Work& work, v1::Run& run) {
  RB_RETURN_IF_ERROR(work.Check());
  RB_ASSIGN_OR_RETURN(const TrainingOrder order, OrderOf(request));
  progress("reading", 0);
  RB_ASSIGN_OR_RETURN(LabelledData data,
                      ReadLabelledData(request.dataset(), ReadingOf(request), {}, backend, work));
  RB_RETURN_IF_ERROR(OrderColumnsLikeAPilotRow(order.plan, data, work));
  run.mutable_warnings()->Add(data.warnings.begin(), data.warnings.end());
  std::optional<LabelledData> holdout;
  if (!request.holdout_dataset().empty()) {
    // Read before training, so that a fault in it is found at once.
    RB_ASSIGN_OR_RETURN(holdout, ReadHoldoutFile(request.holdout_dataset(), data, backend, work));
    RB_RETURN_IF_ERROR(CheckRowsAreFresh(data, *holdout, work));
    run.mutable_warnings()->Add(holdout->warnings.begin(), holdout->warnings.end());
  }

  const auto start = std::chrono::steady_clock::now();
  RB_ASSIGN_OR_RETURN(Trained trained,
                      Train(data.examples, order.settings, order.plan, progress, work));
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  DescribeFit(trained, elapsed.count(), run);
  const auto& missing_values = data.description.options().missing_values();
  trained.fitted.model.missing_values.assign(missing_values.begin(), missing_values.end());

  progress("certifying", kFittingEnds);
  RB_ASSIGN_OR_RETURN(
      const Certified certified,
      CertifyOn(trained.fitted.model, data, holdout ? &*holdout : nullptr, trained.plan, work));
  *run.mutable_certificate() = certified.certificate;
  *run.mutable_training_bounds() = certified.training_bounds;
  const std::string& certified_digest = (holdout ? *holdout : data).description.digest();
  RB_ASSIGN_OR_RETURN(const auto notice,
                      CountLook(backend.resources, certified_digest, run.name()));
  if (notice) run.add_warnings(*notice);

  v1::ModelFile file = FileOf(trained.fitted.model);
  file.set_description(DescriptionOf(trained.fitted));
  file.set_label(data.description.label());
  file.set_positive(data.description.positive());
  file.set_training_data_digest(data.description.digest());
  RB_RETURN_IF_ERROR(AddFingerprints(trained.fitted.model, data, trained.plan, file, work));
  *file.mutable_certificate() = certified.certificate;
  *file.mutable_training_bounds() = certified.training_bounds;
  run.mutable_fit()->set_description(file.description());
  if (request.report()) run.set_report_html(TrainingReport(run, certified));
  return LoadedModel{std::move(file), std::move(trained.fitted.model)};
}

}  // namespace rankbound::server
