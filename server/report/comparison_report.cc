#include "server/report/comparison_report.h"

#include <fmt/core.h>

#include "server/report/figures.h"
#include "server/report/methods.h"
#include "server/report/summaries.h"
#include "server/report/text_layout.h"

namespace rankbound::server {
namespace {

std::string PairedTestText(const v1::CompareResponse& response) {
  if (!response.has_delong()) return "";
  return fmt::format(
      "{} {} test, which is approximate, gives z = {:.2f} and a two-sided p {}.",
      response.input().group_count() > 0 || response.scorers(0).figure().id() != "auc" ? "The"
                                                                                       : "DeLong's",
      response.has_baseline_input() ? "unpaired" : "paired", response.delong().z(),
      PValueText(response.delong().p_value()));
}

Page::Rows RankingTable(const v1::CompareResponse& response) {
  const int decimals = DecimalsOf(response.figures(0));
  const bool has_samples = response.has_baseline_input();
  Page::Rows rows = {{has_samples ? "Sample" : "Scorer", "Positives", "Negatives",
                      TitleOf(response.scorers(0).figure()), "Guaranteed range",
                      "Approximate range", "Behind the first by"}};
  for (const v1::RankedScorer& scorer : response.scorers()) {
    const v1::Figure& figure = scorer.figure();
    rows.push_back({scorer.name(), has_samples ? WithCommas(scorer.positive_count()) : "",
                    has_samples ? WithCommas(scorer.negative_count()) : "",
                    Rounded(figure.value(), decimals), RangeText(figure.guaranteed(), decimals),
                    RangeText(figure.approximate(), decimals),
                    response.scorers_size() > 2 ? RangeText(scorer.behind_best(), decimals) : ""});
  }
  return rows;
}

std::string RankingCaption(const v1::CompareResponse& response) {
  return response.has_baseline_input() ? "The confidence is for both samples at once."
                                       : "The confidence is for all scorers at once.";
}

void AddComparedCurves(const v1::CompareResponse& response, Page& page) {
  if (!response.scorers(0).has_curve()) return;
  RocPlot plot;
  for (const v1::RankedScorer& scorer : response.scorers()) {
    plot.series.push_back(SeriesOf(scorer.name(), scorer.curve()));
  }
  const v1::RocCurve& first = response.scorers(0).curve();
  page.Figure(
      plot, std::string(plot.series.size() > 6 ? "The first six ROC curves." : "ROC curves.") +
                (first.has_band()
                     ? fmt::format(
                           " With {} confidence each true curve lies in its shaded band. Two bands "
                           "can overlap even when the difference between the AUCs is clear.",
                           Percent(first.band().confidence()))
                     : ""));
}

}  // namespace

std::string DetailsOf(const v1::CompareResponse& response) {
  const v1::Figure& difference = response.figures(0);
  return ClassCountsText(response.positive_count(), response.negative_count()) + "." +
         (response.has_delong() ? " " : "") + PairedTestText(response) + "\n" +
         TextTable(IntervalList(difference).rows()) + TextTable(RankingTable(response)) + "  " +
         RankingCaption(response) + "\n" + SegmentText(response.segments(), difference) +
         TextRemarks(Sentences(response.notes()), Sentences(difference.guaranteed().assumptions()));
}

void AddResult(const v1::CompareResponse& response, Page& page) {
  const v1::Figure& difference = response.figures(0);
  page.Lead(response.summary(), ToneOf(response.verdict()));
  page.Warnings(Sentences(response.warnings()));

  page.Heading(DifferenceTitle(response));
  IntervalList intervals(difference);
  page.Table(intervals.rows());
  intervals.plot().reference = ThresholdOf(difference).value_or(0);
  if (!difference.has_gate()) intervals.plot().reference_name = "equal at";
  page.Figure(intervals.plot(), PairedTestText(response));

  page.Heading(response.has_baseline_input() ? "Each sample" : "Each scorer");
  page.Table(RankingTable(response));
  page.Paragraph(RankingCaption(response));
  AddComparedCurves(response, page);
  AddSegmentSection(response.segments(), difference, page);
  page.List("What the guarantee assumes", Sentences(difference.guaranteed().assumptions()));
  page.List("Notes", Sentences(response.notes()));
  const auto rows_of = [](const auto& counted) {
    return ClassCountsText(counted.positive_count(), counted.negative_count());
  };
  if (!response.has_baseline_input()) {
    AddInputSection("Input", response.input(), rows_of(response), page);
    return;
  }
  AddInputSection("Input: " + response.score_a(), response.input(), rows_of(response.scorers(0)),
                  page);
  AddInputSection("Input: " + response.score_b(), response.baseline_input(),
                  rows_of(response.scorers(1)), page);
}

std::string ReportOf(const v1::CompareResponse& response) {
  return PageOn(
      response.scorers_size() > 2
          ? fmt::format("Comparison of {} scorers", response.scorers_size())
          : fmt::format("Comparison of {} with {}", response.score_a(), response.score_b()),
      response, AddResult);
}

}  // namespace rankbound::server
