// Prints the widths of the average precision's interval, a table of docs/intervals.md.

#include <fmt/core.h>

#include <optional>
#include <utility>

#include "core/figure/average_precision.h"
#include "tests/support/helpers.h"
#include "tests/support/paired_population.h"

namespace rankbound {
namespace {

double WidthOverApproximate(double auc, int positives, int negatives, bool is_stated) {
  std::optional<double> prevalence;
  if (is_stated) prevalence = 1.0 * positives / (positives + negatives);
  double guaranteed = 0;
  double approximate = 0;
  for (int trial = 0; trial < 100; ++trial) {
    Random random(/*seed=*/5, trial);
    const PairedRows rows = DrawCorrelated(auc, auc, 0, positives, negatives, random);
    Work work;
    const ScorerEstimate scorer = ScorerEstimate::Of(rows.a, {.labels = rows.labels}, work).value();
    const Figure figure = AveragePrecisionFigure(scorer, prevalence);
    guaranteed += figure.guaranteed(FivePercent(), Sides::kBoth)->interval.width();
    approximate += figure.approximate(FivePercent(), Sides::kBoth)->value().bound.interval.width();
  }
  return guaranteed / approximate;
}

}  // namespace
}  // namespace rankbound

int main() {
  fmt::print("| Positives, negatives | AUC 0.65 | AUC 0.8 | AUC 0.95 |\n|---|---|---|---|\n");
  for (const auto& [positives, negatives] :
       {std::pair{50, 450}, {250, 250}, {50, 4950}, {500, 4500}, {2500, 2500}, {500, 5000}}) {
    fmt::print("| {}, {} |", positives, negatives);
    for (const double auc : {0.65, 0.8, 0.95}) {
      fmt::print(" {:.2f}, {:.2f} |",
                 rankbound::WidthOverApproximate(auc, positives, negatives, false),
                 rankbound::WidthOverApproximate(auc, positives, negatives, true));
    }
    fmt::print("\n");
  }
}
