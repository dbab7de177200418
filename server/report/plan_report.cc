#include "server/report/plan_report.h"

#include <fmt/core.h>

#include <string>

#include "core/base/rounding.h"
#include "server/report/text_layout.h"

namespace rankbound::server {
namespace {

std::string PlannedTruthText(const SampleSizeQuestion& question) {
  if (!question.rival) return fmt::format("the true AUC is {}", question.expected_auc);
  return fmt::format("the true AUCs are {} and {}, and the scorers have a correlation of {}",
                     question.expected_auc, question.rival->auc, question.rival->correlation);
}

std::string PlannedGoalText(const SampleSizeQuestion& question, Delta delta) {
  const std::string confidence = Percent(delta.confidence());
  if (question.width) {
    return fmt::format("giving a guaranteed {} interval{} that is at most {} wide", confidence,
                       question.rival ? " for the difference" : "", *question.width);
  }
  const std::string claim =
      !question.rival ? fmt::format("it is at least {}", question.at_least)
      : question.rival->margin > 0
          ? fmt::format("the first is at most {} worse than the second", question.rival->margin)
          : "the first is no worse than the second";
  return fmt::format("showing, with {} confidence, that {}", confidence, claim);
}

}  // namespace

void DescribePlan(const SampleSizeQuestion& question, bool is_correlation_stated, SampleSize size,
                  Delta delta, v1::PlanSampleSizeResponse& response) {
  response.set_summary(fmt::format(
      "About {} rows are needed ({} positive, {} negative). If {}, that many rows have a chance of "
      "{} of {}.{}",
      WithCommas(size.positives + size.negatives), WithCommas(size.positives),
      WithCommas(size.negatives), PlannedTruthText(question), Percent(question.power),
      PlannedGoalText(question, delta),
      question.rival && !is_correlation_stated
          ? " No correlation was stated, so this takes the cautious value of 0. Scorers that agree "
            "with each other need fewer rows."
          : ""));
  response.add_assumptions(
      "Scores rank like two normal distributions of equal variance. A scorer that misses some "
      "positives entirely needs more rows.");
  if (question.rival) {
    response.add_assumptions(
        "Both scorers score the same rows. The correlation is that of their scores among the "
        "positives, and likewise among the negatives. Over all rows together it is usually "
        "higher.");
  }
  response.add_assumptions(
      "Rows are independent, and are collected until both counts are reached.");
  response.add_assumptions(
      question.width ? "The interval is worked out only once, when the sample is complete."
                     : "The gate is tested only once, when the sample is complete.");
  Sections sections;
  *AddSection("The forecast assumes:", {}, sections).mutable_items() = response.assumptions();
  response.set_details(SectionsAsText(sections));
}

}  // namespace rankbound::server
