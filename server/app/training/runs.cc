#include "server/app/training/runs.h"

#include <utility>

#include <optional>
#include <string>
#include <string_view>
#include "absl/status/status.h"
#include "core/base/status.h"
#include "server/app/model/model_description.h"
#include "server/app/model/repeated_looks.h"
#include "server/app/training/run_worker.h"
#include "server/app/training/training_job.h"
#include "server/report/notices.h"
#include "server/report/run_report.h"

namespace rankbound::server {
namespace {

void AddRepeatedLooks(v1::Run& run, const Backend& backend) {
  const std::optional<std::string> warning =
      RepeatedLooksWarning(backend.resources, run.certificate());
  if (!warning) return;
  // An earlier release stored it with the run.
  const std::string_view start = std::string_view(*warning).substr(0, 20);
  if (!run.warnings().empty() && run.warnings().rbegin()->starts_with(start))
    run.mutable_warnings()->RemoveLast();
  run.add_warnings(*warning);
  DetailWarnings(run);
}

// The words are written as a run is sent, so that a stored one follows this release's wording.
absl::StatusOr<v1::Run> WithWords(absl::StatusOr<v1::Run> run, const Backend& backend) {
  if (!run.ok()) return run;
  AddRepeatedLooks(*run, backend);
  run->set_summary(SummaryOf(*run));
  *run->mutable_view() = ViewOf(*run);
  if (!run->report() || run->state() != v1::RUN_STATE_SUCCEEDED) return run;
  v1::GetModelRequest request;
  request.set_name(run->model());
  request.set_report(true);
  absl::StatusOr<v1::Model> model = DescribeModel(request, backend);
  if (!absl::IsNotFound(model.status())) RB_RETURN_IF_ERROR(model.status());
  // Another model may have taken the name.
  if (model.ok() && model->run() == run->name())
    run->set_report_html(std::move(*model->mutable_report_html()));
  return run;
}

}  // namespace

Runs::Runs(const Backend& backend)
    : backend_(backend),
      runs_(backend.resources, "runs"),
      worker_(std::make_unique<RunWorker>(backend)) {}
Runs::~Runs() = default;

void Runs::Recover() { worker_->Recover(); }

absl::StatusOr<v1::Run> Runs::Create(const v1::CreateRunRequest& request) {
  RB_RETURN_IF_ERROR(CheckRequestId(request.request_id()));
  RB_ASSIGN_OR_RETURN(auto earlier, runs_.FindByRequestId(request.request_id()));
  if (!earlier.has_value()) {
    RB_ASSIGN_OR_RETURN(const v1::Run run, QueuedRun(request, FreshId(), backend_));
    const absl::Status status = worker_->Start(request, run);
    if (status.ok()) return WithWords(run, backend_);
    if (!absl::IsAlreadyExists(status)) return status;
    RB_ASSIGN_OR_RETURN(earlier, runs_.FindByRequestId(request.request_id()));
    if (!earlier.has_value()) return status;
  }
  return WithWords(worker_->AsItStands(*earlier), backend_);
}

absl::StatusOr<v1::Run> Runs::Find(const std::string& name_or_id) {
  RB_ASSIGN_OR_RETURN(v1::Run run, runs_.Get(name_or_id));
  return worker_->AsItStands(std::move(run));
}

absl::StatusOr<v1::Run> Runs::Get(const v1::GetRunRequest& request) {
  return WithWords(Find(request.name()), backend_);
}

absl::StatusOr<v1::ListRunsResponse> Runs::List(const v1::ListRunsRequest& request, Work& work) {
  v1::ListRunsResponse response;
  RB_ASSIGN_OR_RETURN(
      *response.mutable_next_page_token(),
      runs_.List(request.page_size(), request.page_token(), work, *response.mutable_runs()));
  for (v1::Run& run : *response.mutable_runs()) {
    if (!run.done()) run = worker_->AsItStands(run).value_or(run);
    run.clear_report_html();
    AddRepeatedLooks(run, backend_);
    run.set_summary(SummaryOf(run));
    *run.mutable_view() = BriefViewOf(run);
    if (!run.certificate().has_holdout_rows()) continue;
    run.mutable_certificate()->mutable_holdout_rows()->clear_lines();
  }
  return response;
}

absl::StatusOr<v1::Run> Runs::Cancel(const v1::CancelRunRequest& request) {
  RB_ASSIGN_OR_RETURN(const v1::Run run, runs_.Get(request.name()));
  RB_RETURN_IF_ERROR(worker_->Cancel(run));
  return WithWords(Find(run.name()), backend_);
}

absl::Status Runs::Delete(const v1::DeleteRunRequest& request) {
  RB_ASSIGN_OR_RETURN(const std::string name, runs_.Name(request.name()));
  const auto run = Find(name);
  if (!absl::IsDataLoss(run.status())) RB_RETURN_IF_ERROR(run.status());
  if (run.ok() && !run->done()) {
    return Error(absl::StatusCode::kFailedPrecondition, "{} has not ended; cancel it first", name);
  }
  RB_RETURN_IF_ERROR(runs_.Delete(name));
  worker_->Forget(name);
  return absl::OkStatus();
}

}  // namespace rankbound::server
