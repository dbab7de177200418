#include "absl/status/statusor.h"
#include "rankbound/v1/monitor.grpc.pb.h"
#include "server/app/monitor/serving/monitors.h"
#include "server/rpc/dispatcher.h"
#include "server/rpc/services.h"
#include "server/rpc/watch.h"

namespace rankbound::server {
namespace {

class MonitorService final
    : public v1::MonitorService::WithCallbackMethod_WatchMonitor<v1::MonitorService::Service> {
 public:
  explicit MonitorService(Dispatcher& dispatcher)
      : dispatcher_(dispatcher), monitors_(dispatcher.application().monitors()) {}

  grpc::Status CreateMonitor(grpc::ServerContext* context, const v1::CreateMonitorRequest* request,
                             v1::Monitor* response) override {
    return dispatcher_.Unary(__func__, *context, *response,
                             [&](Work&) { return monitors_.Create(*request); });
  }

  grpc::Status UpdateMonitor(grpc::ServerContext* context, const v1::UpdateMonitorRequest* request,
                             v1::UpdateMonitorResponse* response) override {
    return dispatcher_.Unary(__func__, *context, *response,
                             [&](Work&) { return monitors_.Update(*request); });
  }

  grpc::Status GetMonitor(grpc::ServerContext* context, const v1::GetMonitorRequest* request,
                          v1::Monitor* response) override {
    return dispatcher_.Unary(__func__, *context, *response,
                             [&](Work&) { return monitors_.Get(*request); });
  }

  grpc::Status ListMonitors(grpc::ServerContext* context, const v1::ListMonitorsRequest* request,
                            v1::ListMonitorsResponse* response) override {
    return dispatcher_.Unary(__func__, *context, *response,
                             [&](Work& work) { return monitors_.List(*request, work); });
  }

  grpc::Status DeleteMonitor(grpc::ServerContext* context, const v1::DeleteMonitorRequest* request,
                             google::protobuf::Empty* response) override {
    return dispatcher_.Unary(__func__, *context, *response,
                             [&](Work&) { return monitors_.Delete(*request); });
  }

  grpc::Status Append(grpc::ServerContext* context, const v1::AppendRequest* request,
                      v1::AppendResponse* response) override {
    RequestStream requests(*request);
    return dispatcher_.Unary(__func__, *context, *response,
                             [&](Work& work) { return monitors_.Append(requests, work); });
  }

  grpc::Status AppendStream(grpc::ServerContext* context,
                            grpc::ServerReader<v1::AppendRequest>* reader,
                            v1::AppendResponse* response) override {
    return dispatcher_.ClientStreaming(
        __func__, *context, *reader, *response,
        [&](auto& requests, Work& work) { return monitors_.Append(requests, work); });
  }

  grpc::Status AppendLive(
      grpc::ServerContext* context,
      grpc::ServerReaderWriter<v1::AppendResponse, v1::AppendRequest>* stream) override {
    return dispatcher_.Streaming(__func__, *context, [&](StreamIo& io, Work& work) {
      io.LimitEachMessageOnly();
      return io.WithRequests<v1::AppendRequest>(*stream, [&](auto& requests) {
        return monitors_.AppendLive(requests, io.Sender(*stream), work);
      });
    });
  }

  grpc::Status AcknowledgeAlarm(grpc::ServerContext* context,
                                const v1::AcknowledgeAlarmRequest* request,
                                v1::Monitor* response) override {
    return dispatcher_.Unary(__func__, *context, *response,
                             [&](Work&) { return monitors_.AcknowledgeAlarm(*request); });
  }

  grpc::Status ListReadings(grpc::ServerContext* context, const v1::ListReadingsRequest* request,
                            v1::ListReadingsResponse* response) override {
    return dispatcher_.Unary(__func__, *context, *response,
                             [&](Work& work) { return monitors_.ListReadings(*request, work); });
  }

  grpc::ServerWriteReactor<v1::Monitor>* WatchMonitor(
      grpc::CallbackServerContext* context, const v1::GetMonitorRequest* request) override {
    return Watch<v1::Monitor>::Start(
        dispatcher_, __func__, *context,
        [this, request](bool is_first) -> absl::StatusOr<v1::Monitor> {
          const auto known = is_first ? nullptr : monitors_.Snapshot(request->name());
          if (known != nullptr) return *known;
          return monitors_.Get(*request);
        },
        [](const v1::Monitor&) { return false; });
  }

 private:
  Dispatcher& dispatcher_;
  Monitors& monitors_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewMonitorService(Dispatcher& dispatcher) {
  return std::make_unique<MonitorService>(dispatcher);
}

}  // namespace rankbound::server
