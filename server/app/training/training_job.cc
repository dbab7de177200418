#include "server/app/training/training_job.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <utility>

#include "core/base/status.h"
#include "core/table/header.h"
#include "core/train/train.h"
#include "rankbound/v1/dataset.pb.h"
#include "server/app/common/conversions.h"
#include "server/app/model/certificate_gates.h"
#include "server/app/model/certificate_message.h"
#include "server/app/model/explanation_message.h"
#include "server/app/model/model_store.h"
#include "server/app/model/prediction_guard.h"
#include "server/app/model/repeated_looks.h"
#include "server/app/training/settings_message.h"
#include "server/app/training/trained_model.h"
#include "server/app/training/training_data.h"
#include "server/report/bound_details.h"

namespace rankbound::server {
namespace {

void DescribeFit(const Trained& trained, double seconds, v1::Run& run) {
  const Fitted& fitted = trained.fitted;
  v1::Fit& fit = *run.mutable_fit();
  *fit.mutable_settings() = SettingsMessage(fitted.settings);
  fit.set_training_rows(trained.training_rows);
  fit.set_feature_count(fitted.model.feature_count());
  fit.set_iterations(fitted.iterations);
  fit.set_converged(fitted.converged);
  fit.set_objective(fitted.objective);
  fit.set_seconds(seconds);
  for (const auto& [name, rising] : fitted.settings.monotone)
    fit.add_monotone(name + (rising ? "=up" : "=down"));
  for (const Feature& feature : fitted.model.features) {
    if (feature.kind == FeatureKind::kCodeTable &&
        std::ranges::count(fit.code_columns(), feature.column) == 0)
      fit.add_code_columns(feature.column);
  }
  for (const Trial& trial : trained.trials) {
    v1::Trial& message = *run.add_trials();
    *message.mutable_settings() = SettingsMessage(trial.settings);
    message.set_score(trial.score);
  }
  run.mutable_warnings()->Add(trained.warnings.begin(), trained.warnings.end());
}

// Returns the data set's name. A misspelt column is refused now, not when the run's turn comes.
absl::StatusOr<std::string> CheckDatasets(const v1::CreateRunRequest& request,
                                          const Backend& backend) {
  if (request.dataset().empty()) {
    return InvalidArgument("a run needs a dataset; upload the table first, and name it here");
  }
  const Collection<v1::Dataset> datasets(backend.resources, "datasets");
  RB_ASSIGN_OR_RETURN(const v1::Dataset dataset, datasets.Get(request.dataset()));
  if (!request.holdout_dataset().empty()) {
    RB_RETURN_IF_ERROR(datasets.Get(request.holdout_dataset()).status());
  }
  const bool header_is_known = dataset.columns_size() == dataset.column_count() &&
                               request.table_options().ByteSizeLong() == 0;
  const Header header({dataset.columns().begin(), dataset.columns().end()});
  for (const std::string& name :
       {request.label(), request.subject(), request.weight(), request.holdout_by_time()}) {
    // Any number is a column of LIBSVM.
    if (header_is_known && !name.empty() && !NumberOfColumn(name))
      RB_RETURN_IF_ERROR(header.Find(name).status());
  }
  return dataset.name();
}

std::string RefitName(const v1::Run& run) { return run.model() + "-refit"; }

// They are part of the model, and so of the digest in its certificate.
void RecallMissingValues(const LabelledData& data, Model& model) {
  const auto& missing_values = data.description.options().missing_values();
  model.missing_values.assign(missing_values.begin(), missing_values.end());
}

absl::StatusOr<LoadedModel> RefittedModel(const LabelledData& data, const Settings& chosen,
                                          uint64_t seed, const v1::Run& run, Work& work) {
  RB_ASSIGN_OR_RETURN(Trained trained, Refit(data.examples, chosen, seed, work));
  RecallMissingValues(data, trained.fitted.model);
  RB_ASSIGN_OR_RETURN(LoadedModel loaded,
                      TrainedModel(std::move(trained), data,
                                   FirstRows(data.examples.is_positive.size(), 0).rows, run, work));
  loaded.file.mutable_description()->append(", refitted to all rows and not certified");
  loaded.file.mutable_training()->set_refitted(true);
  return loaded;
}

// The run lists a few of the columns that the model's record has.
void ExplainRun(const LoadedModel& loaded, v1::Run& run) {
  constexpr int kMostListed = 20;
  v1::Model record;
  Explain(loaded, record);
  run.mutable_importances()->Swap(record.mutable_importances());
  run.mutable_coefficients()->Swap(record.mutable_coefficients());
  while (run.importances_size() > kMostListed) run.mutable_importances()->RemoveLast();
  while (run.coefficients_size() > kMostListed) run.mutable_coefficients()->RemoveLast();
  if (run.has_certificate())
    run.set_bound_details(BoundDetailsOf(run.certificate(), run.training_bounds()));
}

// Those that a later certificate makes void.
std::vector<std::string> WarningsOfCertificate(const TrainingData& data) {
  std::vector<std::string> warnings;
  if (data.holdout) warnings = data.holdout->warnings;
  if (const std::string& dates = data.table.description.date_column(); !dates.empty()) {
    warnings.push_back(fmt::format(
        "The column {} holds dates. A model often does worse on later rows than on rows from its "
        "own period. To test it on the latest rows, use {}.",
        Quoted(dates), OptionText("holdout_by_time", dates)));
  }
  return warnings;
}

// Gives the run its certificate, or else its caveat and a warning with the remedy.
absl::StatusOr<Certified> CertifyOrSayWhyNot(const Model& model, const TrainingData& data,
                                             const CertificatePlan& plan, Work& work, v1::Run& run,
                                             std::vector<std::string>& warnings) {
  std::optional<Obstacle> obstacle = data.obstacle;
  if (!obstacle) {
    absl::StatusOr<Certified> certified =
        CertifyOn(model, data.table, data.holdout ? &*data.holdout : nullptr, plan, work);
    if (certified.ok()) {
      *run.mutable_certificate() = certified->certificate;
      *run.mutable_training_bounds() = certified->training_bounds;
    }
    if (!absl::IsFailedPrecondition(certified.status())) return certified;
    obstacle =
        ObstacleBecause(std::string(certified.status().message()),
                        "keep one of each set of copies, or use `independent_rows=true` if equal "
                        "rows are separate observations");
    run.mutable_data()->mutable_findings()->RemoveLast();  // That the bound allows for copies.
  }
  run.set_caveat(obstacle->caveat);
  if (!obstacle->remedy.empty())
    warnings.push_back(fmt::format("For a certificate, {}.", obstacle->remedy));
  return Certified();
}

// The model and then, with `refit`, the refitted one.
absl::StatusOr<std::vector<LoadedModel>> RunTraining(const v1::CreateRunRequest& request,
                                                     const TrainProgress& progress,
                                                     const Backend& backend, Work& work,
                                                     v1::Run& run) {
  RB_RETURN_IF_ERROR(work.Check());
  RB_ASSIGN_OR_RETURN(TrainingOrder order, OrderOf(request));
  progress("reading", 0);
  RB_ASSIGN_OR_RETURN(TrainingData read, ReadTrainingData(request, order, backend, work));
  const LabelledData& data = read.table;
  run.set_seed(order.plan.seed);
  *run.mutable_data() = data.description;
  run.mutable_warnings()->Add(data.warnings.begin(), data.warnings.end());

  const auto start = std::chrono::steady_clock::now();
  RB_ASSIGN_OR_RETURN(Trained trained,
                      Train(data.examples, order.settings, order.plan, progress, work));
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  RecallMissingValues(data, trained.fitted.model);
  DescribeFit(trained, elapsed.count(), run);
  const CertificatePlan plan = trained.plan;
  Settings chosen = trained.fitted.settings;
  chosen.landmarks = order.settings.landmarks;

  progress("certifying", kFittingEnds);
  std::vector<std::string> warnings = WarningsOfCertificate(read);
  RB_ASSIGN_OR_RETURN(const Certified certified,
                      CertifyOrSayWhyNot(trained.fitted.model, read, plan, work, run, warnings));
  std::vector<LoadedModel> models(1);
  {
    RB_ASSIGN_OR_RETURN(const Split split, SplitRows(data.examples, plan.split_options(), work));
    RB_ASSIGN_OR_RETURN(models[0],
                        TrainedModel(std::move(trained), data, split.training.rows, run, work));
  }
  if (read.holdout) {
    if (auto empty = EmptyColumnsWarning(models[0].file, read.holdout->examples.columns))
      warnings.push_back(*std::move(empty));
  }
  if (run.has_certificate()) *models[0].file.mutable_certificate() = run.certificate();
  *models[0].file.mutable_training_bounds() = run.training_bounds();
  *models[0].file.mutable_certificate_notes() =
      NotesOf(certified, read.holdout ? run.holdout_file_name() : run.file_name(), warnings);
  run.mutable_fit()->set_description(models[0].file.description());
  if (request.refit()) {
    progress("refitting", kFittingEnds);
    RB_ASSIGN_OR_RETURN(models.emplace_back(), RefittedModel(data, chosen, plan.seed, run, work));
    run.set_refit_model(RefitName(run));
  }

  run.mutable_warnings()->Add(warnings.begin(), warnings.end());
  RB_ASSIGN_OR_RETURN(const CertificateGates gates, CertificateGates::Of(request));
  RB_RETURN_IF_ERROR(gates.Judge(run.has_certificate() ? &certified.source : nullptr,
                                 CalibrationOf(models[0].file), work, run));
  NoteMissedGates(run.figures(), *models[0].file.mutable_certificate_notes());
  if (run.has_certificate())
    RB_RETURN_IF_ERROR(CountLook(backend.resources, run.certificate(), run.name()));
  ExplainRun(models[0], run);
  return models;
}

absl::Status CheckNameIsFree(const ModelStore& models, const std::string& name) {
  RB_RETURN_IF_ERROR(models.Name(name).status());
  if (!models.Get(name).ok()) return absl::OkStatus();
  return Error(absl::StatusCode::kAlreadyExists,
               "{} exists; delete it, or choose another `model_id`", name);
}

}  // namespace

absl::StatusOr<v1::Run> QueuedRun(const v1::CreateRunRequest& request, const std::string& id,
                                  const Backend& backend) {
  RB_RETURN_IF_ERROR(OrderOf(request).status());
  RB_RETURN_IF_ERROR(CertificateGates::Of(request).status());
  if (request.has_threshold() && !(request.threshold() > 0 && request.threshold() < 1)) {
    return InvalidArgument("`threshold` is {}, but must be a probability between 0 and 1",
                           request.threshold());
  }
  const ModelStore models(backend);
  v1::Run run;
  RB_ASSIGN_OR_RETURN(*run.mutable_name(), Collection<v1::Run>(backend.resources, "runs").Name(id));
  RB_ASSIGN_OR_RETURN(*run.mutable_dataset(), CheckDatasets(request, backend));
  RB_ASSIGN_OR_RETURN(*run.mutable_model(),
                      models.Name(request.model_id().empty() ? id : request.model_id()));
  RB_RETURN_IF_ERROR(CheckNameIsFree(models, run.model()));
  if (request.refit()) RB_RETURN_IF_ERROR(CheckNameIsFree(models, RefitName(run)));
  RB_RETURN_IF_ERROR(CheckFileName(request.file_name()));
  RB_RETURN_IF_ERROR(CheckFileName(request.holdout_file_name()));
  run.set_report(request.report());
  run.set_file_name(request.file_name());
  run.set_holdout_file_name(request.holdout_file_name());
  run.set_state(v1::RUN_STATE_QUEUED);
  *run.mutable_create_time() = ToProto(backend.now());
  return run;
}

absl::Status TrainAndPublish(const v1::CreateRunRequest& request, const TrainProgress& progress,
                             const Backend& backend, Work& work, v1::Run& run,
                             absl::FunctionRef<absl::Status(std::vector<ResourceChange>)> commit) {
  RB_ASSIGN_OR_RETURN(std::vector<LoadedModel> models,
                      RunTraining(request, progress, backend, work, run));
  std::array<NewContent, 2> contents = {backend.resources.StartContent(),
                                        backend.resources.StartContent()};
  std::vector<ResourceChange> changes;
  for (LoadedModel& loaded : models) {
    const std::string& name = changes.empty() ? run.model() : run.refit_model();
    NewContent& content = contents[changes.size()];
    RB_ASSIGN_OR_RETURN(v1::Model model,
                        ModelStore(backend).Prepare(name, std::move(loaded), content));
    model.set_run(run.name());
    changes.push_back(ModelStore::Change(ResourceChange::Kind::kCreate, model, "", &content));
  }
  RB_RETURN_IF_ERROR(work.Check());
  return commit(std::move(changes));
}

}  // namespace rankbound::server
