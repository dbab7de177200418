#ifndef RANKBOUND_SERVER_APP_APPLICATION_H_
#define RANKBOUND_SERVER_APP_APPLICATION_H_

#include <atomic>
#include <functional>
#include <memory>
#include <optional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/clock.h"
#include "server/app/call/call_supervisor.h"
#include "server/app/call/sweeper.h"
#include "server/app/common/backend.h"
#include "server/app/housekeeping.h"
#include "server/app/monitor/storage/webhook.h"
#include "server/jobs/job_runner.h"
#include "server/store/store.h"

namespace rankbound::server {

class Datasets;
class Evaluator;
class ModelMetrics;
class Models;
class Monitors;
class Runs;

// The whole service, short of its transports. Thread-safe.
class Application {
 public:
  struct Options {
    Limits limits;
    AccessPolicy access;
    // Empty for the system's clock.
    std::function<absl::Time()> now;
    Webhook webhook;
    // As in Backend. Empty for the system's, or else to take a given `now` for steady.
    std::function<absl::Duration()> steady;
  };

  // Also clears up after a crash.
  static absl::StatusOr<std::unique_ptr<Application>> Create(std::unique_ptr<Store> store,
                                                             Options options);
  ~Application();

  const Backend& backend() const { return backend_; }
  CallSupervisor& calls() { return calls_; }
  Sweeper& sweeper() { return sweeper_; }
  // For watches, which may have to wait for the store.
  Sweeper& watch_sweeper() { return watch_sweeper_; }
  Datasets& datasets() { return *datasets_; }
  Evaluator& evaluator() { return *evaluator_; }
  Models& models() { return *models_; }
  ModelMetrics& model_metrics() { return *model_metrics_; }
  Monitors& monitors() { return *monitors_; }
  Runs& runs() { return *runs_; }

  // From here on the service is not ready, training stops and watches end.
  void StartDraining();
  bool draining() const { return draining_; }

  // UNAVAILABLE while the store does not answer. It does not wait for the store.
  absl::Status CheckStoreAnswers();

 private:
  Application(std::unique_ptr<Store> store, Options options);

  const Limits limits_;
  MemoryBudget memory_;
  std::unique_ptr<Store> store_;
  std::optional<Housekeeping> housekeeping_;
  CpuThrottle throttle_;
  JobRunner jobs_;
  const Backend backend_;
  CallSupervisor calls_;
  std::unique_ptr<Datasets> datasets_;
  std::unique_ptr<Evaluator> evaluator_;
  std::unique_ptr<Models> models_;
  std::unique_ptr<ModelMetrics> model_metrics_;
  std::unique_ptr<Monitors> monitors_;
  std::unique_ptr<Runs> runs_;
  std::atomic<bool> draining_ = false;
  Sweeper sweeper_;
  Sweeper watch_sweeper_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_APPLICATION_H_
