#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/distributions.h"
#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/figure/auc.h"
#include "core/figure/ranking.h"
#include "server/app/common/conversions.h"
#include "server/app/evaluation/evaluator.h"
#include "server/app/evaluation/figure_message.h"
#include "server/app/evaluation/plotted_curves.h"
#include "server/app/evaluation/probability_figures.h"
#include "server/app/evaluation/read_rows.h"
#include "server/app/evaluation/remarks.h"
#include "server/app/evaluation/scorers.h"
#include "server/app/evaluation/segments.h"
#include "server/app/evaluation/two_samples.h"
#include "server/report/comparison_report.h"
#include "server/report/summaries.h"

namespace rankbound::server {
namespace {

// It lacks its p-value.
v1::PairedTest PairedTestOf(const v1::Figure& difference) {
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
  return test;
}

// The difference leads the figures, and has fields of its own too. `tail` gives the chance that the
// test's statistic exceeds a value.
void AddDifference(v1::Figure difference, absl::FunctionRef<double(double)> tail,
                   v1::CompareResponse& response) {
  response.set_difference(difference.value());
  if (difference.has_guaranteed()) *response.mutable_guaranteed() = difference.guaranteed();
  if (difference.has_approximate()) {
    v1::PairedTest& test = *response.mutable_delong() = PairedTestOf(difference);
    test.set_p_value(std::min(1.0, 2 * tail(std::abs(test.z()))));
  }
  if (difference.has_gate()) *response.mutable_gate() = difference.gate();
  response.set_verdict(difference.verdict());
  *response.add_figures() = std::move(difference);
}

void Finish(ScoredRows& rows, v1::CompareResponse& response) {
  for (v1::RankedScorer& scorer : *response.mutable_scorers()) {
    const v1::Figure& auc = scorer.figure();
    if (auc.id() != "auc" && auc.id() != "concordance") continue;
    if (auc.has_guaranteed()) *scorer.mutable_guaranteed() = auc.guaranteed();
    if (auc.has_approximate()) *scorer.mutable_delong() = auc.approximate();
  }
  if (!response.has_delong() && response.scorers(0).figure().id() == "auc")
    rows.notes.emplace_back(kNoDeLongNote);
  MoveRemarks(rows, response);
}

absl::StatusOr<Question> QuestionOf(const v1::CompareRequest& request, const SharedDelta& delta,
                                    const AskedFigure& asked, const ScoredRows& rows) {
  if (!rows.segments.empty() && !asked.applies_to_a_segment())
    return InvalidArgument(
        "a stated `prevalence` is not that of a segment; leave it out, or leave out `by`");
  RB_RETURN_IF_ERROR(CheckHasSegments(request.every_segment(), rows));
  if (!request.has_margin()) {
    if (request.every_segment()) return InvalidArgument("`every_segment=true` needs `margin`");
    return Question{delta};
  }
  if (rows.scores.size() > 2) {
    return InvalidArgument("`margin` takes two scorers: first the challenger, then the champion");
  }
  if (asked.kind->has(FigureKind::kNeitherEndIsBetter)) {
    return InvalidArgument(
        "neither a higher nor a lower {} is better, so `margin` does not apply; put a gate on each "
        "scorer's own with `require`",
        asked.kind->name);
  }
  const bool is_ceiling = asked.kind->has(FigureKind::kLessIsBetter);
  return Question{.delta = delta,
                  .gate = Gate{is_ceiling ? request.margin() : 0 - request.margin(), is_ceiling},
                  .ways_to_fail = rows.segments.empty() ? 1 : 2};
}

absl::Status AddScorers(const v1::CompareRequest& request, const ScoredRows& rows,
                        const AskedFigure& compared, const Ranking& ranking, const Scorers& scorers,
                        v1::CompareResponse& response) {
  const int count = std::ssize(ranking.order());
  while (response.scorers_size() < count) response.add_scorers();
  const auto add_bounds = [&](int rank) -> absl::Status {
    const int index = ranking.order()[rank];
    v1::RankedScorer& scorer = *response.mutable_scorers(rank);
    RB_ASSIGN_OR_RETURN(*scorer.mutable_figure(),
                        Assess(ranking.figure(index), {ranking.among_scorers()}));
    if (rank == 0 || !ranking.pair().guaranteed) return absl::OkStatus();
    RB_ASSIGN_OR_RETURN(const Bound behind, ranking.BehindBest(index));
    *scorer.mutable_behind_best() = ToProto(behind);
    return absl::OkStatus();
  };
  // Other figures keep what they have worked out in their scorers, which are for one thread.
  std::vector<absl::Status> statuses(count, absl::ResourceExhaustedError(""));
  if (compared.is_auc() && rows.is_pooled())
    ParallelFor(count, [&](size_t rank) { statuses[rank] = add_bounds(static_cast<int>(rank)); });
  for (int rank = 0; rank < count; ++rank) {
    // Memory that did not suffice for several at once may do for one.
    RB_RETURN_IF_ERROR(absl::IsResourceExhausted(statuses[rank]) ? add_bounds(rank)
                                                                 : statuses[rank]);
    const int index = ranking.order()[rank];
    v1::RankedScorer& scorer = *response.mutable_scorers(rank);
    scorer.set_name(rows.input.scores(index));
    scorer.set_auc(scorers.Auc(index).value);
    if (request.has_net_benefit()) {
      *scorer.mutable_decision_curve() = PlottedDecisionCurve(
          rows, index, compared.terms.prevalence, {request.net_benefit()}, {&scorer.figure()});
    }
    if (!rows.is_pooled() || (!request.curve() && !request.report())) continue;
    RB_ASSIGN_OR_RETURN(
        *scorer.mutable_curve(),
        PlottedCurve(*scorers.pooled(index), ranking.among_scorers(), IsTurned(rows.input, index)));
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::CompareResponse> CompareRows(const v1::CompareRequest& request, ScoredRows& rows,
                                                Delta delta, const Backend& backend, Work& work) {
  std::vector<int> all(rows.scores.size());
  std::iota(all.begin(), all.end(), 0);
  RB_ASSIGN_OR_RETURN(const auto scorers, Scorers::Of(rows, all, backend.limits, work));
  std::vector<bool> is_turned;
  is_turned.reserve(all.size());
  for (const int index : all) is_turned.push_back(IsTurned(rows.input, index));
  RB_ASSIGN_OR_RETURN(const AskedFigure compared, ComparedFigure(request, is_turned));
  if (all.size() > 2 && compared.kind->has(FigureKind::kNeitherEndIsBetter)) {
    return InvalidArgument(
        "neither a higher nor a lower {} is better, so it cannot rank scorers; compare two",
        compared.kind->name);
  }
  std::vector<Figure> figures(all.size());
  for (const int index : all) {
    RB_ASSIGN_OR_RETURN(figures[index], scorers->Measure(index, compared));
  }
  const auto difference_of = [&](int a, int b, Delta each) {
    return scorers->Difference(a, b, compared, each);
  };
  RB_ASSIGN_OR_RETURN(const Ranking ranking, Ranking::Of(std::move(figures), difference_of, delta));

  v1::CompareResponse response;
  SetCounts(CountClassesOnce(rows), response);
  response.set_score_a(rows.input.scores(ranking.a()));
  response.set_score_b(rows.input.scores(ranking.b()));
  RB_ASSIGN_OR_RETURN(Question question,
                      QuestionOf(request, ranking.among_pairs(), compared, rows));
  question.labels_are_random = compared.kind->has(FigureKind::kUsesPrevalence);
  RB_ASSIGN_OR_RETURN(v1::Figure difference, Assess(ranking.pair(), question));
  // Any of the pairs could have been the one that is tested.
  AddDifference(
      std::move(difference), [&](double z) { return NormalCdf(-z) * question.delta.parts; },
      response);
  RB_RETURN_IF_ERROR(AddScorers(request, rows, compared, ranking, *scorers, response));

  const auto assess = [&](const ScoredRows& part, const Question& asked,
                          v1::Segment& segment) -> absl::Status {
    RB_ASSIGN_OR_RETURN(const auto pair,
                        Scorers::Of(part, {ranking.a(), ranking.b()}, backend.limits, work));
    RB_ASSIGN_OR_RETURN(const Figure own, pair->Difference(0, 1, compared, asked.delta.each()));
    segment.set_difference(own.value);
    return AssessInto(own, asked, segment);
  };
  RB_ASSIGN_OR_RETURN(*response.mutable_segments(),
                      AssessSegments(rows, question, assess, backend.limits, work));
  scorers->Remark(rows);
  Finish(rows, response);
  return response;
}

absl::StatusOr<v1::CompareResponse> CompareScorers(RequestStream<v1::CompareRequest>& requests,
                                                   Delta delta, const Backend& backend,
                                                   Work& work) {
  RB_ASSIGN_OR_RETURN(ScoredRows rows, ReadRows(requests, backend, work));
  absl::StatusOr<v1::CompareResponse> response =
      CompareRows(requests.first(), rows, delta, backend, work);
  RB_RETURN_IF_ERROR(rows.WithFindings(response.status()));
  return response;
}

absl::StatusOr<v1::CompareResponse> CompareTwoSamples(RequestStream<v1::CompareRequest>& requests,
                                                      Delta delta, const Backend& backend,
                                                      Work& work) {
  const v1::CompareRequest& request = requests.first();
  RB_ASSIGN_OR_RETURN(auto samples, ReadTwoSamples(requests, backend, work));
  RB_ASSIGN_OR_RETURN(const AskedFigure compared,
                      ComparedFigure(request, {IsTurned(samples[0].rows.input, 0),
                                               IsTurned(samples[1].rows.input, 0)}));
  RB_ASSIGN_OR_RETURN(const Question question,
                      QuestionOf(request, {delta}, compared, samples[0].rows));
  v1::CompareResponse response;
  response.set_score_a(samples[0].name);
  response.set_score_b(samples[1].name);
  RB_ASSIGN_OR_RETURN(
      SampleComparison comparison,
      CompareSamples(samples, compared, question, request.curve() || request.report(),
                     backend.limits, work, response));
  AddDifference(std::move(comparison.difference),
                std::bind_front(StudentTail, comparison.degrees_of_freedom), response);
  SetCounts({response.scorers(0).positive_count() + response.scorers(1).positive_count(),
             response.scorers(0).negative_count() + response.scorers(1).negative_count()},
            response);
  *response.mutable_baseline_input() = samples[1].rows.input;
  Finish(samples[0].rows, response);
  return response;
}

}  // namespace

absl::StatusOr<v1::CompareResponse> Evaluator::Compare(RequestStream<v1::CompareRequest>& requests,
                                                       Work& work) {
  const v1::CompareRequest& request = requests.first();
  RB_ASSIGN_OR_RETURN(const Delta delta, DeltaOf(request));
  if (!(request.margin() >= 0 && request.margin() < 1)) {
    return InvalidArgument(
        "`margin` is {}, but must be at least 0 and below 1; it says how much the first may be "
        "worse than the second, such as 0.01",
        request.margin());
  }
  const bool has_two_samples = request.has_baseline() || !request.between().empty();
  RB_ASSIGN_OR_RETURN(
      v1::CompareResponse response,
      (has_two_samples ? CompareTwoSamples : CompareScorers)(requests, delta, backend_, work));
  response.set_verdict(WithParts(response.verdict(), response.segments(), request.every_segment()));
  *response.mutable_input()->mutable_where() = request.table().options().where();
  if (request.no_bands()) {
    for (v1::RankedScorer& scorer : *response.mutable_scorers()) {
      if (scorer.has_curve()) ClearBand(*scorer.mutable_curve());
    }
  }
  response.set_summary(SummaryOf(response, request.every_segment()));
  if (request.details()) response.set_details(DetailsOf(response));
  if (request.report()) response.set_report_html(ReportOf(response));
  return response;
}

}  // namespace rankbound::server
