#include <set>
#include "core/base/distributions.h"
#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/figure/auc.h"
#include "core/interval/bootstrap.h"
#include "core/interval/guaranteed.h"
#include "core/interval/sample_size.h"
#include "core/interval/scorer_estimate.h"
#include "server/app/common/conversions.h"
#include "server/app/evaluation/class_figures.h"
#include "server/app/evaluation/column_names.h"
#include "server/app/evaluation/curve_figures.h"
#include "server/app/evaluation/cutoff_figures.h"
#include "server/app/evaluation/evaluator.h"
#include "server/app/evaluation/probability_figures.h"
#include "server/app/evaluation/read_rows.h"
#include "server/app/evaluation/remarks.h"
#include "server/app/evaluation/scorers.h"
#include "server/app/evaluation/segments.h"
#include "server/report/evaluation_report.h"
#include "server/report/summaries.h"

namespace rankbound::server {
namespace {

// The AUC leads the figures, and has fields of its own too.
absl::Status AddAuc(const v1::EvaluateRequest& request, const Figure& measured,
                    const Questions& questions, Sides sides, v1::EvaluateResponse& response) {
  const Figure figure = Remembering(measured);
  std::vector<Figure> figures = {figure, GiniOf(figure)};
  if (figure.id == "concordance") figures[1].name = "Somers' D";
  if (request.has_initial_auc()) {
    figures.push_back(
        Rescaled(figure, "auc_change",
                 fmt::format("change in the AUC from {}", Brief(request.initial_auc())), 1,
                 -request.initial_auc()));
  }
  for (const Figure& each : figures) {
    Question question = questions.About(each.id);
    question.sides = sides;
    RB_ASSIGN_OR_RETURN(*response.add_figures(), Assess(each, question));
  }
  const v1::Figure& auc = response.figures(0);
  response.set_auc(auc.value());
  response.set_gini(response.figures(1).value());
  if (auc.has_guaranteed()) *response.mutable_guaranteed() = auc.guaranteed();
  if (auc.has_approximate()) *response.mutable_delong() = auc.approximate();
  if (auc.has_standard_error()) response.set_standard_error(auc.standard_error());
  if (request.has_initial_auc() && auc.has_standard_error()) {
    v1::InitialAucTest& test = *response.mutable_initial_auc_test();
    test.set_initial_auc(request.initial_auc());
    test.set_statistic((request.initial_auc() - auc.value()) / auc.standard_error());
    test.set_p_value(NormalCdf(-test.statistic()));
  }
  return absl::OkStatus();
}

void AddFreshSample(const ScorerEstimate& estimate, Delta delta, v1::Gate& gate) {
  // The forecast knows nothing of uneven weights.
  const RowDesign& design = estimate.design();
  if (design.has_censoring_weights) return;
  if (!design.is_plain() &&
      (design.has_sampling_weights() || !design.weighting.subjects_weigh_equally))
    return;
  const Tally& tally = estimate.tally();
  // Showing an AUC to be below the threshold is the mirror image of showing it above.
  const bool mirrored = estimate.auc() < gate.threshold();
  const double auc = std::min(mirrored ? 1 - estimate.auc() : estimate.auc(), 1 - 1e-9);
  const absl::StatusOr<SampleSize> size = PlanSampleSize(
      {.expected_auc = auc,
       .at_least = mirrored ? 1 - gate.threshold() : gate.threshold(),
       .prevalence = tally.positive_mass() / (tally.positive_mass() + tally.negative_mass()),
       .by_subjects = design.subjects != nullptr},
      delta);
  if (!size.ok()) return;
  gate.mutable_fresh_sample()->set_row_count(size->positives + size->negatives);
  gate.mutable_fresh_sample()->set_positive_count(size->positives);
  gate.mutable_fresh_sample()->set_negative_count(size->negatives);
}

absl::Status AddOtherIntervals(const v1::EvaluateRequest& request, const ScorerEstimate& estimate,
                               Delta delta, Sides sides, Work& work,
                               v1::EvaluateResponse& response) {
  if (!request.baselines() && request.bootstrap() == 0) return absl::OkStatus();
  const ScoreSample* sample = estimate.sample();
  if (sample == nullptr || estimate.design().binned) {
    return InvalidArgument(
        "`bootstrap` and `baselines` do not apply to subjects, bins, censored outcomes or weights "
        "that vary within a "
        "class");
  }
  if (request.bootstrap() != 0) {
    RB_ASSIGN_OR_RETURN(
        const Interval interval,
        BootstrapInterval(*sample, delta, sides,
                          {.rounds = request.bootstrap(), .seed = request.seed()}, work));
    Bound bound{interval, DeLongGuarantee(estimate.design(), delta, sides)};
    bound.guarantee.method = "percentile-bootstrap/1";
    *response.mutable_bootstrap() = ToProto(bound);
  }
  if (!request.baselines() || !estimate.design().allows_guarantee()) return absl::OkStatus();
  for (const std::string_view method : {kDominanceMethod, kChernoffMethod, kAgarwalMethod}) {
    RB_ASSIGN_OR_RETURN(Bound bound, IntervalByMethod(method, *sample, delta, sides));
    if (estimate.design().has_sampling_weights())
      bound.guarantee.Assume({assumption::kWeightsByClass});
    *response.add_baselines() = ToProto(bound);
  }
  return absl::OkStatus();
}

absl::Status CheckEvaluateOptions(const v1::EvaluateRequest& request) {
  RB_RETURN_IF_ERROR(CheckCutoffOptions(request));
  if (request.has_initial_auc() && !(request.initial_auc() > 0 && request.initial_auc() <= 1)) {
    return InvalidArgument("`initial_auc` is {}, but must be an AUC from 0 to 1, such as 0.8",
                           request.initial_auc());
  }
  if (request.average() != v1::AVERAGE_UNSPECIFIED && request.class_scores().empty()) {
    return InvalidArgument("`average` is for several classes, so it needs `class_scores`");
  }
  const bool is_a_mean =
      !(request.fold_column() + request.group_column()).empty() || !request.class_scores().empty();
  if (is_a_mean && NeedsOneCurve(request)) {
    return InvalidArgument(
        "with `fold_column`, `group_column` or `class_scores` the AUC is a mean of several AUCs "
        "and has no single ROC curve; leave out the options that need one, such as `threshold`, "
        "`curve`, `bootstrap` and `baselines`, or name a `figure` to have its mean over the folds");
  }
  return absl::OkStatus();
}

// All that needs the rows of one ROC curve.
absl::Status AddPooledFigures(const v1::EvaluateRequest& request, Scorer& scorer,
                              const Questions& questions, Sides sides, Work& work,
                              v1::EvaluateResponse& response) {
  const ScorerEstimate& estimate = scorer.estimate();
  if (response.figures(0).verdict() == v1::VERDICT_INCONCLUSIVE) {
    AddFreshSample(estimate, questions.delta(), *response.mutable_figures(0)->mutable_gate());
  }
  RB_RETURN_IF_ERROR(AddAveragePrecision(request, scorer, questions, response));
  if (estimate.design().binned) response.set_binning_error(estimate.tied_share() / 2);
  RB_RETURN_IF_ERROR(
      AddOtherIntervals(request, estimate, questions.delta(), sides, work, response));
  RB_RETURN_IF_ERROR(AddCurveFigures(request, scorer, questions, response));
  return AddCutoffs(request, scorer, questions, work, response);
}

// Adds the asked figures that `figures` lacks. Those of a cut-off on pooled rows are judged there,
// and are only added if they were named.
absl::Status AddAskedFigures(std::span<const AskedFigure> asked, const Scorers& scorer,
                             const Questions& questions, const SharedDelta& delta,
                             google::protobuf::RepeatedPtrField<v1::Figure>& figures) {
  std::set<std::string> given;
  for (const v1::Figure& figure : figures) given.insert(figure.id());
  for (const AskedFigure& each : asked) {
    const std::string id(each.kind->id);
    const bool is_judged = scorer.pooled(0) != nullptr && !each.thresholds.empty();
    if (given.contains(id) || (is_judged && !questions.IsNamed(id))) continue;
    const absl::StatusOr<Figure> figure = scorer.Measure(0, each);
    // A cut-off says itself that a figure is undefined.
    if (is_judged && absl::IsFailedPrecondition(figure.status())) continue;
    // One that came with others is left out, so that they are not lost with it.
    if (!questions.IsNamed(id) && !questions.HasGate(id) &&
        absl::IsFailedPrecondition(figure.status())) {
      continue;
    }
    RB_RETURN_IF_ERROR(figure.status());
    Question question = questions.About(id);
    question.delta = delta;
    if (is_judged) question.gate.reset();
    RB_ASSIGN_OR_RETURN(*figures.Add(), Assess(*figure, question));
  }
  return absl::OkStatus();
}

absl::Status AddParts(const v1::EvaluateRequest& request, const ScoredRows& rows,
                      std::vector<AskedFigure> figures, const Scorers& scorer,
                      const Questions& questions, const Question& question, const Limits& limits,
                      Work& work, v1::EvaluateResponse& response) {
  const std::vector<Scorers::Fold> folds = scorer.Folds(0);
  for (const Scorers::Fold& fold : folds) {
    v1::Segment& segment = *response.add_folds();
    segment.set_name(fold.name);
    SetCounts(fold.counts, segment);
    RB_RETURN_IF_ERROR(AssessAucInto(
        fold.auc, {question.delta.Among(folds.size(), "folds"), question.sides}, segment));
  }
  // A precision is about the labels, so the segments that they leave without figures pay for it
  // too.
  const SharedDelta of_every_segment =
      question.delta.Among(CountOfDistinct(rows.segments), "segments");
  std::erase_if(figures, [&](const AskedFigure& each) {
    const bool has_its_own_field = each.kind->id == questions.leading() || each.kind->id == "gini";
    return !each.applies_to_a_segment() || (has_its_own_field && !questions.IsNamed(each.kind->id));
  });
  // Each bound carries its assumptions, and a response must fit one message.
  constexpr double kMostFiguresOfSegments = 2000;
  if (of_every_segment.parts * static_cast<double>(figures.size()) > kMostFiguresOfSegments &&
      std::ranges::any_of(figures, [&](const AskedFigure& each) {
        return each.thresholds.empty() || questions.IsNamed(each.kind->id);
      })) {
    return InvalidArgument(
        "the segments may have {} figures in all; ask for fewer, or use a coarser `by`",
        kMostFiguresOfSegments);
  }
  const auto assess = [&](const ScoredRows& part, const Question& asked,
                          v1::Segment& segment) -> absl::Status {
    RB_ASSIGN_OR_RETURN(const auto own, Scorers::Of(part, {0}, limits, work));
    RB_RETURN_IF_ERROR(AssessAucInto(own->Auc(0), asked, segment, questions.About("gini").gate));
    const absl::Status status =
        AddAskedFigures(figures, *own, questions, of_every_segment, *segment.mutable_figures());
    // A figure that is undefined here has not passed.
    if (!status.ok() && questions.has_gates())
      segment.set_verdict(WorseOf(segment.verdict(), v1::VERDICT_INCONCLUSIVE));
    for (const v1::Figure& figure : segment.figures())
      segment.set_verdict(WorseOf(segment.verdict(), figure.verdict()));
    if (!status.ok() || own->pooled(0) == nullptr) return status;
    return AddCutoffs(request, rows.input, *own->pooled(0), questions, of_every_segment, work,
                      segment);
  };
  RB_ASSIGN_OR_RETURN(*response.mutable_segments(),
                      AssessSegments(rows, question, assess, limits, work));
  // A threshold is written as it was rounded for all rows. The given ones come first there.
  for (v1::Segment& segment : *response.mutable_segments()) {
    for (int index = 0; index < segment.cutoffs_size(); ++index) {
      segment.mutable_cutoffs(index)->set_rule(response.cutoffs(index).rule());
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::EvaluateResponse> EvaluateRows(const v1::EvaluateRequest& request,
                                                  Questions questions, Sides sides,
                                                  ScoredRows& rows, const Limits& limits,
                                                  Work& work) {
  if (!questions.HasGate(kCalibrationRatio))
    RB_RETURN_IF_ERROR(CheckHasSegments(request.every_segment(), rows));
  if (!rows.segments.empty()) questions.ExpectSegments();
  v1::EvaluateResponse response;
  *response.mutable_input() = rows.input;
  Question question = questions.About(questions.leading());
  question.sides = sides;
  RB_ASSIGN_OR_RETURN(const std::vector<AskedFigure> asked, questions.Figures(request, rows.input));
  if (!rows.classes.empty()) {
    if (questions.names_figures()) {
      return InvalidArgument(
          "several classes have only an AUC and a Gini; leave out `figure`, `calibration` and "
          "`net_benefit`, or evaluate one class at a time by `positive`");
    }
    RB_ASSIGN_OR_RETURN(const Figure auc,
                        MeasureClasses(rows, request.average(), question, work, response, limits,
                                       questions.About("gini").gate));
    RB_RETURN_IF_ERROR(AddAuc(request, auc, questions, sides, response));
  } else {
    RB_ASSIGN_OR_RETURN(const auto scorer, Scorers::Of(rows, {0}, limits, work));
    SetCounts(CountClassesOnce(rows), response);
    RB_RETURN_IF_ERROR(AddAuc(request, scorer->Auc(0), questions, sides, response));
    if (Scorer* pooled = scorer->pooled(0))
      RB_RETURN_IF_ERROR(AddPooledFigures(request, *pooled, questions, sides, work, response));
    RB_RETURN_IF_ERROR(
        AddAskedFigures(asked, *scorer, questions, question.delta, *response.mutable_figures()));
    RB_RETURN_IF_ERROR(AddProbabilityTables(request, rows, questions, work, response));
    RB_RETURN_IF_ERROR(
        AddParts(request, rows, asked, *scorer, questions, question, limits, work, response));
    scorer->Remark(rows);
  }
  if (response.figures(0).has_gate()) *response.mutable_gate() = response.figures(0).gate();
  RB_RETURN_IF_ERROR(questions.Conclude(response));
  return response;
}

}  // namespace

absl::StatusOr<v1::EvaluateResponse> Evaluator::Evaluate(
    RequestStream<v1::EvaluateRequest>& requests, Work& work) {
  const v1::EvaluateRequest& request = requests.first();
  RB_ASSIGN_OR_RETURN(const Questions questions, Questions::Of(request));
  RB_ASSIGN_OR_RETURN(const Sides sides, FromProto(request.sides()));
  RB_RETURN_IF_ERROR(CheckCurveOptions(request));
  RB_RETURN_IF_ERROR(CheckEvaluateOptions(request));
  RB_ASSIGN_OR_RETURN(ScoredRows rows, ReadRows(requests, backend_, work));
  absl::StatusOr<v1::EvaluateResponse> evaluated =
      EvaluateRows(request, questions, sides, rows, backend_.limits, work);
  RB_RETURN_IF_ERROR(rows.WithFindings(evaluated.status()));

  v1::EvaluateResponse response = *std::move(evaluated);
  if (!response.has_delong() && questions.leading() == "auc")
    rows.notes.emplace_back(kNoDeLongNote);
  MoveRemarks(rows, response);
  *response.mutable_input()->mutable_where() = request.table().options().where();
  response.set_summary(SummaryOf(response, request.every_segment(), questions.Highlighted()));
  if (request.details()) response.set_details(DetailsOf(response));
  if (request.report()) response.set_report_html(ReportOf(response));
  return response;
}

}  // namespace rankbound::server
