#include "server/rpc/rpc_server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <utility>

#include "grpc/health/v1/health.pb.h"
#include "server/app/application.h"
#include "server/rpc/dispatcher.h"
#include "server/rpc/services.h"

namespace rankbound::server {
namespace {

std::shared_ptr<grpc::ServerCredentials> CredentialsFor(const TlsSettings& tls) {
  if (tls.certificate.empty()) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options(
      tls.client_ca.empty() ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                            : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  options.pem_root_certs = tls.client_ca;
  options.pem_key_cert_pairs.push_back({tls.key, tls.certificate});
  return grpc::SslServerCredentials(options);
}

void LimitConnections(const Limits& limits, grpc::ServerBuilder& builder) {
  const int idle_ms = static_cast<int>(limits.idle_timeout_seconds * 1000);
  // Otherwise a second server would share the port, and each would get half the calls.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, idle_ms);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_IDLE_MS, idle_ms);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, idle_ms);
  // Clients ping every ten seconds, to notice a server that is frozen.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 2000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, 1024);
  // A backstop for health and reflection, which do not pass through the dispatcher.
  grpc::ResourceQuota quota;
  quota.SetMaxThreads(static_cast<int>(3 * limits.max_connections + 64));
  builder.SetResourceQuota(quota);
  // With few pollers allowed to wait, concurrent calls would start and end a thread each.
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, 16);
}

}  // namespace

absl::StatusOr<std::unique_ptr<RpcServer>> RpcServer::Start(
    Application& application, const std::optional<ListenAddress>& address, const TlsSettings& tls) {
  std::unique_ptr<RpcServer> server(new RpcServer);
  if (address.has_value()) {
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    // Links in the health service's descriptor, without which reflection cannot describe it.
    google::protobuf::LinkMessageReflection<grpc::health::v1::HealthCheckRequest>();
  }
  grpc::ServerBuilder builder;
  if (address.has_value()) {
    LimitConnections(application.backend().limits, builder);
    builder.AddListeningPort(address->ToString(), CredentialsFor(tls), &server->port_);
  }
  server->dispatcher_ = std::make_unique<Dispatcher>(application);
  server->services_ = NewServices(*server->dispatcher_);
  for (const NamedService& each : server->services_) builder.RegisterService(each.service.get());
  std::vector<std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface>> interceptors;
  interceptors.push_back(server->dispatcher_->held_responses().NewInterceptors());
  builder.experimental().SetInterceptorCreators(std::move(interceptors));
  server->server_ = builder.BuildAndStart();
  if (server->server_ != nullptr) {
    if (address.has_value()) server->ReportHealth(application);
    return server;
  }
  return Error(absl::StatusCode::kFailedPrecondition,
               "cannot listen for gRPC on {}: the port is taken{}; choose another with --grpc",
               address.has_value() ? address->ToString() : "this process",
               tls.certificate.empty() ? "" : ", or the TLS certificate and key do not match");
}

RpcServer::RpcServer() = default;

void RpcServer::ReportHealth(Application& application) {
  const bool has_store = application.backend().store.CheckStateful().ok();
  const auto report = [=, this](bool store_answers) {
    grpc::HealthCheckServiceInterface& health = *server_->GetHealthCheckService();
    health.SetServingStatus("", store_answers);
    for (const NamedService& each : services_)
      health.SetServingStatus(each.name, !each.needs_store || (has_store && store_answers));
  };
  report(true);
  constexpr std::chrono::milliseconds kInterval(200);
  health_reporter_.emplace(kInterval, [=, &application, reported = true](const auto&) mutable {
    // Those who watch are sent each status that is set, even if it is the same.
    const bool store_answers = application.CheckStoreAnswers().ok();
    if (std::exchange(reported, store_answers) != store_answers) report(store_answers);
    return kInterval;
  });
}

RpcServer::~RpcServer() { Shutdown(std::chrono::milliseconds(0)); }

std::shared_ptr<grpc::Channel> RpcServer::InProcessChannel() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  return server_->InProcessChannel(arguments);
}

void RpcServer::Shutdown(std::chrono::milliseconds grace) {
  if (server_ == nullptr) return;
  health_reporter_.reset();
  if (auto* health = server_->GetHealthCheckService()) health->Shutdown();
  server_->Shutdown(std::chrono::system_clock::now() + grace);
  server_.reset();
}

}  // namespace rankbound::server
