#include "server/rpc/library_log.h"

#include "server/app/common/log.h"

#ifdef RANKBOUND_GRPC_LOGS_THROUGH_ABSEIL
#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/log/log_sink_registry.h"
#else
#include <grpc/support/log.h>
#endif

namespace rankbound::server {

#ifdef RANKBOUND_GRPC_LOGS_THROUGH_ABSEIL

void CaptureGrpcLog() {
  class Sink final : public absl::LogSink {
    void Send(const absl::LogEntry& entry) override {
      Log(LogLevel::kDebug, "grpc", {{"message", std::string(entry.text_message())}});
    }
  };
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
  // Never freed: gRPC's threads may log while the process exits.
  absl::AddLogSink(new Sink);
}

#else

void CaptureGrpcLog() {
  gpr_set_log_function([](gpr_log_func_args* entry) {
    Log(LogLevel::kDebug, "grpc", {{"message", entry->message}});
  });
}

#endif

}  // namespace rankbound::server
