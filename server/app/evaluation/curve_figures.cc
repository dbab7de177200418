#include "server/app/evaluation/curve_figures.h"

#include <algorithm>
#include <cmath>

#include "core/base/status.h"
#include "core/figure/operating_point.h"
#include "server/app/evaluation/auc_figures.h"
#include "server/app/evaluation/curve_reader.h"
#include "server/app/evaluation/cutoff_figures.h"
#include "server/app/evaluation/precision_figures.h"
#include "server/app/evaluation/rank_figures.h"

namespace rankbound::server {
namespace {

absl::Status AddKs(CurveReader& reader, bool lower_is_positive, v1::KsStatistic& ks) {
  const auto largest_gap = [](const RocCurve& curve) {
    const RocPoint point = KsPoint(curve);
    return point.tpr - point.fpr;
  };
  RB_ASSIGN_OR_RETURN(v1::Figure * figure,
                      reader.Add(reader.FigureOf("ks", "KS statistic", largest_gap)));
  ks.set_value(figure->value());
  if (figure->has_guaranteed()) *ks.mutable_range() = figure->guaranteed();
  *ks.mutable_rule() = *figure->mutable_rule() = RuleOf(KsPoint(reader.curve()), lower_is_positive);
  return absl::OkStatus();
}

absl::Status AddPartialAuc(CurveReader& reader, double low, double high, v1::PartialAuc& partial) {
  const auto area = [=](const RocCurve& curve) { return PartialAuc(curve, low, high); };
  const auto standardize = [=](const RocCurve& curve) {
    return StandardizedPartialAuc(area(curve), low, high);
  };
  const std::string name = fmt::format("partial AUC at false-positive rates {} to {}", low, high);
  RB_ASSIGN_OR_RETURN(const v1::Figure* raw,
                      reader.Add(reader.FigureOf("partial_auc", name, area)));
  RB_ASSIGN_OR_RETURN(
      const v1::Figure* standardized,
      reader.Add(reader.FigureOf("standardized_partial_auc", "standardized " + name, standardize)));
  partial.set_low_fpr(low);
  partial.set_high_fpr(high);
  partial.set_area(raw->value());
  partial.set_standardized(standardized->value());
  if (!raw->has_guaranteed()) return absl::OkStatus();
  *partial.mutable_area_range() = raw->guaranteed();
  *partial.mutable_standardized_range() = standardized->guaranteed();
  return absl::OkStatus();
}

// Each point gets a bound of its own, with a share of delta. For bins only the band covers the
// scores before binning, and for many points or very many rows it is about as narrow.
absl::Status AddOperatingPoints(const v1::EvaluateRequest& request, CurveReader& reader,
                                const ScorerEstimate& estimate, const Questions& questions,
                                Work& work, v1::EvaluateResponse& response) {
  std::vector<std::pair<double, std::string>> rates_and_names;
  for (const double fpr : request.at_fpr()) {
    rates_and_names.emplace_back(fpr, fmt::format("sensitivity at false-positive rate {}", fpr));
  }
  for (const double specificity : request.at_specificity()) {
    rates_and_names.emplace_back(1 - specificity,
                                 fmt::format("sensitivity at specificity {}", specificity));
  }
  if (rates_and_names.empty()) return absl::OkStatus();
  constexpr size_t kMostPointsAlone = 10;
  constexpr size_t kMostRowsAlone = 20'000'000;
  const RowDesign& design = estimate.design();
  std::optional<ClassRates> rates;
  if (!design.is_plain() || (!design.binned && rates_and_names.size() <= kMostPointsAlone &&
                             design.labels.size() <= kMostRowsAlone)) {
    RB_ASSIGN_OR_RETURN(rates, ClassRates::Of(estimate, std::nullopt, work));
  }
  for (const auto& [fpr, name] : rates_and_names) {
    RB_RETURN_IF_ERROR(work.Check());
    const Figure by_band = reader.FigureOf(
        "tpr_at_fpr", name, [at = fpr](const RocCurve& curve) { return TprAt(curve, at); });
    Question question = questions.About(by_band.id);
    v1::OperatingPoint& point = *response.add_operating_points();
    if (by_band.guaranteed) {
      RB_ASSIGN_OR_RETURN(const v1::Figure banded, Assess(by_band, {question.delta}));
      *point.mutable_band_range() = banded.guaranteed();
    }
    if (rates) question.delta = question.delta.Among(rates_and_names.size(), "points of the curve");
    v1::Figure& figure = *response.add_figures();
    RB_ASSIGN_OR_RETURN(
        figure, Assess(rates ? Unless(design.WhyNoGuarantee(),
                                      FigureOf(by_band.id, name,
                                               SensitivityAtFpr(*rates, reader.curve(), fpr)))
                             : by_band,
                       question));
    point.set_fpr(fpr);
    point.set_tpr(figure.value());
    if (figure.has_guaranteed()) *point.mutable_tpr_range() = figure.guaranteed();
    *point.mutable_rule() = *figure.mutable_rule() =
        RuleOf(LastPointWithin(reader.curve(), fpr + 1e-15), request.lower_is_positive());
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<Phi>> CheckCurveOptions(const v1::EvaluateRequest& request) {
  const auto& range = request.fpr_range();
  if (!range.empty() &&
      !(range.size() == 2 && range[0] >= 0 && range[0] + 1e-12 <= range[1] && range[1] <= 1)) {
    return InvalidArgument("`fpr_range` takes LOW,HIGH with 0 <= LOW < HIGH <= 1, such as 0,0.1");
  }
  if (request.at_fpr_size() + request.at_specificity_size() > 100 || request.phi_size() > 16) {
    return InvalidArgument(
        "one request may have at most 100 rates in `at_fpr` and `at_specificity`, and 16 functions "
        "in `phi`");
  }
  for (const double fpr : request.at_fpr()) {
    if (!(fpr >= 0 && fpr <= 1)) {
      return InvalidArgument("`at_fpr` is {}, but a rate is from 0 to 1; write 1% as 0.01", fpr);
    }
  }
  for (const double specificity : request.at_specificity()) {
    if (!(specificity >= 0 && specificity <= 1)) {
      return InvalidArgument("`at_specificity` is {}, but must be from 0 to 1; write 95% as 0.95",
                             specificity);
    }
  }
  if (request.has_bandwidth() && !(request.bandwidth() >= 1e-150 && request.bandwidth() <= 1e150)) {
    return InvalidArgument("`bandwidth` is {}, but must be finite and above 0",
                           request.bandwidth());
  }
  std::vector<Phi> phis;
  for (const std::string& spec : request.phi()) {
    RB_ASSIGN_OR_RETURN(phis.emplace_back(), Phi::Parse(spec));
  }
  return phis;
}

bool AsksAboutTheCurve(const v1::EvaluateRequest& request) {
  return request.curve() || request.fpr_range_size() + request.at_fpr_size() +
                                    request.at_specificity_size() + request.phi_size() >
                                0;
}

absl::Status AddCurveFigures(const v1::EvaluateRequest& request, const std::vector<Phi>& phis,
                             const ScorerEstimate& estimate, const Questions& questions, Work& work,
                             v1::EvaluateResponse& response) {
  const bool wants_curve = request.curve() || request.report();
  const bool wants_ks = wants_curve || questions.HasGate("ks");
  const bool reversed = request.lower_is_positive();
  if (!wants_ks && !AsksAboutTheCurve(request)) return absl::OkStatus();
  if (wants_curve) {
    RB_ASSIGN_OR_RETURN(*response.mutable_curve(),
                        PlottedCurve(estimate, {questions.delta()}, reversed, work));
    *response.mutable_precision_recall() = PrecisionRecallOf(
        response.curve(), StatedPrevalence(request).value_or(estimate.prevalence()));
  }
  const Tally& tally = estimate.tally();
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(tally.groups().size_bytes(), "the ROC curve"));
  CurveReader reader(estimate, questions, response);
  if (estimate.sample() == nullptr &&
      (wants_ks || request.fpr_range_size() + request.phi_size() > 0)) {
    response.add_notes(std::string(kNoBand) +
                       ", so figures of the whole curve have no guaranteed range.");
  }
  if (wants_ks) RB_RETURN_IF_ERROR(AddKs(reader, reversed, *response.mutable_ks()));
  if (!request.fpr_range().empty()) {
    RB_RETURN_IF_ERROR(AddPartialAuc(reader, request.fpr_range(0), request.fpr_range(1),
                                     *response.mutable_partial_auc()));
  }
  RB_RETURN_IF_ERROR(AddOperatingPoints(request, reader, estimate, questions, work, response));
  return AddRankStatistics(request, phis, reader, estimate, work, response);
}

}  // namespace rankbound::server
