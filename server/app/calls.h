#ifndef RANKBOUND_SERVER_APP_CALLS_H_
#define RANKBOUND_SERVER_APP_CALLS_H_

#include "server/app/application.h"
#include "server/app/dataset/datasets.h"
#include "server/app/drift/drift.h"
#include "server/app/evaluation/evaluator.h"
#include "server/app/model/inspected_data.h"
#include "server/app/model/models.h"
#include "server/app/monitor/serving/monitors.h"
#include "server/app/table/list_columns.h"
#include "server/app/training/runs.h"
#include "server/app/validation/validator.h"

namespace rankbound::server {

// Every call that has one answer, for gRPC and HTTP alike. An entry has the RPC's name, its request
// and its response, its route if it has one, and what it does. A UNARY call takes one message over
// gRPC, and a STREAM call several. The few calls that stream their answer are in each transport.

#define RANKBOUND_EVALUATION_CALLS(UNARY, STREAM)                                               \
  UNARY(Evaluate, v1::EvaluateRequest, v1::EvaluateResponse, "POST /v1/evaluate",               \
        app.evaluator().Evaluate(requests, work))                                               \
  STREAM(EvaluateStream, v1::EvaluateRequest, v1::EvaluateResponse, "",                         \
         app.evaluator().Evaluate(requests, work))                                              \
  UNARY(Compare, v1::CompareRequest, v1::CompareResponse, "POST /v1/compare",                   \
        app.evaluator().Compare(requests, work))                                                \
  STREAM(CompareStream, v1::CompareRequest, v1::CompareResponse, "",                            \
         app.evaluator().Compare(requests, work))                                               \
  UNARY(PlanSampleSize, v1::PlanSampleSizeRequest, v1::PlanSampleSizeResponse, "POST /v1/plan", \
        app.evaluator().PlanSampleSize(request, work))                                          \
  STREAM(ListColumns, v1::ListColumnsRequest, v1::ListColumnsResponse, "POST /v1/columns",      \
         server::ListColumns(requests, app.backend(), work))                                    \
  STREAM(InspectFeatures, v1::InspectFeaturesRequest, v1::InspectFeaturesResponse,              \
         "POST /v1/inspect", server::InspectFeatures(requests, app.backend(), work))

#define RANKBOUND_DRIFT_CALLS(UNARY, STREAM)                          \
  UNARY(Drift, v1::DriftRequest, v1::DriftResponse, "POST /v1/drift", \
        server::Drift(requests, app.backend(), work))                 \
  STREAM(DriftStream, v1::DriftRequest, v1::DriftResponse, "",        \
         server::Drift(requests, app.backend(), work))

#define RANKBOUND_VALIDATION_CALLS(UNARY, STREAM)                                          \
  UNARY(Validate, v1::ValidateRequest, v1::ValidateResponse, "POST /v1/validate",          \
        Validator(app.backend()).Validate(requests, work))                                 \
  STREAM(ValidateStream, v1::ValidateRequest, v1::ValidateResponse, "",                    \
         Validator(app.backend()).Validate(requests, work))                                \
  UNARY(ReadPlan, v1::ReadPlanRequest, v1::ReadPlanResponse, "POST /v1/validate:readPlan", \
        Validator(app.backend()).ReadPlan(request, work))

#define RANKBOUND_DATASET_CALLS(UNARY, STREAM)                                                     \
  STREAM(UploadDataset, v1::UploadDatasetRequest, v1::Dataset, "POST /v1/datasets",                \
         app.datasets().Upload(requests, work))                                                    \
  UNARY(ListDatasets, v1::ListDatasetsRequest, v1::ListDatasetsResponse, "GET /v1/datasets",       \
        app.datasets().List(request, work))                                                        \
  UNARY(GetDataset, v1::GetDatasetRequest, v1::Dataset, "GET /v1/datasets/*",                      \
        app.datasets().Get(request))                                                               \
  UNARY(DeleteDataset, v1::DeleteDatasetRequest, google::protobuf::Empty, "DELETE /v1/datasets/*", \
        app.datasets().Delete(request))

#define RANKBOUND_TRAINING_CALLS(UNARY, STREAM)                                                \
  UNARY(CreateRun, v1::CreateRunRequest, v1::Run, "POST /v1/runs", app.runs().Create(request)) \
  UNARY(ListRuns, v1::ListRunsRequest, v1::ListRunsResponse, "GET /v1/runs",                   \
        app.runs().List(request, work))                                                        \
  UNARY(GetRun, v1::GetRunRequest, v1::Run, "GET /v1/runs/*", app.runs().Get(request))         \
  UNARY(DeleteRun, v1::DeleteRunRequest, google::protobuf::Empty, "DELETE /v1/runs/*",         \
        app.runs().Delete(request))                                                            \
  UNARY(CancelRun, v1::CancelRunRequest, v1::Run, "POST /v1/runs/*:cancel",                    \
        app.runs().Cancel(request))

#define RANKBOUND_MODEL_CALLS(UNARY, STREAM)                                                     \
  UNARY(ListModels, v1::ListModelsRequest, v1::ListModelsResponse, "GET /v1/models",             \
        app.models().List(request, work))                                                        \
  UNARY(GetModel, v1::GetModelRequest, v1::Model, "GET /v1/models/*", app.models().Get(request)) \
  UNARY(DeleteModel, v1::DeleteModelRequest, google::protobuf::Empty, "DELETE /v1/models/*",     \
        app.models().Delete(request))                                                            \
  STREAM(ImportModel, v1::ImportModelRequest, v1::Model, "POST /v1/models:import",               \
         app.models().Import(requests, work))                                                    \
  UNARY(Certify, v1::CertifyRequest, v1::CertifyResponse, "POST /v1/models/*:certify",           \
        app.models().Certify(request, work))                                                     \
  UNARY(VerifyCertificate, v1::VerifyCertificateRequest, v1::VerifyCertificateResponse,          \
        "POST /v1/models/*:verify", app.models().VerifyCertificate(request, work))               \
  UNARY(Predict, v1::PredictRequest, v1::PredictResponse, "POST /v1/models/*:predict",           \
        PredictInOnePiece(app.models(), requests, work))

#define RANKBOUND_MONITOR_CALLS(UNARY, STREAM)                                                     \
  UNARY(CreateMonitor, v1::CreateMonitorRequest, v1::Monitor, "POST /v1/monitors",                 \
        app.monitors().Create(request, work))                                                      \
  UNARY(ListMonitors, v1::ListMonitorsRequest, v1::ListMonitorsResponse, "GET /v1/monitors",       \
        app.monitors().List(request, work))                                                        \
  UNARY(GetMonitor, v1::GetMonitorRequest, v1::Monitor, "GET /v1/monitors/*",                      \
        app.monitors().Get(request))                                                               \
  UNARY(DeleteMonitor, v1::DeleteMonitorRequest, google::protobuf::Empty, "DELETE /v1/monitors/*", \
        app.monitors().Delete(request))                                                            \
  UNARY(UpdateMonitor, v1::UpdateMonitorRequest, v1::UpdateMonitorResponse,                        \
        "POST /v1/monitors/*:update", app.monitors().Update(request))                              \
  UNARY(Append, v1::AppendRequest, v1::AppendResponse, "POST /v1/monitors/*:append",               \
        app.monitors().Append(requests, work))                                                     \
  STREAM(AppendStream, v1::AppendRequest, v1::AppendResponse, "",                                  \
         app.monitors().Append(requests, work))                                                    \
  UNARY(AcknowledgeAlarm, v1::AcknowledgeAlarmRequest, v1::Monitor,                                \
        "POST /v1/monitors/*:acknowledge", app.monitors().AcknowledgeAlarm(request))               \
  UNARY(ListReadings, v1::ListReadingsRequest, v1::ListReadingsResponse,                           \
        "GET /v1/monitors/*/readings", app.monitors().ListReadings(request, work))

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a call.
// What an entry does, as a function of its requests and a Work. `app` must be in scope.
#define RANKBOUND_USE_CASE(Request, action)                               \
  [&app](RequestStream<Request>& requests, [[maybe_unused]] Work& work) { \
    [[maybe_unused]] const Request& request = requests.first();           \
    return action;                                                        \
  }
// NOLINTEND(bugprone-macro-parentheses)

inline absl::StatusOr<v1::PredictResponse> PredictInOnePiece(
    Models& models, RequestStream<v1::PredictRequest>& requests, Work& work) {
  v1::PredictResponse response;
  RB_RETURN_IF_ERROR(models.Predict(requests, MergeInto(response, work), work));
  return response;
}

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_CALLS_H_
