#include "server/report/comparison_report.h"

#include <fmt/core.h>

#include "server/report/figures.h"
#include "server/report/methods.h"
#include "server/report/result_plots.h"
#include "server/report/summaries.h"
#include "server/report/text_layout.h"

namespace rankbound::server {
namespace {

std::string PairedTestText(const v1::CompareResponse& response) {
  if (!response.has_delong()) return "";
  return fmt::format("{}, which is approximate, gives z = {:.2f} and a two-sided p {}.",
                     ApproximateTestName(response), response.delong().z(),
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

void AddComparison(const v1::CompareResponse& response, Page& page) {
  page.Lead(response.summary(), ToneOf(response.verdict()));
  page.Warnings(Sentences(response.warnings()));
  AddAskedSections(response, page);
  AddBackground(BackgroundOf(response), page);
}

}  // namespace

std::string DetailsOf(const v1::CompareResponse& response) {
  const v1::Figure& difference = response.figures(0);
  v1::InputSummary both = response.input();
  both.set_censored_rows(both.censored_rows() + response.baseline_input().censored_rows());
  return RowCountsText(response, both) + "." + (response.has_delong() ? " " : "") +
         PairedTestText(response) + "\n" + TextTable(IntervalList(difference).rows()) +
         TextTable(RankingTable(response)) + "  " + RankingCaption(response) + "\n" +
         SegmentText(response.segments(), difference) +
         TextRemarks(Sentences(response.notes()), Sentences(difference.guaranteed().assumptions()));
}

std::string ApproximateTestName(const v1::CompareResponse& response) {
  const bool is_delongs = response.input().group_count() == 0 && !response.input().has_horizon() &&
                          response.scorers(0).figure().id() == "auc";
  if (response.delong().method().starts_with("shared-"))
    return fmt::format("{} test for samples that share subjects", is_delongs ? "DeLong's" : "The");
  return fmt::format("{} {} test", is_delongs ? "DeLong's" : "The",
                     response.has_baseline_input() ? "unpaired" : "paired");
}

void AddAskedSections(const v1::CompareResponse& response, Page& page) {
  const v1::Figure& difference = response.figures(0);
  page.Section(DifferenceTitle(response), [&] {
    IntervalList intervals(difference);
    page.Table(intervals.rows());
    intervals.plot().axis_title = DifferenceTitle(response);
    page.Figure(intervals.plot(), PairedTestText(response));
  });
  page.Section(response.has_baseline_input() ? "Each sample" : "Each scorer", [&] {
    page.Table(RankingTable(response));
    page.Paragraph(RankingCaption(response));
  });
  page.Section("Decision curve", [&] { page.Figures(DecisionCurvesOf(response)); });
  AddSegmentSection(response.segments(), difference, response.input().by(), page);
}

Background BackgroundOf(const v1::CompareResponse& response) {
  Background background{.curves = CurvesOf(response),
                        .assumptions = Sentences(response.figures(0).guaranteed().assumptions()),
                        .notes = Sentences(response.notes())};
  if (!response.has_baseline_input()) {
    const std::string rows = RowCountsText(response, response.input());
    background.inputs = {{"Input", InputFacts(response.input(), rows)}};
    return background;
  }
  for (const v1::RankedScorer& sample : response.scorers()) {
    const v1::InputSummary& input =
        background.inputs.empty() ? response.input() : response.baseline_input();
    std::string rows = RowCountsText(sample, input);
    if (sample.name() != input.source()) rows += " in " + sample.name();
    background.inputs.push_back({"Input: " + sample.name(), InputFacts(input, rows)});
  }
  return background;
}

std::string ReportOf(const v1::CompareResponse& response) {
  return PageOn(
      response.scorers_size() > 2
          ? fmt::format("Comparison of {} scorers", response.scorers_size())
          : fmt::format("Comparison of {} with {}", response.score_a(), response.score_b()),
      response, AddComparison);
}

}  // namespace rankbound::server
