#include "server/app/metrics/scrape.h"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "rankbound/v1/model.pb.h"
#include "server/app/application.h"
#include "server/app/common/collection.h"
#include "server/app/monitor/monitors.h"

namespace rankbound::server {
namespace {

using MetricLabels = std::vector<prometheus::ClientMetric::Label>;

class MetricSet {
 public:
  // A name that ends in _total is a counter, and any other a gauge.
  void Add(const std::string& name, const char* help, MetricLabels labels, double value) {
    prometheus::MetricFamily& family = families_[name];
    family.name = "rankbound_" + name;
    family.help = help;
    family.type =
        name.ends_with("_total") ? prometheus::MetricType::Counter : prometheus::MetricType::Gauge;
    family.metric.push_back({.label = std::move(labels), .counter = {value}, .gauge = {value}});
  }
  void AddCount(const std::string& name, const char* help, MetricLabels labels, int64_t count) {
    Add(name, help, std::move(labels), static_cast<double>(count));
  }

  std::string Serialize(std::vector<prometheus::MetricFamily> others) && {
    for (auto& [name, family] : families_) others.push_back(std::move(family));
    return prometheus::TextSerializer().Serialize(others);
  }

 private:
  std::map<std::string, prometheus::MetricFamily> families_;
};

void AddReadingMetrics(const std::string& monitor, const v1::Reading& reading, MetricSet& metrics) {
  MetricLabels labels = {{"monitor", monitor}};
  if (!reading.segment().empty()) labels.push_back({"segment", reading.segment()});
  const auto add = [&](const std::string& name, const char* help, double value) {
    metrics.Add("monitor_" + name, help, labels, value);
  };
  if (reading.has_auc()) add("auc", "Mean AUC of all windows so far.", reading.auc());
  add("auc_lower", "Lower end of its interval, with provisional windows as they stand.",
      reading.lower());
  add("auc_upper", "Upper end of that interval.", reading.upper());
  add("alarm", "1 while the alarm is on: the AUC has fallen below the floor.", reading.alarm());
  add("alarm_acknowledged", "1 while the alarm is on and acknowledged.", reading.acknowledged());
  add("warning", "1 while the AUC is found to have fallen below the warning level.",
      reading.warning());
  if (reading.has_recent_auc()) {
    add("recent_auc", "Mean AUC of the latest windows.", reading.recent_auc());
    add("recent_auc_lower", "Lower bound for the latest windows.", reading.recent_lower());
    add("recent_auc_upper", "Upper bound for the latest windows.", reading.recent_upper());
  }
  if (reading.alarm()) {
    add("alarm_timestamp_seconds", "Prediction time at which the alarm fired.",
        static_cast<double>(reading.alarm_time().seconds()));
  }
  if (reading.has_labelled_share()) {
    add("labelled_ratio", "Share of rows that have their label.", reading.labelled_share());
  }
  if (reading.has_window_auc()) {
    add("window_auc", "AUC of the last complete window.", reading.window_auc());
    add("window_auc_lower", "Lower bound for the last complete window.", reading.window_lower());
    add("window_auc_upper", "Upper bound for the last complete window.", reading.window_upper());
  }
  for (const auto& [kind, count] : {std::pair{"positive", reading.positive_count()},
                                    {"negative", reading.negative_count()},
                                    {"unlabelled", reading.unlabelled_count()}}) {
    MetricLabels with_class = labels;
    with_class.push_back({"class", kind});
    metrics.AddCount("monitor_rows_total", "Rows that no longer wait.", with_class, count);
  }
}

void AddStateMetrics(const std::string& id, const v1::Monitor& monitor, MetricSet& metrics) {
  for (int state = v1::MONITOR_STATE_ALARM; state <= v1::MonitorState_MAX; ++state) {
    const std::string name(v1::MonitorState_Name(state));
    metrics.AddCount(
        "monitor_state", "1 while the monitor is in this state. Several can apply.",
        {{"monitor", id}, {"state", absl::AsciiStrToLower(name.substr(sizeof("MONITOR_STATE")))}},
        std::count(monitor.states().begin(), monitor.states().end(), state));
  }
}

void AddChallengerMetrics(const std::string& id, const v1::Challenger& challenger,
                          MetricSet& metrics) {
  const MetricLabels labels = {{"monitor", id}, {"challenger", challenger.name()}};
  if (challenger.has_lead()) {
    metrics.Add("monitor_lead", "A challenger's AUC less the champion's.", labels,
                challenger.lead());
  }
  metrics.Add("monitor_lead_lower", "Lower bound on the lead. Above 0 it is safe to switch.",
              labels, challenger.guaranteed().lower());
  metrics.Add("monitor_lead_upper", "Upper bound on the lead.", labels,
              challenger.guaranteed().upper());
}

void AddMonitorMetrics(const v1::Monitor& monitor, MetricSet& metrics) {
  const std::string id(IdOf(monitor.name()));
  AddReadingMetrics(id, monitor.overall(), metrics);
  for (const v1::Reading& reading : monitor.segments()) AddReadingMetrics(id, reading, metrics);
  AddStateMetrics(id, monitor, metrics);
  for (const v1::Challenger& each : monitor.challengers()) AddChallengerMetrics(id, each, metrics);
  const auto add = [&](const std::string& name, const char* help, int64_t count) {
    metrics.AddCount("monitor_" + name, help, {{"monitor", id}}, count);
  };
  metrics.Add("monitor_floor", "The AUC below which the alarm fires.", {{"monitor", id}},
              monitor.settings().floor());
  metrics.Add("monitor_final_auc_lower",
              "Lower bound from final windows, which holds at all times.", {{"monitor", id}},
              monitor.final_guaranteed().lower());
  metrics.Add("monitor_final_auc_upper",
              "Upper bound from final windows, which holds at all times.", {{"monitor", id}},
              monitor.final_guaranteed().upper());
  add("pending_rows", "Rows that wait for their label.", monitor.pending_count());
  add("late_rows_total", "Rows that fell outside the retention.", monitor.late_count());
  add("unmatched_rows", "Labels and challengers' scores that match no score.",
      monitor.unmatched_count());
  add("undelivered_messages", "Messages that the webhook has not taken.",
      monitor.undelivered_count());
  add("conflicts_total", "Rows that contradicted an earlier one.", monitor.conflict_count());
  add("wait_seconds", "How long a score waits for its label.", monitor.settings().wait().seconds());
  add("last_label_timestamp_seconds", "When a label last came; before any, the monitor's creation.",
      (monitor.has_last_label_time() ? monitor.last_label_time() : monitor.create_time())
          .seconds());
}

absl::Status AddModelMetrics(const Backend& backend, MetricSet& metrics) {
  // Nothing limits the number of models, so their series are limited here.
  constexpr size_t kMostModels = 1000;
  RB_ASSIGN_OR_RETURN(const auto bodies, backend.resources.Newest("models", kMostModels));
  for (const std::string& body : bodies) {
    v1::Model model;
    // An imported file may carry the certificate of another model.
    if (!model.ParseFromString(body) || !model.has_certificate() ||
        model.certificate().model_digest() != model.digest()) {
      continue;
    }
    metrics.Add("model_auc_lower_bound", "The certified lower bound on a stored model's AUC.",
                {{"model", std::string(IdOf(model.name()))},
                 {"imported", model.certificate_imported() ? "true" : "false"}},
                model.certificate().auc_lower_bound());
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> ScrapeMetrics(Application& application) {
  const Backend& backend = application.backend();
  MetricSet metrics;
  metrics.Add("build_info", "The server's version.", {{"version", RANKBOUND_VERSION}}, 1);
  metrics.AddCount("memory_used_bytes", "Charged to the memory budget.", {}, backend.memory.used());
  metrics.AddCount("memory_budget_bytes", "The memory budget.", {}, backend.memory.limit());
  for (const auto& monitor : application.monitors().Snapshots()) {
    AddMonitorMetrics(*monitor, metrics);
  }
  if (backend.store.CheckStateful().ok()) RB_RETURN_IF_ERROR(AddModelMetrics(backend, metrics));
  return std::move(metrics).Serialize(application.calls().CollectMetrics());
}

}  // namespace rankbound::server
