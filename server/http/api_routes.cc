#include "server/app/calls.h"
#include "server/http/router.h"

namespace rankbound::server {

void AddApiRoutes(Router& router) {
  Application& app = router.application();
#define RANKBOUND_ROUTE(Name, Request, Response, route, action) \
  if constexpr (!std::string_view(route).empty())               \
    router.AddStream<Request>(route, #Name, RANKBOUND_USE_CASE(Request, action));
  RANKBOUND_EVALUATION_CALLS(RANKBOUND_ROUTE, RANKBOUND_ROUTE)
  RANKBOUND_DRIFT_CALLS(RANKBOUND_ROUTE, RANKBOUND_ROUTE)
  RANKBOUND_VALIDATION_CALLS(RANKBOUND_ROUTE, RANKBOUND_ROUTE)
  RANKBOUND_DATASET_CALLS(RANKBOUND_ROUTE, RANKBOUND_ROUTE)
  RANKBOUND_TRAINING_CALLS(RANKBOUND_ROUTE, RANKBOUND_ROUTE)
  RANKBOUND_MODEL_CALLS(RANKBOUND_ROUTE, RANKBOUND_ROUTE)
  RANKBOUND_MONITOR_CALLS(RANKBOUND_ROUTE, RANKBOUND_ROUTE)
#undef RANKBOUND_ROUTE

  router.AddStream<v1::ExportModelRequest>(
      "GET /v1/models/*:export", "ExportModel",
      [&app](auto& requests, Work& work) -> absl::StatusOr<HttpResponse> {
        HttpResponse file = {.content_type = "application/octet-stream"};
        RB_RETURN_IF_ERROR(app.models().Export(requests.first(), [&](const auto& piece) {
          RB_RETURN_IF_ERROR(work.Reserve(2 * std::ssize(piece.data()), "the model file"));
          file.body += piece.data();
          return absl::OkStatus();
        }));
        return file;
      });
}

}  // namespace rankbound::server
