#include "core/certify/certified_figure.h"

#include <algorithm>
#include <span>
#include <utility>

#include "core/base/status.h"
#include "core/figure/auc.h"

namespace rankbound {
namespace {

// The widest of the readings' bounds, which holds whichever reading is right.
Figure UnderEveryReading(const std::vector<Figure>& readings) {
  Figure figure = readings.front();
  figure.approximate = nullptr;
  for (const Figure& each : readings) {
    if (!each.guaranteed) return Unless(each.obstacle, std::move(figure));
  }
  figure.guaranteed = [readings](Delta delta, Sides sides) -> absl::StatusOr<Bound> {
    RB_ASSIGN_OR_RETURN(Bound widest, readings.front().guaranteed(delta, sides));
    for (const Figure& each : std::span(readings).subspan(1)) {
      RB_ASSIGN_OR_RETURN(const Bound other, each.guaranteed(delta, sides));
      widest.interval = {std::min(widest.interval.lower, other.interval.lower),
                         std::max(widest.interval.upper, other.interval.upper)};
    }
    return widest;
  };
  return figure;
}

// Other bounds than the certificate's come from `of_readings`. Without held-out rows it is empty,
// and there are none.
Figure AucAsCertified(const Certificate& certificate, Figure::Guaranteed of_readings) {
  const auto bound = [&own = certificate.bound, of_readings = std::move(of_readings)](
                         Delta delta, Sides sides) -> absl::StatusOr<Bound> {
    if (sides == Sides::kLower && delta.confidence() <= own.guarantee.confidence + 1e-12)
      return Bound{{own.auc_lower_bound, 1}, own.guarantee};
    if (of_readings) return of_readings(delta, sides);
    Bound all{{0, 1}, own.guarantee};
    all.guarantee.sides = sides;
    return all;
  };
  return {.id = "auc", .name = "AUC", .value = certificate.auc, .guaranteed = bound};
}

}  // namespace

absl::StatusOr<std::unique_ptr<CertifiedFigure>> CertifiedFigure::Of(
    const Certificate& certificate, const FigureKind& kind, const FigureTerms& terms,
    std::optional<Calibration> calibration, Work& work) {
  auto made = std::make_unique<CertifiedFigure>();
  const bool follows_the_auc = kind.follows_the_auc();
  std::vector<Figure> readings;
  for (const CountedScores& counted : certificate.readings) {
    std::span<const double> scores = counted.scores;
    if (calibration && (kind.has(FigureKind::kReadsProbabilities) ||
                        kind.needs == FigureKind::Needs::kThreshold)) {
      RB_RETURN_IF_ERROR(work.Reserve(scores.size_bytes(), "the probabilities"));
      std::vector<double>& probabilities = made->probabilities_.emplace_back();
      for (const double score : scores) probabilities.push_back(calibration->Probability(score));
      scores = probabilities;
    }
    RB_ASSIGN_OR_RETURN(ScorerEstimate estimate,
                        ScorerEstimate::Of(scores, counted.design(), work));
    Scorer& scorer =
        made->scorers_.emplace_back(made->estimates_.emplace_back(std::move(estimate)), work);
    RB_ASSIGN_OR_RETURN(readings.emplace_back(),
                        (follows_the_auc ? KindOf("auc") : kind).Measure(scorer, terms));
  }
  Figure& figure = made->figure_;
  if (!readings.empty()) {
    figure = UnderEveryReading(readings);
    figure.Amend(
        [&own = certificate.bound.guarantee](Guarantee& guarantee) { guarantee.AssumeAsIn(own); });
  } else if (!follows_the_auc) {
    return absl::FailedPreconditionError("it needs held-out rows");
  }
  if (follows_the_auc) figure = AucAsCertified(certificate, figure.guaranteed);
  if (kind.id == "gini") figure = GiniOf(figure);
  if (certificate.class_counts_were_set && kind.has(FigureKind::kUsesPrevalence)) {
    return absl::FailedPreconditionError(
        "it depends on the share of positives, which a split by class does not leave to chance; "
        "use `holdout_dataset` or `holdout_by_time`");
  }
  return made;
}

}  // namespace rankbound
