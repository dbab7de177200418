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

// Whether its name ends in a number, as in "AUC at time 5", so that its value cannot simply follow.
bool NameEndsInANumber(const v1::Figure& figure);
// Such as "Gini 0.644" or "AUC at time 5 = 0.782".
std::string NameAndValue(const v1::Figure& figure, double value);

// Such as "765 positive and 7,235 negative rows", with any that are censored.
std::string RowCountsText(int64_t positives, int64_t negatives, const v1::InputSummary& input);
template <typename Counted>
std::string RowCountsText(const Counted& counted, const v1::InputSummary& input) {
  return RowCountsText(counted.positive_count(), counted.negative_count(), input);
}
// Why the figures do not follow from the counts in a table. Empty if they do.
std::string CountsCaveat(const v1::InputSummary& input);

// The threshold of its gate, if it has one.
std::optional<double> ThresholdOf(const v1::Figure& figure);

// Such as "0.809 to 0.848", or nothing for a bound that is not set.
std::string RangeText(const v1::Bound& bound, int decimals);

// The guaranteed interval, or else the approximate one.
const v1::Bound& BestBoundOf(const v1::Figure& figure);

// Such as "guaranteed 95% interval" or "simultaneous approximate 95% interval".
std::string IntervalName(const v1::Bound& bound);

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

std::string SegmentName(const v1::Segment& segment);
std::string VerdictWord(v1::Verdict verdict);

// `overall` is the same figure on all rows, and `kind` is such as "segment" or "fold". Nothing if
// there are none.
Page::Rows SegmentTable(const SegmentList& segments, const v1::Figure& overall,
                        const std::string& kind = "segment");
// The same table as text, with a line on what its confidence covers.
std::string SegmentText(const SegmentList& segments, const v1::Figure& overall,
                        const std::string& kind = "segment");
// `column` is the one that makes them, if there is one.
void AddSegmentSection(const SegmentList& segments, const v1::Figure& overall,
                       const std::string& column, Page& page, const std::string& kind = "segment");

// The `figures` of all segments. Nothing if they have none.
Page::Rows SegmentFigureTable(const SegmentList& segments);

// Such as "= 0.002" or "< 1e-15".
std::string PValueText(double p_value);

v1::Tone ToneOf(v1::Verdict verdict);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_FIGURES_H_
