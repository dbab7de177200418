#include "server/report/monitor_phrases.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/status.h"
#include "proto/text/view_text.h"
#include "server/report/phrases.h"

namespace rankbound::server {

std::vector<const v1::Reading*> ReadingsOf(const v1::Monitor& monitor) {
  std::vector<const v1::Reading*> readings = {&monitor.overall()};
  for (const v1::Reading& reading : monitor.segments()) readings.push_back(&reading);
  for (const v1::Reading& reading : monitor.versions()) readings.push_back(&reading);
  return readings;
}

std::string TrackText(const v1::Reading& reading) {
  if (!reading.version().empty()) return "version " + Quoted(reading.version());
  return reading.segment().empty() ? "" : "segment " + Quoted(reading.segment());
}

std::string MonitoredFigureText(std::string_view id) {
  if (id == "observed_over_expected") return "ratio of observed to expected positives";
  return id == "auc" ? "AUC" : std::string(id);
}

std::string EstimateText(bool is_defined, double auc, double lower, double upper) {
  return is_defined ? fmt::format("{} ({})", Rounded(auc), RangeText({lower, upper}, 3))
                    : "none yet";
}

std::string RecentAucText(const v1::Reading& reading) {
  return EstimateText(reading.has_recent_auc(), reading.recent_auc(), reading.recent_lower(),
                      reading.recent_upper());
}

int64_t AgeOfRecentAuc(const v1::Monitor& monitor, const v1::Reading& reading) {
  constexpr int64_t kSecondsInADay = 86'400;
  if (!reading.has_recent_auc()) return 0;
  // A description has no clock, so the last arrival stands for the present.
  const int64_t age =
      std::max(monitor.last_score_time().seconds(), monitor.last_label_time().seconds()) -
      reading.recent_end().seconds();
  const int64_t usual = 2 * std::max(monitor.settings().window().seconds(), kSecondsInADay);
  return age < usual ? 0 : age / kSecondsInADay;
}

std::string RecentAucSentence(std::string_view opening, const v1::Monitor& monitor,
                              const v1::Reading& reading) {
  const int64_t age = AgeOfRecentAuc(monitor, reading);
  const bool is_biased = reading.selective_labels() || reading.selective_so_far();
  return fmt::format("{} {}{}, in the {}rows from {} to {} UTC{}.", opening, RecentAucText(reading),
                     reading.recent_provisional() ? ", provisional" : "",
                     is_biased ? "labelled " : "", TimeAsText(reading.recent_start()),
                     TimeAsText(reading.recent_end()),
                     age > 0 ? ", which are at least " + CountText(age, "day") + " old" : "");
}

}  // namespace rankbound::server
