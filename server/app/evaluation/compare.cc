#include <algorithm>
#include <cmath>

#include "core/base/normal.h"
#include "core/base/status.h"
#include "server/app/common/conversions.h"
#include "server/app/evaluation/auc_figures.h"
#include "server/app/evaluation/contest.h"
#include "server/app/evaluation/curve_figures.h"
#include "server/app/evaluation/evaluator.h"
#include "server/app/evaluation/read_rows.h"
#include "server/app/evaluation/remarks.h"
#include "server/app/evaluation/segments.h"
#include "server/report/comparison_report.h"
#include "server/report/summaries.h"

namespace rankbound::server {
namespace {

// `tests` is the number of pairs that could have been tested.
v1::PairedTest PairedTestOf(const v1::Figure& difference, double tests) {
  const v1::Bound& bound = difference.approximate();
  v1::PairedTest test;
  test.set_lower(bound.lower());
  test.set_upper(bound.upper());
  test.set_method(bound.method());
  test.set_confidence(bound.confidence());
  test.set_sides(bound.sides());
  test.set_kind(bound.kind());
  *test.mutable_assumptions() = bound.assumptions();
  *test.mutable_assumption_ids() = bound.assumption_ids();
  test.set_standard_error(difference.standard_error());
  test.set_z(difference.value() / difference.standard_error());
  test.set_p_value(std::min(1.0, 2 * NormalCdf(-std::abs(test.z())) * tests));
  return test;
}

// The difference leads the figures, and has fields of its own too.
void AddDifference(v1::Figure difference, const Contest& contest, v1::CompareResponse& response) {
  response.set_difference(difference.value());
  if (difference.has_guaranteed()) *response.mutable_guaranteed() = difference.guaranteed();
  if (difference.has_approximate()) {
    *response.mutable_delong() = PairedTestOf(difference, contest.among_pairs().parts);
  }
  if (difference.has_gate()) *response.mutable_gate() = difference.gate();
  response.set_verdict(difference.verdict());
  *response.add_figures() = std::move(difference);
}

absl::Status AddScorers(const v1::CompareRequest& request, const Contest& contest,
                        const std::vector<ScorerEstimate>& estimates, Work& work,
                        v1::CompareResponse& response) {
  RB_ASSIGN_OR_RETURN(std::vector<v1::RankedScorer> scorers,
                      contest.AssessScorers(response.figures(0)));
  for (size_t place = 0; place < scorers.size(); ++place) {
    v1::RankedScorer& scorer = *response.add_scorers() = std::move(scorers[place]);
    const v1::Figure& auc = scorer.figure();
    scorer.set_auc(auc.value());
    if (auc.has_guaranteed()) *scorer.mutable_guaranteed() = auc.guaranteed();
    if (auc.has_approximate()) *scorer.mutable_delong() = auc.approximate();
    if (!request.curve() && !request.report()) continue;
    RB_ASSIGN_OR_RETURN(*scorer.mutable_curve(),
                        PlottedCurve(estimates[contest.ranking()[place]], contest.among_scorers(),
                                     request.lower_is_positive(), work));
  }
  return absl::OkStatus();
}

Contest ContestOfAucs(const ScoredRows& rows, const std::vector<ScorerEstimate>& estimates,
                      Delta delta, Work& work) {
  std::vector<Contest::Entry> entries;
  for (int index = 0; index < std::ssize(estimates); ++index) {
    entries.push_back({rows.input.scores(index), AucFigure(estimates[index])});
  }
  const auto difference = [&estimates, &work](int a, int b, Delta each) {
    return AucDifferenceFigure(estimates[a], estimates[b], each, work);
  };
  return {std::move(entries), difference, delta};
}

}  // namespace

absl::StatusOr<v1::CompareResponse> Evaluator::Compare(RequestStream<v1::CompareRequest>& requests,
                                                       Work& work) {
  const v1::CompareRequest& request = requests.first();
  RB_ASSIGN_OR_RETURN(const Delta delta, DeltaOf(request));
  if (!(request.margin() >= 0 && request.margin() < 1)) {
    return InvalidArgument(
        "`margin` is {}, but must be from 0 to below 1: how much AUC A may lack, such as 0.01",
        request.margin());
  }
  RB_ASSIGN_OR_RETURN(ScoredRows rows, ReadRows(requests, backend_, work));
  if (request.has_margin()) {
    RB_RETURN_IF_ERROR(CheckGateIsPossible(rows.design(), "`margin`"));
    if (rows.scores.size() > 2) {
      return InvalidArgument("`margin` takes two scorers: first the challenger, then the champion");
    }
  }
  std::vector<ScorerEstimate> estimates;
  for (const std::vector<double>& scores : rows.scores) {
    RB_ASSIGN_OR_RETURN(ScorerEstimate estimate, ScorerEstimate::Of(scores, rows.design(), work));
    WarnOfScorer(rows.input.scores(static_cast<int>(estimates.size())), estimate, rows);
    estimates.push_back(std::move(estimate));
  }

  v1::CompareResponse response;
  const ClassCounts counts = CountClasses(rows);
  response.set_positive_count(counts.positives);
  response.set_negative_count(counts.negatives);
  const Contest contest = ContestOfAucs(rows, estimates, delta, work);
  response.set_score_a(rows.input.scores(contest.a()));
  response.set_score_b(rows.input.scores(contest.b()));
  Question question{.delta = contest.among_pairs()};
  if (request.has_margin()) question.at_least = 0 - request.margin();
  RB_ASSIGN_OR_RETURN(v1::Figure difference, contest.AssessPair(question.at_least));
  AddDifference(std::move(difference), contest, response);
  RB_RETURN_IF_ERROR(AddScorers(request, contest, estimates, work, response));

  const auto assess_segment = [&](const ScoredRows& part,
                                  const Question& asked) -> absl::StatusOr<v1::Figure> {
    RB_ASSIGN_OR_RETURN(const auto a,
                        ScorerEstimate::Of(part.scores[contest.a()], part.design(), work));
    RB_ASSIGN_OR_RETURN(const auto b,
                        ScorerEstimate::Of(part.scores[contest.b()], part.design(), work));
    RB_ASSIGN_OR_RETURN(const Figure own, AucDifferenceFigure(a, b, asked.delta.each(), work));
    return Assess(own, asked);
  };
  RB_ASSIGN_OR_RETURN(*response.mutable_segments(),
                      AssessSegments(rows, question, assess_segment, backend_.limits, work));
  for (v1::Segment& segment : *response.mutable_segments()) {
    if (segment.has_value()) segment.set_difference(segment.value());
  }

  NoteDesign(rows);
  if (!response.has_delong()) rows.notes.emplace_back(kNoDeLongNote);
  MoveRemarks(rows, response);
  response.set_summary(SummaryOf(response));
  if (request.details()) response.set_details(DetailsOf(response));
  if (request.report()) response.set_report_html(ReportOf(response));
  return response;
}

}  // namespace rankbound::server
