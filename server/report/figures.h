#ifndef RANKBOUND_SERVER_REPORT_FIGURES_H_
#define RANKBOUND_SERVER_REPORT_FIGURES_H_

#include <optional>
#include <string>

#include "rankbound/v1/evaluation.pb.h"
#include "server/report/page.h"
#include "server/report/phrases.h"

// Parts that the texts and pages about scores share. None of them knows which figure it shows.
namespace rankbound::server {

// How many decimals a figure and its bounds get.
int DecimalsOf(const v1::Figure& figure);

// The figure's name at the start of a line or over a column.
std::string TitleOf(const v1::Figure& figure);

// The threshold of its gate, if it has one.
std::optional<double> ThresholdOf(const v1::Figure& figure);

// Such as "0.809 to 0.848", or nothing for a bound that is not set.
std::string RangeText(const v1::Bound& bound, int decimals);

// Intervals for one figure, as a table and as a plot. It starts with the figure's own.
class IntervalList {
 public:
  explicit IntervalList(const v1::Figure& figure);

  // Skips a bound that is not set.
  void Add(const std::string& name, const v1::Bound& bound);

  const Page::Rows& rows() const { return rows_; }
  IntervalPlot& plot() { return plot_; }

 private:
  double estimate_;
  int decimals_;
  Page::Rows rows_;
  IntervalPlot plot_;
};

using SegmentList = google::protobuf::RepeatedPtrField<v1::Segment>;

// `overall` is the same figure on all rows. Nothing if there are no segments.
Page::Rows SegmentTable(const SegmentList& segments, const v1::Figure& overall);
void AddSegmentSection(const SegmentList& segments, const v1::Figure& overall, Page& page);

void AddInputSection(const v1::InputSummary& input, int64_t positives, int64_t negatives,
                     Page& page);

RocPlot::Series SeriesOf(const std::string& name, const v1::RocCurve& curve);
v1::Tone ToneOf(v1::Verdict verdict);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_FIGURES_H_
