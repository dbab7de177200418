#include "server/app/metrics/model_metrics.h"

#include <chrono>
#include <functional>

#include "absl/status/status.h"
#include "rankbound/v1/model.pb.h"
#include "server/app/common/names.h"
#include "server/app/metrics/series.h"
#include "server/store/resource_store.h"

namespace rankbound::server {
namespace {

std::string ReadModelSeries(const Backend& backend) {
  // Nothing limits the number of models, so their series are limited here.
  constexpr size_t kMostModels = 1000;
  Series series("model_auc_lower_bound", "The certified lower bound on a stored model's AUC.");
  const auto add = [&](const std::string& body) {
    v1::Model model;
    // An imported file may carry the certificate of another model.
    if (model.ParseFromString(body) && model.has_certificate() &&
        model.certificate().model_digest() == model.digest()) {
      series.Add({{"model", std::string(IdOf(model.name()))},
                  {"imported", model.certificate_imported() ? "true" : "false"}},
                 model.certificate().auc_lower_bound());
    }
    return absl::OkStatus();
  };
  // The monitors' alarms must get out even if the models cannot be read.
  backend.resources.Newest("models", kMostModels, add).IgnoreError();
  return series.TakeText();
}

}  // namespace

std::string ModelMetrics::Text() {
  const auto ends_within = [](const std::shared_future<std::string>& reading, int seconds) {
    return reading.wait_for(std::chrono::seconds(seconds)) == std::future_status::ready;
  };
  std::shared_future<std::string> reading;
  {
    const MutexLock lock(mutex_);
    if (!reading_.valid() || ends_within(reading_, 0))
      reading_ = std::async(std::launch::async, ReadModelSeries, std::cref(backend_));
    reading = reading_;
  }
  const bool has_ended = ends_within(reading, 3);
  const MutexLock lock(mutex_);
  if (has_ended) last_text_ = reading.get();
  return last_text_;
}

}  // namespace rankbound::server
