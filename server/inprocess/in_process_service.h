#ifndef RANKBOUND_SERVER_INPROCESS_IN_PROCESS_SERVICE_H_
#define RANKBOUND_SERVER_INPROCESS_IN_PROCESS_SERVICE_H_

#include <sys/types.h>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "server/app/application.h"
#include "server/app/common/stream.h"
#include "server/app/model/model_file.h"

namespace rankbound::server {

// One call, with its messages as bytes.
struct LocalCall {
  std::string_view method;  // Such as "Evaluate".
  std::string_view first_request;
  // Empty for a call of one request. What it gives must last until it is called again.
  std::function<absl::StatusOr<std::optional<std::string_view>>()> next_request;
  // For a call that streams its answers.
  std::function<absl::Status(std::string_view)> send;
  // Why the caller no longer waits, or OK. Any thread may ask, but only one at a time.
  std::function<absl::Status()> interrupt;
  const LentArrays* lent = nullptr;
  // For PredictStream: the model, in place of a stored one.
  const LoadedModel* model = nullptr;
};

// The service for a caller in the same process. A call runs on the caller's thread, and all that is
// stored is kept in memory. Thread-safe.
class InProcessService {
 public:
  static absl::StatusOr<std::unique_ptr<InProcessService>> Start(const Limits& limits);
  ~InProcessService();

  // The answer, or nothing if the answers were sent. It serves every method but the watches.
  absl::StatusOr<std::string> Serve(const LocalCall& call);

  // A service's threads do not survive a fork. In the child, this gives a new service with all that
  // this one had stored, and may be called once. The fork must come between the next two calls.
  absl::StatusOr<std::unique_ptr<InProcessService>> Successor();
  static void BeforeFork();
  static void AfterFork(bool is_child);

 private:
  InProcessService(std::unique_ptr<Application> application, pid_t process)
      : application_(std::move(application)), process_(process) {}

  static absl::StatusOr<std::unique_ptr<InProcessService>> StartOn(std::unique_ptr<Store> store,
                                                                   const Limits& limits);

  std::unique_ptr<Application> application_;
  pid_t process_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_INPROCESS_IN_PROCESS_SERVICE_H_
