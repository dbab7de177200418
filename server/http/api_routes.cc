#include "server/app/dataset/datasets.h"
#include "server/app/evaluation/evaluator.h"
#include "server/app/model/inspected_data.h"
#include "server/app/model/models.h"
#include "server/app/table/list_columns.h"
#include "server/app/training/runs.h"
#include "server/app/validation/validator.h"
#include "server/http/router.h"

namespace rankbound::server {
namespace {

void AddEvaluationRoutes(Router& router, Evaluator& evaluator) {
  router.AddStream("POST /v1/evaluate", "Evaluate", evaluator, &Evaluator::Evaluate);
  router.AddStream("POST /v1/compare", "Compare", evaluator, &Evaluator::Compare);
  router.AddUnary("POST /v1/plan", "PlanSampleSize", evaluator, &Evaluator::PlanSampleSize);
  router.AddStream<v1::ListColumnsRequest>(
      "POST /v1/columns", "ListColumns",
      [&backend = router.application().backend()](auto& requests, Work& work) {
        return ListColumns(requests, backend, work);
      });
  router.AddStream<v1::InspectFeaturesRequest>(
      "POST /v1/inspect", "InspectFeatures",
      [&backend = router.application().backend()](auto& requests, Work& work) {
        return InspectFeatures(requests, backend, work);
      });
  router.AddStream<v1::ValidateRequest>(
      "POST /v1/validate", "Validate",
      [&backend = router.application().backend()](auto& requests, Work& work) {
        return Validator(backend).Validate(requests, work);
      });
  router.AddStream<v1::ReadPlanRequest>(
      "POST /v1/validate:readPlan", "ReadPlan",
      [&backend = router.application().backend()](auto& requests, Work& work) {
        return Validator(backend).ReadPlan(requests.first(), work);
      });
}

void AddDatasetRoutes(Router& router, Datasets& datasets) {
  router.AddStream("POST /v1/datasets", "UploadDataset", datasets, &Datasets::Upload);
  router.AddUnary("GET /v1/datasets", "ListDatasets", datasets, &Datasets::List);
  router.AddUnary("GET /v1/datasets/*", "GetDataset", datasets, &Datasets::Get);
  router.AddUnary("DELETE /v1/datasets/*", "DeleteDataset", datasets, &Datasets::Delete);
}

void AddTrainingRoutes(Router& router, Runs& runs) {
  router.AddUnary("POST /v1/runs", "CreateRun", runs, &Runs::Create);
  router.AddUnary("GET /v1/runs", "ListRuns", runs, &Runs::List);
  router.AddUnary("GET /v1/runs/*", "GetRun", runs, &Runs::Get);
  router.AddUnary("POST /v1/runs/*:cancel", "CancelRun", runs, &Runs::Cancel);
  router.AddUnary("DELETE /v1/runs/*", "DeleteRun", runs, &Runs::Delete);
}

void AddModelRoutes(Router& router, Models& models) {
  router.AddUnary("GET /v1/models", "ListModels", models, &Models::List);
  router.AddUnary("GET /v1/models/*", "GetModel", models, &Models::Get);
  router.AddUnary("DELETE /v1/models/*", "DeleteModel", models, &Models::Delete);
  router.AddStream("POST /v1/models:import", "ImportModel", models, &Models::Import);
  router.AddUnary("POST /v1/models/*:certify", "Certify", models, &Models::Certify);
  router.AddUnary("POST /v1/models/*:verify", "VerifyCertificate", models,
                  &Models::VerifyCertificate);
  router.AddStream<v1::ExportModelRequest>(
      "GET /v1/models/*:export", "ExportModel",
      [&](auto& requests, Work& work) -> absl::StatusOr<HttpResponse> {
        HttpResponse file = {.content_type = "application/octet-stream"};
        RB_RETURN_IF_ERROR(models.Export(requests.first(), [&](const auto& piece) {
          RB_RETURN_IF_ERROR(work.Reserve(2 * std::ssize(piece.data()), "the model file"));
          file.body += piece.data();
          return absl::OkStatus();
        }));
        return file;
      });
  router.AddStream<v1::PredictRequest>(
      "POST /v1/models/*:predict", "Predict",
      [&](auto& requests, Work& work) -> absl::StatusOr<v1::PredictResponse> {
        v1::PredictResponse response;
        RB_RETURN_IF_ERROR(models.Predict(requests, MergeInto(response, work), work));
        return response;
      });
}

}  // namespace

void AddApiRoutes(Router& router) {
  Application& application = router.application();
  AddEvaluationRoutes(router, application.evaluator());
  AddDatasetRoutes(router, application.datasets());
  AddTrainingRoutes(router, application.runs());
  AddModelRoutes(router, application.models());
  AddMonitorRoutes(router, application.monitors());
}

}  // namespace rankbound::server
