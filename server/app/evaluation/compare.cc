#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/normal.h"
#include "core/base/status.h"
#include "core/interval/difference_estimate.h"
#include "server/app/common/conversions.h"
#include "server/app/evaluation/bounds.h"
#include "server/app/evaluation/curve_figures.h"
#include "server/app/evaluation/evaluator.h"
#include "server/app/evaluation/read_rows.h"
#include "server/app/evaluation/remarks.h"
#include "server/app/evaluation/segments.h"
#include "server/report/comparison_report.h"
#include "server/report/summaries.h"

namespace rankbound::server {
namespace {

v1::PairedTest PairedTestOf(double difference, double standard_error, const RowDesign& design,
                            const SharedDelta& delta) {
  const v1::Bound bound =
      DeLongBound(difference, standard_error, design, delta, Sides::kBoth, kDifferenceRange);
  v1::PairedTest test;
  test.set_lower(bound.lower());
  test.set_upper(bound.upper());
  test.set_method(bound.method());
  test.set_confidence(bound.confidence());
  test.set_sides(bound.sides());
  test.set_kind(bound.kind());
  *test.mutable_assumptions() = bound.assumptions();
  *test.mutable_assumption_ids() = bound.assumption_ids();
  test.set_standard_error(standard_error);
  test.set_z(difference / standard_error);
  test.set_p_value(std::min(1.0, 2 * NormalCdf(-std::abs(test.z())) * delta.parts));
  return test;
}

// Fills in what a CompareResponse and a Segment share, and returns DeLong's standard error.
template <typename Result>
absl::StatusOr<std::optional<double>> FillDifference(const v1::CompareRequest& request,
                                                     const ScorerEstimate& a,
                                                     const ScorerEstimate& b,
                                                     const SharedDelta& delta, Work& work,
                                                     v1::Gate& gate, Result& result) {
  RB_ASSIGN_OR_RETURN(const auto difference, DifferenceEstimate::Of(a, b, delta.each(), work));
  result.set_difference(difference.value());
  if (a.design().allows_guarantee()) {
    RB_ASSIGN_OR_RETURN(const Bound bound, difference.Guaranteed(delta.each(), Sides::kBoth));
    *result.mutable_guaranteed() = delta.Restate(bound);
  }
  if (request.has_margin()) {
    const auto guaranteed = [&](Delta each, Sides side) {
      return difference.Guaranteed(each, side);
    };
    RB_ASSIGN_OR_RETURN(const v1::Verdict verdict,
                        RunGate(guaranteed, 0 - request.margin(), delta, gate));
    result.set_verdict(verdict);
  }
  return difference.StandardError(work);
}

// All scorers on all rows.
class Contest {
 public:
  Contest(const v1::CompareRequest& request, const ScoredRows& rows,
          const std::vector<ScorerEstimate>& estimates, Delta delta, Work& work)
      : request_(request),
        rows_(rows),
        estimates_(estimates),
        ranking_(estimates.size()),
        // The pair is picked by its AUCs, so every pair that could have been picked pays.
        pairs_{delta, static_cast<double>(estimates.size() * (estimates.size() - 1)) / 2,
               "pairs of scorers"},
        work_(work) {
    std::iota(ranking_.begin(), ranking_.end(), 0);
    std::stable_sort(ranking_.begin(), ranking_.end(),
                     [&](int x, int y) { return estimates[x].auc() > estimates[y].auc(); });
    if (estimates.size() > 2) std::tie(a_, b_) = std::pair{ranking_[0], ranking_[1]};
  }

  absl::Status FillPair(v1::CompareResponse& response) const {
    response.set_score_a(rows_.input.scores(a_));
    response.set_score_b(rows_.input.scores(b_));
    v1::Gate gate;
    RB_ASSIGN_OR_RETURN(
        const std::optional<double> error,
        FillDifference(request_, estimates_[a_], estimates_[b_], pairs_, work_, gate, response));
    if (request_.has_margin()) *response.mutable_gate() = std::move(gate);
    if (error) {
      *response.mutable_delong() =
          PairedTestOf(response.difference(), *error, rows_.design(), pairs_);
    }
    return absl::OkStatus();
  }

