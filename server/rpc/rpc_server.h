#ifndef RANKBOUND_SERVER_RPC_RPC_SERVER_H_
#define RANKBOUND_SERVER_RPC_RPC_SERVER_H_

#include <chrono>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "server/app/call/listener.h"
#include "server/jobs/periodic.h"

namespace grpc {
class Channel;
class Server;
}  // namespace grpc

namespace rankbound::server {

class Application;
class Dispatcher;
struct NamedService;

// Serves an application over gRPC, with health and reflection. The application must outlive it.
class RpcServer {
 public:
  // With no address it opens no port, and can only be reached by InProcessChannel.
  static absl::StatusOr<std::unique_ptr<RpcServer>> Start(
      Application& application, const std::optional<ListenAddress>& address = std::nullopt,
      const TlsSettings& tls = {});
  ~RpcServer();

  int port() const { return port_; }
  std::shared_ptr<grpc::Channel> InProcessChannel();

  // Takes no new calls, and cancels those that are still running after `grace`.
  void Shutdown(std::chrono::milliseconds grace);

 private:
  RpcServer();

  // Has the health service follow the store, for the server as a whole and for each service.
  void ReportHealth(Application& application);

  std::unique_ptr<Dispatcher> dispatcher_;
  std::vector<NamedService> services_;
  std::unique_ptr<grpc::Server> server_;
  std::optional<Periodic> health_reporter_;
  int port_ = 0;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_RPC_RPC_SERVER_H_
