#include "server/app/application.h"

#include <chrono>
#include <ctime>
#include <utility>

#include "server/app/dataset/datasets.h"
#include "server/app/evaluation/evaluator.h"
#include "server/app/metrics/model_metrics.h"
#include "server/app/model/models.h"
#include "server/app/monitor/serving/monitors.h"
#include "server/app/training/runs.h"

namespace rankbound::server {
namespace {

absl::Duration TimeSinceBoot() {
#ifdef CLOCK_BOOTTIME
  // Unlike the steady clock of C++, it goes on while the machine sleeps.
  timespec time = {};
  clock_gettime(CLOCK_BOOTTIME, &time);
  return absl::DurationFromTimespec(time);
#else
  return absl::FromChrono(std::chrono::steady_clock::now().time_since_epoch());
#endif
}

void FillInClocks(Application::Options& options) {
  if (options.steady == nullptr && options.now != nullptr) {
    options.steady = [now = options.now] { return now() - absl::UnixEpoch(); };
  }
  if (options.steady == nullptr) options.steady = TimeSinceBoot;
  // absl::Now() estimates the time, and so keeps a wrong one for seconds after it was corrected.
  if (options.now == nullptr) {
    options.now = [] { return absl::FromChrono(std::chrono::system_clock::now()); };
  }
}

}  // namespace

Application::Application(std::unique_ptr<Store> store, Options options)
    : limits_(options.limits),
      memory_(limits_.memory_budget),
      store_(std::move(store)),
      throttle_(limits_.threads),
      jobs_(limits_.max_running_runs, limits_.max_queued_runs, memory_, &throttle_),
      backend_{limits_,
               memory_,
               *store_,
               store_->resources(),
               jobs_,
               std::move(options.now),
               std::move(options.steady)},
      calls_(std::move(options.access), memory_, throttle_),
      datasets_(std::make_unique<Datasets>(backend_)),
      evaluator_(std::make_unique<Evaluator>(backend_)),
      models_(std::make_unique<Models>(backend_)),
      model_metrics_(std::make_unique<ModelMetrics>(backend_)),
      monitors_(std::make_unique<Monitors>(backend_, std::move(options.webhook))),
      runs_(std::make_unique<Runs>(backend_)) {}

absl::StatusOr<std::unique_ptr<Application>> Application::Create(std::unique_ptr<Store> store,
                                                                 Options options) {
  FillInClocks(options);
  std::unique_ptr<Application> application(new Application(std::move(store), std::move(options)));
  if (!application->store_->CheckStateful().ok()) return application;
  application->housekeeping_.emplace(*application->store_);
  application->runs_->Recover();
  RB_RETURN_IF_ERROR(application->monitors_->Recover());
  return application;
}

// Jobs call into the use cases, so they end first.
Application::~Application() { jobs_.Stop(); }

void Application::StartDraining() {
  jobs_.Stop();
  draining_ = true;
}

absl::Status Application::CheckStoreAnswers() {
  return housekeeping_.has_value() ? housekeeping_->CheckStoreAnswers() : absl::OkStatus();
}

}  // namespace rankbound::server
