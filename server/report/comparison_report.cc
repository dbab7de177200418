#include "server/report/comparison_report.h"

#include <fmt/core.h>

#include "server/report/figures.h"
#include "server/report/summaries.h"
#include "server/report/text_layout.h"

namespace rankbound::server {
namespace {

std::string PairedTestText(const v1::CompareResponse& response) {
  if (!response.has_delong()) return "";
  const double p_value = response.delong().p_value();
  return fmt::format("DeLong's paired test (approximate): z = {:.2f}, two-sided p {}.",
                     response.delong().z(),
                     p_value < 1e-15 ? "< 1e-15" : fmt::format("= {:.2g}", p_value));
}

Page::Rows RankingTable(const v1::CompareResponse& response) {
  const int decimals = DecimalsOf(response.figures(0));
  Page::Rows rows = {{"Scorer", TitleOf(response.scorers(0).figure()), "Guaranteed, all at once",
                      "Approximate", "Behind the first by"}};
  for (const v1::RankedScorer& scorer : response.scorers()) {
    const v1::Figure& figure = scorer.figure();
    rows.push_back({scorer.name(), Rounded(figure.value(), decimals),
                    RangeText(figure.guaranteed(), decimals),
                    RangeText(figure.approximate(), decimals),
                    response.scorers_size() > 2 ? RangeText(scorer.behind_best(), decimals) : ""});
  }
  return rows;
}

}  // namespace

std::string DetailsOf(const v1::CompareResponse& response) {
  const v1::Figure& difference = response.figures(0);
  return ClassCountsText(response.positive_count(), response.negative_count()) + "." +
         (response.has_delong() ? " " : "") + PairedTestText(response) + "\n" +
         TextTable(IntervalList(difference).rows()) + TextTable(RankingTable(response)) +
         TextTable(SegmentTable(response.segments(), difference)) +
         TextRemarks(Sentences(response.notes()), Sentences(difference.guaranteed().assumptions()));
}

std::string ReportOf(const v1::CompareResponse& response) {
  const v1::Figure& difference = response.figures(0);
  Page page(response.scorers_size() > 2
                ? fmt::format("Comparison of {} scorers", response.scorers_size())
                : fmt::format("Comparison of {} with {}", response.score_a(), response.score_b()));
  page.Lead(response.summary(), ToneOf(difference.verdict()));
  page.Warnings(Sentences(response.warnings()));

  page.Heading(DifferenceTitle(response));
  IntervalList intervals(difference);
  page.Table(intervals.rows());
  intervals.plot().reference = ThresholdOf(difference).value_or(0);
  page.Figure(intervals.plot(), PairedTestText(response));

  page.Heading("Each scorer");
  page.Table(RankingTable(response));
  RocPlot plot;
  for (const v1::RankedScorer& scorer : response.scorers()) {
    plot.series.push_back(SeriesOf(scorer.name(), scorer.curve()));
  }
  const v1::RocCurve& first = response.scorers(0).curve();
  page.Figure(plot,
              std::string(plot.series.size() > 6 ? "The first six ROC curves." : "ROC curves.") +
                  (first.has_band()
                       ? fmt::format(" With {} confidence each true curve lies in its shaded band. "
                                     "Bands can overlap where the paired difference is clear.",
                                     Percent(first.band().confidence()))
                       : ""));
  AddSegmentSection(response.segments(), difference, page);
  page.List("What the guarantee assumes", Sentences(difference.guaranteed().assumptions()));
  page.List("Notes", Sentences(response.notes()));
  AddInputSection(response.input(), response.positive_count(), response.negative_count(), page);
  return std::move(page).Finish();
}

}  // namespace rankbound::server
