#include "server/app/evaluation/cutoff_figures.h"

#include <cmath>

#include <algorithm>
#include <tuple>
#include "absl/status/status.h"
#include "core/base/status.h"
#include "core/figure/cutoff_choice.h"
#include "core/table/labels.h"
#include "core/table/typed/narrow_floats.h"
#include "server/report/cutoff_report.h"

namespace rankbound::server {
namespace {

struct TargetField {
  CutoffTarget::Measure measure;
  std::string figure_id;
  const google::protobuf::RepeatedField<double>& values;
};

std::array<TargetField, 3> TargetsOf(const v1::EvaluateRequest& request) {
  using enum CutoffTarget::Measure;
  return {{{kSensitivity, "sensitivity", request.min_sensitivity()},
           {kSpecificity, "specificity", request.min_specificity()},
           {kPrecision, "precision", request.min_precision()}}};
}

int CutoffCount(const v1::EvaluateRequest& request) {
  int count = request.threshold_size() + request.threshold_grade_size();
  for (const TargetField& field : TargetsOf(request)) count += field.values.size();
  return count;
}

constexpr Interval kAnyThreshold = {-HUGE_VAL, HUGE_VAL};

// Rounding must not move a threshold the way that lowers a guaranteed rate.
Interval RoomToRound(double threshold, CutoffTarget::Measure guaranteed) {
  using enum CutoffTarget::Measure;
  if (guaranteed == kSensitivity) return {-HUGE_VAL, threshold};
  return guaranteed == kSpecificity ? Interval{threshold, HUGE_VAL} : kAnyThreshold;
}

// `shown` is the threshold as it is to be written. `answer` takes a Figure, and returns it
// assessed.
template <typename Answer>
absl::Status Describe(const Cutoff& cutoff, double shown, const ScorerEstimate& scorer,
                      const v1::InputSummary& input, Answer answer, v1::Cutoff& message) {
  const auto on_own_scale = [&](double turned) {
    return input.lower_is_positive() ? 0 - turned : turned;
  };
  message.set_threshold(on_own_scale(cutoff.threshold));
  message.set_rule(RuleText(on_own_scale(shown), input));
  const auto [unflagged, flagged] = CountsAt(scorer, cutoff.threshold);
  message.set_true_positives(flagged[1]);
  message.set_false_positives(flagged[0]);
  message.set_false_negatives(unflagged[1]);
  message.set_true_negatives(unflagged[0]);
  using Message = v1::Cutoff;
  const std::tuple<const char*, std::optional<Figure>, v1::Figure* (Message::*)()> figures[] = {
      {"sensitivity", cutoff.sensitivity, &Message::mutable_sensitivity},
      {"specificity", cutoff.specificity, &Message::mutable_specificity},
      {"precision", cutoff.precision, &Message::mutable_precision},
      {"negative_predictive_value", cutoff.negative_predictive_value,
       &Message::mutable_negative_predictive_value},
      {"share_flagged", cutoff.share_flagged, &Message::mutable_share_flagged},
      {"lift", cutoff.lift, &Message::mutable_lift},
      {"positive_likelihood_ratio", cutoff.positive_likelihood_ratio,
       &Message::mutable_positive_likelihood_ratio},
      {"negative_likelihood_ratio", cutoff.negative_likelihood_ratio,
       &Message::mutable_negative_likelihood_ratio}};
  for (const auto& [id, figure, field] : figures) {
    if (!figure) continue;
    RB_ASSIGN_OR_RETURN(*(message.*field)(), answer(KindOf(id).Labelled(*figure, scorer.design())));
  }
  return absl::OkStatus();
}

// The number to print for a threshold. If it differs, a note says so.
double ShownThreshold(double threshold, Interval allowed, const ClassRates& rates,
                      v1::EvaluateResponse& response) {
  constexpr char kNote[] =
      "Long thresholds are rounded, but flag exactly the same rows of this sample. The "
      "bounds are about the exact thresholds, which the JSON response has.";
  const double shown = ShortThreshold(threshold, rates.scorer->scores(), allowed);
  if (shown != threshold &&
      std::count(response.notes().begin(), response.notes().end(), kNote) == 0) {
    response.add_notes(kNote);
  }
  return shown;
}

absl::Status AddGains(const ClassRates& rates, Delta delta, Work& work,
                      v1::EvaluateResponse& response) {
  const auto answer = [&](Figure figure) {
    if (figure.id != "sensitivity" && figure.id != "precision") {
      figure = {figure.id, figure.name, figure.value};
    }
    return Assess(figure, {{delta}});
  };
  for (const Cutoff& cutoff : GainsTable(rates)) {
    RB_RETURN_IF_ERROR(work.Check());
    const double shown = ShownThreshold(cutoff.threshold, kAnyThreshold, rates, response);
    RB_RETURN_IF_ERROR(
        Describe(cutoff, shown, *rates.scorer, response.input(), answer, *response.add_gains()));
  }
  return absl::OkStatus();
}

}  // namespace

bool AsksForCutoffs(const v1::EvaluateRequest& request) {
  return CutoffCount(request) > 0 || request.gains();
}

std::optional<double> StatedPrevalence(const v1::EvaluateRequest& request) {
  return request.has_prevalence() ? std::optional(request.prevalence()) : std::nullopt;
}

absl::StatusOr<std::vector<double>> GivenThresholds(const v1::EvaluateRequest& request,
                                                    const v1::InputSummary& input) {
  std::vector<double> thresholds(request.threshold().begin(), request.threshold().end());
  const std::vector<std::string> grades(input.grades().begin(), input.grades().end());
  for (const std::string& grade : request.threshold_grade()) {
    const std::optional<size_t> place = PlaceOfLabel(grade, grades);
    if (!place) {
      return InvalidArgument("`threshold_grade` is {}, which is not one of the `grades`",
                             Quoted(grade));
    }
    thresholds.push_back(static_cast<double>(*place + 1));
  }
  for (double& threshold : thresholds)
    threshold = ThresholdForPrintedScores(input.lower_is_positive() ? -threshold : threshold);
  return thresholds;
}

absl::Status CheckCutoffOptions(const v1::EvaluateRequest& request) {
  constexpr int kMostCutoffs = 100;
  if (CutoffCount(request) > kMostCutoffs) {
    return InvalidArgument("there are {} cut-offs, but one request may have at most {}",
                           CutoffCount(request), kMostCutoffs);
  }
  for (const double threshold : request.threshold()) {
    if (std::isnan(threshold)) return InvalidArgument("`threshold` is not a number");
  }
  const auto check_share = [](std::string_view field, double share) {
    if (share >= 1e-12 && share < 1) return absl::OkStatus();
    return InvalidArgument("`{}` is {}, but must be strictly between 0 and 1; write 5% as 0.05",
                           field, share);
  };
  for (const TargetField& field : TargetsOf(request)) {
    for (const double value : field.values)
      RB_RETURN_IF_ERROR(check_share("min_" + field.figure_id, value));
  }
  constexpr int kMostRisks = 20;
  if (request.net_benefit_size() > kMostRisks)
    return InvalidArgument("`net_benefit` may have {} thresholds at most", kMostRisks);
  for (const double risk : request.net_benefit())
    RB_RETURN_IF_ERROR(check_share("net_benefit", risk));
  return request.has_prevalence() ? check_share("prevalence", request.prevalence())
                                  : absl::OkStatus();
}

absl::Status AddCutoffs(const v1::EvaluateRequest& request, Scorer& scorer,
                        const Questions& questions, Work& work, v1::EvaluateResponse& response) {
  if (!AsksForCutoffs(request)) return absl::OkStatus();
  const RowDesign& design = scorer.design();
  const v1::InputSummary& input = response.input();
  if (design.binned) {
    return InvalidArgument(
        "counts per bin cannot say what a cut-off does to the scores before binning; leave out the "
        "cut-offs and `gains`, or leave out `binned` to ask about a rule on the bins themselves");
  }
  RB_ASSIGN_OR_RETURN(const ClassRates* of_classes, scorer.Rates(StatedPrevalence(request)));
  const ClassRates& rates = *of_classes;
  const auto describe = [&](const Cutoff& cutoff, double shown, v1::Cutoff& message) {
    const auto answer = [&](const Figure& figure) {
      Question question = questions.About(figure.id);
      if (figure.id == message.target_figure()) question.sides = Sides::kLower;
      return Assess(figure, question);
    };
    RB_RETURN_IF_ERROR(work.Check());
    RB_RETURN_IF_ERROR(Describe(cutoff, shown, scorer.estimate(), input, answer, message));
    message.set_summary(SummaryOf(message, shown != cutoff.threshold));
    return absl::OkStatus();
  };
  RB_ASSIGN_OR_RETURN(const std::vector<double> thresholds, GivenThresholds(request, input));
  for (const double threshold : thresholds) {
    const double shown = ShownThreshold(threshold, kAnyThreshold, rates, response);
    RB_RETURN_IF_ERROR(describe(CutoffAt(rates, threshold), shown, *response.add_cutoffs()));
  }
  for (const TargetField& field : TargetsOf(request)) {
    for (const double target : field.values) {
      const std::optional<Obstacle> obstacle = field.measure == CutoffTarget::Measure::kPrecision
                                                   ? design.WhyNoGuaranteeAcrossClasses()
                                                   : design.WhyNoGuarantee();
      if (obstacle) return Refusal("`min_" + field.figure_id + "`", *obstacle);
      v1::Cutoff& message = *response.add_cutoffs();
      message.set_target_figure(field.figure_id);
      message.set_target(target);
      const std::optional<Cutoff> cutoff =
          ChooseCutoff(rates, {field.measure, target}, questions.delta());
      RB_RETURN_IF_ERROR(work.Check());
      if (!cutoff) {
        message.set_summary(SummaryOf(message, /*is_rounded=*/false));
        continue;
      }
      const double shown = ShownThreshold(
          cutoff->threshold, RoomToRound(cutoff->threshold, field.measure), rates, response);
      RB_RETURN_IF_ERROR(describe(*cutoff, shown, message));
    }
  }
  return request.gains() ? AddGains(rates, questions.delta(), work, response) : absl::OkStatus();
}

absl::Status AddCutoffs(const v1::EvaluateRequest& request, const v1::InputSummary& input,
                        Scorer& scorer, const Questions& questions, const SharedDelta& delta,
                        Work& work, v1::Segment& segment) {
  RB_ASSIGN_OR_RETURN(const std::vector<double> thresholds, GivenThresholds(request, input));
  if (thresholds.empty()) return absl::OkStatus();
  RB_ASSIGN_OR_RETURN(const ClassRates* rates, scorer.Rates(std::nullopt));
  // Each bound carries its assumptions, and a response must fit one message.
  const auto answer = [&](const Figure& figure) {
    const bool is_rate = figure.id == "sensitivity" || figure.id == "specificity";
    Question question = questions.About(figure.id);
    question.delta = delta;
    if (request.has_prevalence() && KindOf(figure.id).has(FigureKind::kUsesPrevalence))
      question.gate.reset();
    const bool is_bounded = is_rate || figure.id == "precision" || question.gate;
    absl::StatusOr<v1::Figure> assessed =
        Assess(is_bounded ? figure : Figure{figure.id, figure.name, figure.value}, question);
    if (assessed.ok()) segment.set_verdict(WorseOf(segment.verdict(), assessed->verdict()));
    return assessed;
  };
  for (const double threshold : thresholds) {
    RB_RETURN_IF_ERROR(work.Check());
    v1::Cutoff& cutoff = *segment.add_cutoffs();
    RB_RETURN_IF_ERROR(
        Describe(CutoffAt(*rates, threshold), threshold, scorer.estimate(), input, answer, cutoff));
    segment.set_verdict(WorseOf(segment.verdict(), questions.OfUndefinedFigures(cutoff)));
    if (!request.has_prevalence()) continue;
    // Neither the stated prevalence nor the sample's is that of the segment.
    cutoff.clear_precision();
    cutoff.clear_negative_predictive_value();
    cutoff.clear_share_flagged();
    cutoff.clear_lift();
  }
  return absl::OkStatus();
}

}  // namespace rankbound::server
