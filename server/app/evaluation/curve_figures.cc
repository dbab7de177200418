#include "server/app/evaluation/curve_figures.h"

#include <algorithm>
#include <cmath>

#include "core/base/status.h"
#include "core/metric/rank_statistic.h"
#include "core/metric/smoothed_rank.h"
#include "core/metric/smoothed_rank_sums.h"
#include "server/app/evaluation/cutoff_figures.h"
#include "server/app/evaluation/plotted_curves.h"

namespace rankbound::server {
namespace {

absl::Status AddSmoothed(const v1::EvaluateRequest& request, const std::vector<AskedFigure>& phis,
                         const ScorerEstimate& estimate, Work& work,
                         v1::EvaluateResponse& response) {
  const std::span<const double> given = estimate.scores();
  if (phis.empty() || (!request.has_bandwidth() && given.size() > 1'000'000))
    return absl::OkStatus();
  const RowDesign& design = estimate.design();
  if (!design.masses().empty() || design.has_sampling_weights() || design.binned ||
      std::any_of(given.begin(), given.end(),
                  [](double score) { return std::abs(score) > 1e150; })) {
    response.add_notes(
        "The smoothed rank statistic is left out, because it needs finite scores with no weights, "
        "counts, subjects or bins.");
    return absl::OkStatus();
  }
  RB_ASSIGN_OR_RETURN(
      const Work::Lease lease,
      work.Borrow(given.size() * (3 * sizeof(double) + SmoothedSums::kBytesPerScore), "smoothing"));
  std::vector<double> scores;
  for (const bool positive : {true, false}) {
    for (size_t row = 0; row < given.size(); ++row) {
      if (design.labels[row] == positive) scores.push_back(given[row]);
    }
  }
  const double bandwidth = request.has_bandwidth() ? request.bandwidth() : UsualBandwidth(scores);
  for (size_t index = 0; index < phis.size(); ++index) {
    RB_RETURN_IF_ERROR(work.Check());
    v1::RankStatistic& statistic = *response.mutable_rank_statistics(static_cast<int>(index));
    statistic.set_bandwidth(bandwidth);
    statistic.set_smoothed(SmoothedRank(scores, estimate.sample()->positive_count(),
                                        phis[index].terms.phi, {.bandwidth = bandwidth})
                               .value());
  }
  return absl::OkStatus();
}

// Each of these figures has an entry in `figures`, and a message of its own that repeats it.
class CurveFigures {
 public:
  CurveFigures(const v1::EvaluateRequest& request, Scorer& scorer, const RocCurve& curve,
               const Questions& questions, v1::EvaluateResponse& response)
      : request_(request),
        scorer_(scorer),
        curve_(curve),
        questions_(questions),
        response_(response) {}

  absl::Status AddKs() {
    RB_ASSIGN_OR_RETURN(v1::Figure * figure, AddMeasured({&KindOf("ks")}));
    v1::KsStatistic& ks = *response_.mutable_ks();
    ks.set_value(figure->value());
    if (figure->has_guaranteed()) *ks.mutable_range() = figure->guaranteed();
    *ks.mutable_rule() = *figure->mutable_rule() =
        RuleOf(KsPoint(curve_), request_.lower_is_positive());
    return absl::OkStatus();
  }

  absl::Status AddPartialAuc() {
    if (request_.fpr_range().empty()) return absl::OkStatus();
    const FigureTerms terms{.fpr_range = {request_.fpr_range(0), request_.fpr_range(1)}};
    RB_ASSIGN_OR_RETURN(const v1::Figure* raw, AddMeasured({&KindOf("partial_auc"), terms}));
    RB_ASSIGN_OR_RETURN(const v1::Figure* standardized,
                        AddMeasured({&KindOf("standardized_partial_auc"), terms}));
    v1::PartialAuc& partial = *response_.mutable_partial_auc();
    partial.set_low_fpr(terms.fpr_range.lower);
    partial.set_high_fpr(terms.fpr_range.upper);
    partial.set_area(raw->value());
    partial.set_standardized(standardized->value());
    if (!raw->has_guaranteed()) return absl::OkStatus();
    *partial.mutable_area_range() = raw->guaranteed();
    *partial.mutable_standardized_range() = standardized->guaranteed();
    return absl::OkStatus();
  }

