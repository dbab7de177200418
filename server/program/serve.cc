#include "server/program/actions.h"

#include <malloc.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdlib>
#include <future>
#include <string>
#include <thread>

#include <semaphore.h>
#include "core/base/parallel.h"
#include "core/base/status.h"
#include "server/app/application.h"
#include "server/http/http_server.h"
#include "server/program/credentials.h"
#include "server/program/http_webhook.h"
#include "server/rpc/library_log.h"
#include "server/rpc/rpc_server.h"
#include "server/store/sql/stateless_store.h"

namespace rankbound::server {
namespace {

// Blocking the signals would not do: OpenBLAS starts its threads before main.
sem_t stop_requested;

// Catches SIGTERM and SIGINT, on whichever thread they land. A second signal ends the process.
absl::Status CatchStopSignals() {
  struct sigaction action = {};
  action.sa_handler = [](int) { sem_post(&stop_requested); };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  if (sem_init(&stop_requested, 0, 0) != 0 || sigaction(SIGTERM, &action, nullptr) != 0 ||
      sigaction(SIGINT, &action, nullptr) != 0) {
    return absl::InternalError("cannot install the signal handlers");
  }
  return absl::OkStatus();
}

void PrepareProcess(const Settings& settings) {
  StartLogging(settings.log_level);
  CaptureGrpcLog();
  SetThreadCount(settings.limits.threads);
  // Left to itself, glibc keeps freed blocks of up to 32 MiB in each of its many arenas, and a busy
  // server creeps upwards.
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
  mallopt(M_ARENA_MAX, static_cast<int>(ThreadCount()));
  // A closed socket is an error to report, not a reason to die.
  std::signal(SIGPIPE, SIG_IGN);
  if (rlimit files; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
}

absl::StatusOr<ListenAddress> AdmitAddress(const std::string& text, bool may_be_exposed) {
  RB_ASSIGN_OR_RETURN(ListenAddress address, ListenAddress::Parse(text));
  if (may_be_exposed || IsLoopbackHost(address.host)) return address;
  return InvalidArgument(
      "{} can be reached from other machines, and nothing would keep them out; set "
      "RANKBOUND_TOKEN or --token-file, use --tls-client-ca, or pass --allow-unauthenticated",
      text);
}

// A database that is frozen would hold up each step of the stop. Nothing that was acknowledged is
// lost by leaving them out, and the other replicas take over when the lease ends.
void ExitAtTheLatestAfter(std::chrono::seconds time) {
  std::thread([time] {
    std::this_thread::sleep_for(time);
    Log(LogLevel::kWarning, "stopped without waiting for the database");
    std::_Exit(0);
  }).detach();
}

void Drain(Application& application, RpcServer& rpc, HttpServer* http, std::chrono::seconds grace) {
  application.StartDraining();
  auto http_drained = std::async(std::launch::async, [&] {
    if (http != nullptr) http->Drain(grace);
  });
  rpc.Shutdown(grace);
  http_drained.wait();
  application.calls().InterruptAll();
}

}  // namespace

absl::Status Serve(const Settings& settings, const StoreLocation& location) {
  RB_RETURN_IF_ERROR(CatchStopSignals());
  PrepareProcess(settings);
  RB_ASSIGN_OR_RETURN(AccessPolicy access, LoadTokens(settings));
  RB_ASSIGN_OR_RETURN(const TlsSettings tls, LoadTls(settings));
  const bool may_be_exposed =
      access.requires_token() || !tls.client_ca.empty() || settings.allow_unauthenticated;
  RB_ASSIGN_OR_RETURN(ListenAddress grpc_address, AdmitAddress(settings.grpc, may_be_exposed));
  std::optional<ListenAddress> http_address;
  if (settings.http != "off") {
    RB_ASSIGN_OR_RETURN(http_address, AdmitAddress(settings.http, may_be_exposed));
  }

  RB_ASSIGN_OR_RETURN(Webhook webhook, HttpWebhook(settings.webhook));
  RB_ASSIGN_OR_RETURN(auto store, settings.stateless ? StatelessStore() : location.Open());
  RB_ASSIGN_OR_RETURN(const auto application,
                      Application::Create(std::move(store), {.limits = settings.limits,
                                                             .access = std::move(access),
                                                             .webhook = std::move(webhook)}));
  RB_ASSIGN_OR_RETURN(const auto rpc, RpcServer::Start(*application, grpc_address, tls));
  grpc_address.port = rpc->port();
  std::unique_ptr<HttpServer> http;
  if (http_address.has_value()) {
    RB_ASSIGN_OR_RETURN(http, HttpServer::Start(*application, *http_address, tls));
    http_address->port = http->port();
  }
  const std::string http_text = http == nullptr ? "off" : http_address->ToString();

  Log(LogLevel::kInfo, "listening",
      {{"grpc", grpc_address.ToString()},
       {"http", http_text},
       {"data", settings.stateless ? "none" : location.Description()},
       {"threads", std::to_string(settings.limits.threads)},
       {"version", RANKBOUND_VERSION}});
  fmt::print("listening grpc={} http={}\n", grpc_address.ToString(), http_text);
  std::fflush(stdout);

  while (sem_wait(&stop_requested) != 0) continue;
  Log(LogLevel::kInfo, "draining");
  const std::chrono::seconds grace(settings.drain_seconds);
  if (!settings.database.empty()) ExitAtTheLatestAfter(grace + std::chrono::seconds(1));
  Drain(*application, *rpc, http.get(), grace);
  Log(LogLevel::kInfo, "stopped");
  return absl::OkStatus();
}

}  // namespace rankbound::server
