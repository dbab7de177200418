#include "server/app/metrics/scrape.h"

#include <prometheus/text_serializer.h>

#include <cstdint>
#include <utility>

#include "server/app/application.h"
#include "server/app/common/names.h"
#include "server/app/metrics/model_metrics.h"
#include "server/app/metrics/monitor_metrics.h"
#include "server/app/monitor/serving/monitors.h"

namespace rankbound::server {
namespace {

std::string OneSeries(const std::string& name, const char* help, int64_t value,
                      Series::Labels labels = {}) {
  Series series(name, help);
  series.Add(std::move(labels), static_cast<double>(value));
  return series.TakeText();
}

std::string SetAsideMetrics(MonitorRegistry& registry) {
  Series series("monitor_set_aside", "1 for a monitor that is damaged or does not fit in memory.");
  for (const v1::SetAsideMonitor& each : registry.SetAside())
    series.Add({{"monitor", std::string(IdOf(each.name()))}}, 1);
  return series.TakeText();
}

}  // namespace

Scrape::Scrape(Application& application) : application_(application) {
  const Backend& backend = application.backend();
  MonitorRegistry& registry = application.monitors().registry();
  const bool store_answers = application.CheckStoreAnswers().ok();
  first_piece_ =
      prometheus::TextSerializer().Serialize(application.calls().CollectMetrics()) +
      OneSeries("build_info", "The server's version.", 1, {{"version", RANKBOUND_VERSION}}) +
      OneSeries("store_up", "1 while the server reaches its database.", store_answers ? 1 : 0) +
      OneSeries("memory_used_bytes", "Charged to the memory budget.", backend.memory.used()) +
      OneSeries("memory_budget_bytes", "The memory budget.", backend.memory.limit()) +
      OneSeries("memory_monitors_bytes", "Held by monitors, which may have half the budget.",
                registry.memory().used());
  // What a replica knows without its database is stale, and would outvote the others.
  if (!store_answers) return;
  first_piece_ += SetAsideMetrics(registry) + application.model_metrics().Text();
  for (const auto& monitor : application.monitors().Snapshots())
    monitors_.push_back(monitor->name());
}

std::string Scrape::NextPiece() {
  constexpr size_t kSeriesAPiece = 200;
  std::string piece = std::exchange(first_piece_, {});
  while (piece.empty() && metric_ < MonitorMetrics().size()) {
    const MonitorMetric& metric = MonitorMetrics()[metric_];
    if (monitor_ == 0) series_.emplace(metric.name, metric.help);
    for (; monitor_ < monitors_.size() && series_->size() < kSeriesAPiece; ++monitor_) {
      // Looked up each time, so that a stalled reader keeps no old snapshot alive.
      if (const auto monitor = application_.monitors().Snapshot(monitors_[monitor_]))
        metric.add(*monitor, *series_);
    }
    piece = series_->TakeText();
    if (monitor_ < monitors_.size()) continue;
    monitor_ = 0;
    ++metric_;
  }
  return piece;
}

}  // namespace rankbound::server
