#ifndef RANKBOUND_SERVER_APP_METRICS_MODEL_METRICS_H_
#define RANKBOUND_SERVER_APP_METRICS_MODEL_METRICS_H_

#include <future>
#include <string>

#include "core/base/mutex.h"
#include "server/app/common/backend.h"

namespace rankbound::server {

// The series of the stored models, which are all that a scrape needs from the store. Thread-safe.
class ModelMetrics {
 public:
  explicit ModelMetrics(const Backend& backend) : backend_(backend) {}

  // In Prometheus's text format. If the store is slow to answer, it is the text that was read last,
  // since the monitors' alarms must get out in time.
  std::string Text();

 private:
  const Backend& backend_;
  Mutex mutex_;
  std::shared_future<std::string> reading_ ABSL_GUARDED_BY(mutex_);
  std::string last_text_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_METRICS_MODEL_METRICS_H_
