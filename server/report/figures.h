#ifndef RANKBOUND_SERVER_REPORT_FIGURES_H_
#define RANKBOUND_SERVER_REPORT_FIGURES_H_

#include <string>
#include <vector>

#include "core/base/rounding.h"
#include "rankbound/v1/evaluation.pb.h"
#include "server/report/page.h"
#include "server/report/phrases.h"

// Parts that the texts and pages about scores share. `AnyBound` is a Bound or a PairedTest.
namespace rankbound::server {

// How many decimals a response's figures get.
template <typename Response>
int DecimalsOf(const Response& response) {
  if (response.has_guaranteed()) {
    const v1::Bound& bound = response.guaranteed();
    if constexpr (requires { response.auc(); }) {
      if (bound.sides() == v1::SIDES_LOWER) return DecimalsFor({bound.lower(), response.auc()});
      if (bound.sides() == v1::SIDES_UPPER) return DecimalsFor({response.auc(), bound.upper()});
    }
    return DecimalsFor({bound.lower(), bound.upper()});
  }
  return DecimalsFor({response.delong().lower(), response.delong().upper()});
}

// Such as "0.809 to 0.848", or nothing for a bound that is not set.
template <typename AnyBound>
std::string RangeText(const AnyBound& bound, int decimals) {
  if (bound.method().empty()) return "";
  return RangeText(Interval{bound.lower(), bound.upper()}, decimals);
}

// Intervals for one quantity, as a table and as a plot.
class IntervalList {
 public:
  IntervalList(double estimate, int decimals) : estimate_(estimate), decimals_(decimals) {}

  // Skips a bound that is not set.
  template <typename AnyBound>
  void Add(const std::string& name, const AnyBound& bound) {
    if (bound.method().empty()) return;
    const bool is_guaranteed = bound.kind() != v1::GUARANTEE_KIND_APPROXIMATE;
    if (rows_.empty())
      rows_.push_back({Percent(bound.confidence()) + " interval", "Range", "Kind", "Method"});
    rows_.push_back({name, RangeText(bound, decimals_),
                     is_guaranteed ? "guaranteed" : "approximate", bound.method()});
    plot_.rows.push_back({name, estimate_, {bound.lower(), bound.upper()}, is_guaranteed});
  }

  const Page::Rows& rows() const { return rows_; }
  IntervalPlot& plot() { return plot_; }

 private:
  double estimate_;
  int decimals_;
  Page::Rows rows_;
  IntervalPlot plot_;
};

using SegmentList = google::protobuf::RepeatedPtrField<v1::Segment>;

// `quantity` is "AUC" or "Difference". Nothing if there are no segments.
Page::Rows SegmentTable(const SegmentList& segments, const std::string& quantity, int decimals);
void AddSegmentSection(const SegmentList& segments, const std::string& quantity, int decimals,
                       std::optional<double> reference, Page& page);

void AddInputSection(const v1::InputSummary& input, int64_t positives, int64_t negatives,
                     Page& page);

RocPlot::Series SeriesOf(const std::string& name, const v1::RocCurve& curve);
v1::Tone ToneOf(v1::Verdict verdict);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_FIGURES_H_
