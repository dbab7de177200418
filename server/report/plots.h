#ifndef RANKBOUND_SERVER_REPORT_PLOTS_H_
#define RANKBOUND_SERVER_REPORT_PLOTS_H_

#include <optional>
#include <string>
#include <vector>

#include "core/base/delta.h"
#include "core/interval/roc_band.h"
#include "core/metric/roc.h"

namespace rankbound::server {

struct RocPlot {
  struct Series {
    std::string name;
    RocCurve curve;  // Thinned.
    RocBand band;    // May be empty.
  };

  // The first six are drawn, each in a colour and a dash of its own.
  std::vector<Series> series;
  // The points then hold the sensitivity in `fpr` and the precision in `tpr`.
  std::optional<double> prevalence_of_precision_curve;
};

// Intervals side by side on one axis.
struct IntervalPlot {
  struct Row {
    std::string name;
    double estimate = 0;
    Interval interval;
    bool is_guaranteed = true;  // Otherwise it is drawn dashed.
  };

  std::vector<Row> rows;
  std::optional<double> reference;  // A vertical line, labelled with its name and its value.
  std::string reference_name = "threshold";
};

// Inline SVG with its names in HTML, styled by Page.
std::string ToHtml(const RocPlot& plot);
std::string ToHtml(const IntervalPlot& plot);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_PLOTS_H_
