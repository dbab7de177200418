#include "server/rpc/services.h"

#include "rankbound/v1/dataset.grpc.pb.h"
#include "rankbound/v1/drift.grpc.pb.h"
#include "rankbound/v1/evaluation.grpc.pb.h"
#include "rankbound/v1/model.grpc.pb.h"
#include "rankbound/v1/monitor.grpc.pb.h"
#include "rankbound/v1/training.grpc.pb.h"
#include "rankbound/v1/validation.grpc.pb.h"
#include "server/app/calls.h"
#include "server/rpc/dispatcher.h"
#include "server/rpc/watch.h"

namespace rankbound::server {
namespace {

template <typename Generated>
class ServiceOn : public Generated {
 public:
  explicit ServiceOn(Dispatcher& dispatcher) : dispatcher_(dispatcher) {}

 protected:
  Application& app() { return dispatcher_.application(); }

  Dispatcher& dispatcher_;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define RANKBOUND_UNARY_RPC(Name, Request, Response, route, action)                        \
  grpc::Status Name(grpc::ServerContext* context, const Request* only, Response* response) \
      override {                                                                           \
    Application& app = dispatcher_.application();                                          \
    const auto use_case = RANKBOUND_USE_CASE(Request, action);                             \
    RequestStream one(*only);                                                              \
    return dispatcher_.Unary(#Name, *context, *response,                                   \
                             [&](Work& work) { return use_case(one, work); });             \
  }

#define RANKBOUND_STREAM_RPC(Name, Request, Response, route, action)                   \
  grpc::Status Name(grpc::ServerContext* context, grpc::ServerReader<Request>* reader, \
                    Response* response) override {                                     \
    Application& app = dispatcher_.application();                                      \
    return dispatcher_.ClientStreaming(#Name, *context, *reader, *response,            \
                                       RANKBOUND_USE_CASE(Request, action));           \
  }
// NOLINTEND(bugprone-macro-parentheses)

class EvaluationService final : public ServiceOn<v1::EvaluationService::Service> {
 public:
  using ServiceOn::ServiceOn;

  RANKBOUND_EVALUATION_CALLS(RANKBOUND_UNARY_RPC, RANKBOUND_STREAM_RPC)
};

class DriftService final : public ServiceOn<v1::DriftService::Service> {
 public:
  using ServiceOn::ServiceOn;

  RANKBOUND_DRIFT_CALLS(RANKBOUND_UNARY_RPC, RANKBOUND_STREAM_RPC)
};

class ValidationService final : public ServiceOn<v1::ValidationService::Service> {
 public:
  using ServiceOn::ServiceOn;

  RANKBOUND_VALIDATION_CALLS(RANKBOUND_UNARY_RPC, RANKBOUND_STREAM_RPC)
};

class DatasetService final : public ServiceOn<v1::DatasetService::Service> {
 public:
  using ServiceOn::ServiceOn;

  RANKBOUND_DATASET_CALLS(RANKBOUND_UNARY_RPC, RANKBOUND_STREAM_RPC)
};

class TrainingService final
    : public ServiceOn<
          v1::TrainingService::WithCallbackMethod_WatchRun<v1::TrainingService::Service>> {
 public:
  using ServiceOn::ServiceOn;

  RANKBOUND_TRAINING_CALLS(RANKBOUND_UNARY_RPC, RANKBOUND_STREAM_RPC)

  grpc::ServerWriteReactor<v1::Run>* WatchRun(grpc::CallbackServerContext* context,
                                              const v1::GetRunRequest* request) override {
    return Watch<v1::Run>::Start(
        dispatcher_, __func__, *context,
        [this, request](bool) { return app().runs().Get(*request); },
        [](const v1::Run& run) { return run.done(); });
  }
};

class ModelService final : public ServiceOn<v1::ModelService::Service> {
 public:
  using ServiceOn::ServiceOn;

  RANKBOUND_MODEL_CALLS(RANKBOUND_UNARY_RPC, RANKBOUND_STREAM_RPC)

  grpc::Status ExportModel(grpc::ServerContext* context, const v1::ExportModelRequest* request,
                           grpc::ServerWriter<v1::ExportModelResponse>* writer) override {
    return dispatcher_.Streaming(__func__, *context, [&](StreamIo& io, Work&) {
      return app().models().Export(*request, io.Sender(*writer));
    });
  }

  grpc::Status PredictStream(
      grpc::ServerContext* context,
      grpc::ServerReaderWriter<v1::PredictResponse, v1::PredictRequest>* stream) override {
    return dispatcher_.Streaming(__func__, *context, [&](StreamIo& io, Work& work) {
      return io.WithRequests<v1::PredictRequest>(*stream, [&](auto& requests) {
        return app().models().Predict(requests, io.Sender(*stream), work);
      });
    });
  }
};

class MonitorService final
    : public ServiceOn<
          v1::MonitorService::WithCallbackMethod_WatchMonitor<v1::MonitorService::Service>> {
 public:
  using ServiceOn::ServiceOn;

  RANKBOUND_MONITOR_CALLS(RANKBOUND_UNARY_RPC, RANKBOUND_STREAM_RPC)

  grpc::Status AppendLive(
      grpc::ServerContext* context,
      grpc::ServerReaderWriter<v1::AppendResponse, v1::AppendRequest>* stream) override {
    return dispatcher_.Streaming(__func__, *context, [&](StreamIo& io, Work& work) {
      io.LimitEachMessageOnly();
      return io.WithRequests<v1::AppendRequest>(*stream, [&](auto& requests) {
        return app().monitors().AppendLive(requests, io.Sender(*stream), work);
      });
    });
  }

  grpc::ServerWriteReactor<v1::Monitor>* WatchMonitor(
      grpc::CallbackServerContext* context, const v1::GetMonitorRequest* request) override {
    return Watch<v1::Monitor>::Start(
        dispatcher_, __func__, *context,
        [this, request](bool is_first) -> absl::StatusOr<v1::Monitor> {
          const auto known = is_first ? nullptr : app().monitors().Snapshot(request->name());
          if (known != nullptr) return *known;
          return app().monitors().Get(*request);
        },
        [](const v1::Monitor&) { return false; });
  }
};

}  // namespace

std::vector<NamedService> NewServices(Dispatcher& dispatcher) {
  std::vector<NamedService> services;
  services.push_back({v1::DatasetService::service_full_name(), /*needs_store=*/true,
                      std::make_unique<DatasetService>(dispatcher)});
  services.push_back({v1::DriftService::service_full_name(), /*needs_store=*/false,
                      std::make_unique<DriftService>(dispatcher)});
  services.push_back({v1::EvaluationService::service_full_name(), /*needs_store=*/false,
                      std::make_unique<EvaluationService>(dispatcher)});
  services.push_back({v1::ModelService::service_full_name(), /*needs_store=*/true,
                      std::make_unique<ModelService>(dispatcher)});
  services.push_back({v1::MonitorService::service_full_name(), /*needs_store=*/true,
                      std::make_unique<MonitorService>(dispatcher)});
  services.push_back({v1::TrainingService::service_full_name(), /*needs_store=*/true,
                      std::make_unique<TrainingService>(dispatcher)});
  services.push_back({v1::ValidationService::service_full_name(), /*needs_store=*/false,
                      std::make_unique<ValidationService>(dispatcher)});
  return services;
}

}  // namespace rankbound::server