  // Needs FillPair.
  absl::Status FillRanking(v1::CompareResponse& response) const {
    const SharedDelta delta{pairs_.total, static_cast<double>(estimates_.size()), "scorers"};
    for (const int index : ranking_) {
      const ScorerEstimate& estimate = estimates_[index];
      v1::RankedScorer& scorer = *response.add_scorers();
      scorer.set_name(rows_.input.scores(index));
      scorer.set_auc(estimate.auc());
      if (const std::optional<double> error = estimate.StandardError()) {
        *scorer.mutable_delong() =
            DeLongBound(estimate.auc(), *error, rows_.design(), delta, Sides::kBoth);
      }
      if (request_.curve() || request_.report()) {
        RB_ASSIGN_OR_RETURN(*scorer.mutable_curve(),
                            PlottedCurve(estimate, delta, request_.lower_is_positive(), work_));
      }
      if (!rows_.design().allows_guarantee()) continue;
      RB_ASSIGN_OR_RETURN(const Bound bound, estimate.Guaranteed(delta.each(), Sides::kBoth));
      *scorer.mutable_guaranteed() = delta.Restate(bound);
      if (index != ranking_[0]) {
        RB_ASSIGN_OR_RETURN(*scorer.mutable_behind_best(),
                            BehindBest(index, response.guaranteed()));
      }
    }
    return absl::OkStatus();
  }

  absl::Status FillSegment(const ScoredRows& part, int parts, v1::Segment& segment) const {
    const SharedDelta delta{pairs_.total, pairs_.parts * parts,
                            pairs_.parts > 1 ? "pairs of scorers in segments" : "segments"};
    RB_ASSIGN_OR_RETURN(const auto a, ScorerEstimate::Of(part.scores[a_], part.design(), work_));
    RB_ASSIGN_OR_RETURN(const auto b, ScorerEstimate::Of(part.scores[b_], part.design(), work_));
    v1::Gate grounds;
    RB_ASSIGN_OR_RETURN(const std::optional<double> error,
                        FillDifference(request_, a, b, delta, work_, grounds, segment));
    if (error) {
      *segment.mutable_delong() = DeLongBound(segment.difference(), *error, part.design(), delta,
                                              Sides::kBoth, kDifferenceRange);
    }
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<v1::Bound> BehindBest(int index, const v1::Bound& a_less_b) const {
    if (index == b_) return a_less_b;
    if (index == a_) {
      v1::Bound mirrored = a_less_b;
      mirrored.set_lower(-a_less_b.upper());
      mirrored.set_upper(-a_less_b.lower());
      return mirrored;
    }
    RB_ASSIGN_OR_RETURN(
        const auto difference,
        DifferenceEstimate::Of(estimates_[a_], estimates_[index], pairs_.each(), work_));
    RB_ASSIGN_OR_RETURN(const Bound bound, difference.Guaranteed(pairs_.each(), Sides::kBoth));
    return pairs_.Restate(bound);
  }

  const v1::CompareRequest& request_;
  const ScoredRows& rows_;
  const std::vector<ScorerEstimate>& estimates_;
  std::vector<int> ranking_;
  SharedDelta pairs_;
  Work& work_;
  int a_ = 0;
  int b_ = 1;
};

}  // namespace

absl::StatusOr<v1::CompareResponse> Evaluator::Compare(RequestStream<v1::CompareRequest>& requests,
                                                       Work& work) {
  const v1::CompareRequest& request = requests.first();
  RB_ASSIGN_OR_RETURN(const Delta delta, DeltaOf(request));
  if (!(request.margin() >= 0 && request.margin() < 1)) {
    return InvalidArgument(
        "--margin is {}, but must be from 0 to below 1: how much AUC A may lack, such as 0.01",
        request.margin());
  }
  RB_ASSIGN_OR_RETURN(ScoredRows rows, ReadRows(requests, backend_, work));
  if (request.has_margin()) {
    RB_RETURN_IF_ERROR(CheckGateIsPossible(rows.design()));
    if (rows.scores.size() > 2) {
      return InvalidArgument("--margin takes two scorers: first the challenger, then the champion");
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
  const Contest contest(request, rows, estimates, delta, work);
  RB_RETURN_IF_ERROR(contest.FillPair(response));
  RB_RETURN_IF_ERROR(contest.FillRanking(response));
  const auto fill_segment = [&](const ScoredRows& part, int parts, v1::Segment& segment) {
    return contest.FillSegment(part, parts, segment);
  };
  RB_RETURN_IF_ERROR(
      AddSegments(rows, backend_.limits, fill_segment, work, *response.mutable_segments()));

  NoteDesign(rows);
  if (!response.has_delong()) rows.notes.emplace_back(kNoDeLongNote);
  MoveRemarks(rows, response);
  response.set_summary(SummaryOf(response));
  if (request.details()) response.set_details(DetailsOf(response));
  if (request.report()) response.set_report_html(ReportOf(response));
  return response;
}

}  // namespace rankbound::server
