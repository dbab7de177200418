#ifndef RANKBOUND_SERVER_APP_METRICS_SCRAPE_H_
#define RANKBOUND_SERVER_APP_METRICS_SCRAPE_H_

#include <string>

#include "absl/status/statusor.h"

namespace rankbound::server {

class Application;

// Everything for Prometheus, in its text format. A figure that is undefined has no series, since a
// NaN would clear a firing alert. docs/monitoring.md lists the metrics.
absl::StatusOr<std::string> ScrapeMetrics(Application& application);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_METRICS_SCRAPE_H_