  // Each point gets a bound of its own, with a share of delta. For many points or very many rows
  // the band is about as narrow.
  absl::Status AddOperatingPoints() {
    constexpr size_t kMostPointsAlone = 10;
    constexpr size_t kMostRowsAlone = 20'000'000;
    const FigureKind& kind = KindOf("tpr_at_fpr");
    RB_ASSIGN_OR_RETURN(const std::vector<AskedFigure> points,
                        SettingsOf(kind, request_, response_.input()));
    const RowDesign& design = scorer_.design();
    const bool stand_alone =
        !design.is_plain() || (!design.binned && points.size() <= kMostPointsAlone &&
                               design.labels.size() <= kMostRowsAlone);
    for (const AskedFigure& asked : points) {
      RB_RETURN_IF_ERROR(scorer_.work().Check());
      const double fpr = asked.terms.fpr;
      v1::OperatingPoint& point = *response_.add_operating_points();
      Question question = questions_.About(std::string(kind.id));
      RB_ASSIGN_OR_RETURN(Figure measured, TprByTheBand(scorer_, fpr));
      measured = kind.Labelled(std::move(measured), design);
      if (design.is_plain() && measured.guaranteed) {
        RB_ASSIGN_OR_RETURN(const v1::Figure banded, Assess(measured, {question.delta}));
        *point.mutable_band_range() = banded.guaranteed();
      }
      if (stand_alone) {
        question.delta = question.delta.Among(points.size(), "points of the curve");
        RB_ASSIGN_OR_RETURN(measured, kind.Measure(scorer_, asked.terms));
      }
      if (!asked.name.empty()) measured.name = asked.name;
      v1::Figure& figure = *response_.add_figures();
      RB_ASSIGN_OR_RETURN(figure, Assess(measured, question));
      point.set_fpr(fpr);
      point.set_tpr(figure.value());
      if (figure.has_guaranteed()) *point.mutable_tpr_range() = figure.guaranteed();
      *point.mutable_rule() = *figure.mutable_rule() =
          RuleOf(LastPointWithin(curve_, fpr + 1e-15), request_.lower_is_positive());
    }
    return absl::OkStatus();
  }

