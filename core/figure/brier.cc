#include "core/figure/brier.h"

#include "core/base/status.h"
#include "core/figure/row_mean.h"

namespace rankbound {
namespace {

constexpr char kBrierScore[] = "the Brier score";

double SquaredError(const Scorer& scorer, size_t row) {
  const double error = scorer.design().labels[row] - scorer.estimate().scores()[row];
  return error * error;
}

}  // namespace

absl::StatusOr<Figure> MeasureBrier(Scorer& scorer, const FigureTerms& terms) {
  RB_RETURN_IF_ERROR(CheckProbabilities(scorer.estimate().scores(), kBrierScore));
  return MeanOfRows(scorer, terms.prevalence,
                    [&](size_t row) { return SquaredError(scorer, row); });
}

absl::StatusOr<Figure> PairedBrier(Scorer& a, Scorer& b, const FigureTerms& terms, Delta) {
  RB_RETURN_IF_ERROR(CheckProbabilities(a.estimate().scores(), kBrierScore));
  RB_RETURN_IF_ERROR(CheckProbabilities(b.estimate().scores(), kBrierScore));
  return MeanLeadOfRows(a, terms.prevalence,
                        [&](size_t row) { return SquaredError(a, row) - SquaredError(b, row); });
}

}  // namespace rankbound