  absl::Status AddRankStatistics() {
    RB_ASSIGN_OR_RETURN(const std::vector<AskedFigure> phis,
                        SettingsOf(KindOf("rank_statistic"), request_, response_.input()));
    while (response_.rank_statistics_size() < std::ssize(phis)) response_.add_rank_statistics();
    RB_RETURN_IF_ERROR(AddSmoothed(request_, phis, scorer_.estimate(), scorer_.work(), response_));
    for (int index = 0; index < std::ssize(phis); ++index) {
      RB_RETURN_IF_ERROR(scorer_.work().Check());
      RB_RETURN_IF_ERROR(AddRankStatistic(phis[index], *response_.mutable_rank_statistics(index)));
    }
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<v1::Figure*> Add(const Figure& figure) {
    v1::Figure* added = response_.add_figures();
    RB_ASSIGN_OR_RETURN(*added, Assess(figure, questions_.About(figure.id)));
    return added;
  }

  absl::StatusOr<v1::Figure*> AddMeasured(const AskedFigure& asked) {
    RB_ASSIGN_OR_RETURN(const Figure figure, asked.kind->Measure(scorer_, asked.terms));
    return Add(figure);
  }

  // `statistic` already has its smoothed value, if it is to have one.
  absl::Status AddRankStatistic(const AskedFigure& asked, v1::RankStatistic& statistic) {
    const ScorerEstimate& estimate = scorer_.estimate();
    RB_ASSIGN_OR_RETURN(const v1::Figure* added, AddMeasured(asked));
    const std::string name = added->name();
    statistic.set_phi(asked.terms.phi.spec());
    statistic.set_from_curve(RankStatisticOfCurve(curve_, estimate.prevalence(), asked.terms.phi));
    if (added->has_guaranteed()) *statistic.mutable_range() = added->guaranteed();
    if (estimate.sample() != nullptr && !estimate.design().has_sampling_weights()) {
      statistic.set_empirical(added->value());
      RB_RETURN_IF_ERROR(
          Add({"rank_statistic_from_curve", name + ", from the ROC curve", statistic.from_curve()})
              .status());
    }
    if (!statistic.has_smoothed()) return absl::OkStatus();
    return Add({"smoothed_rank_statistic",
                fmt::format("{}, smoothed with bandwidth {:.3g}", name, statistic.bandwidth()),
                statistic.smoothed()})
        .status();
  }

  const v1::EvaluateRequest& request_;
  Scorer& scorer_;
  const RocCurve& curve_;
  const Questions& questions_;
  v1::EvaluateResponse& response_;
};

}  // namespace

absl::Status CheckCurveOptions(const v1::EvaluateRequest& request) {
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
  for (const std::string& spec : request.phi()) RB_RETURN_IF_ERROR(Phi::Parse(spec).status());
  return absl::OkStatus();
}

bool AsksAboutTheCurve(const v1::EvaluateRequest& request) {
  return request.curve() || request.fpr_range_size() + request.at_fpr_size() +
                                    request.at_specificity_size() + request.phi_size() >
                                0;
}

absl::Status AddAveragePrecision(const v1::EvaluateRequest& request, Scorer& scorer,
                                 const Questions& questions, v1::EvaluateResponse& response) {
  const FigureKind& kind = KindOf("average_precision");
  Figure figure{std::string(kind.id), std::string(kind.name)};
  const std::optional<double> stated = StatedPrevalence(request);
  if (request.curve() || request.report() || questions.AsksFor(figure.id)) {
    RB_ASSIGN_OR_RETURN(figure, kind.Measure(scorer, {.prevalence = stated}));
  } else {
    figure.value = AveragePrecision(scorer.estimate().tally(),
                                    stated.value_or(scorer.estimate().prevalence()));
  }
  response.set_average_precision(figure.value);
  RB_ASSIGN_OR_RETURN(*response.add_figures(), Assess(figure, questions.About(figure.id)));
  return absl::OkStatus();
}

absl::Status AddCurveFigures(const v1::EvaluateRequest& request, Scorer& scorer,
                             const Questions& questions, v1::EvaluateResponse& response) {
  const bool wants_curve = request.curve() || request.report();
  const bool wants_ks = wants_curve || questions.AsksFor("ks");
  if (!wants_ks && !AsksAboutTheCurve(request)) return absl::OkStatus();
  if (wants_curve) {
    RB_ASSIGN_OR_RETURN(*response.mutable_curve(),
                        PlottedCurve(scorer, {questions.delta()}, request.lower_is_positive()));
    if (request.no_bands()) ClearBand(*response.mutable_curve());
    *response.mutable_precision_recall() = PrecisionRecallOf(
        response.curve(), StatedPrevalence(request).value_or(scorer.estimate().prevalence()));
  }
  if (!scorer.design().is_plain() &&
      (wants_ks || request.fpr_range_size() + request.phi_size() > 0)) {
    response.add_notes(
        "The ROC curve has no confidence band with subjects, censored outcomes or weights that "
        "vary within a class, so figures of the whole curve have no guaranteed range.");
  }
  RB_ASSIGN_OR_RETURN(const RocCurve* curve, scorer.Curve());
  CurveFigures figures(request, scorer, *curve, questions, response);
  if (wants_ks) RB_RETURN_IF_ERROR(figures.AddKs());
  RB_RETURN_IF_ERROR(figures.AddPartialAuc());
  RB_RETURN_IF_ERROR(figures.AddOperatingPoints());
  return figures.AddRankStatistics();
}

}  // namespace rankbound::server
