#include "core/drift/concentration.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <string_view>
#include <utility>

#include "core/drift/shift_test.h"
#include "core/interval/delong.h"
#include "core/interval/design_guarantee.h"

namespace rankbound {
namespace {

// All that the bounds need of the shares and of the units.
struct ShareNorms {
  // With a chance of 1 - delta, the true shares lie within this Euclidean distance of those seen.
  double Radius(Delta delta) const {
    return (1 + std::sqrt(-std::log(delta.value()))) * std::sqrt(squared_units);
  }

  Interval LargestShare(Delta delta, Sides) const {
    return {std::max(0.0, largest - Radius(delta)), std::min(1.0, largest + Radius(delta))};
  }

  // The error is twice a sum of independent terms, plus the squared distance between the shares.
  // The radius caps that distance and the terms' variance, and Bernstein's inequality their sum.
  Interval Herfindahl(Delta delta, Sides) const {
    const double radius = Radius(delta.Share(0.2));
    const double log_odds = -std::log(delta.Share(0.4).value());
    const Interval by_radius = {std::pow(std::max(0.0, std::sqrt(squares) - radius), 2),
                                std::pow(std::min(1.0, std::sqrt(squares) + radius), 2)};
    const double variance = std::min(
        0.25, std::max(0.0, std::pow(std::cbrt(cubes) + radius, 3) - std::pow(by_radius.lower, 2)));
    const double step = largest_unit * std::min(1.0, largest + radius) * log_odds / 3;
    const double slack = step + std::sqrt(step * step + 2 * largest_unit * variance * log_odds);
    return {std::max(by_radius.lower, squares - 2 * slack - radius * radius),
            std::min(by_radius.upper, squares + 2 * slack)};
  }

  double largest = 0;
  double squares = 0;
  double cubes = 0;
  double squared_units = 0;
  double largest_unit = 0;
};

Figure ConcentrationFigure(double value, IntervalAt interval, double standard_error,
                           const RowDesign& design) {
  const auto promise = [&design](std::string_view method, GuaranteeKind kind) {
    // The bounds hold the subjects' sizes fixed, and make no use of a cap on them.
    RowDesign uncapped = design;
    uncapped.weighting.most_subject_rows.reset();
    Guarantee guarantee =
        DesignGuarantee(method, kind, uncapped, *Delta::FromValue(0.5), Sides::kBoth, {});
    SpeakOfTables(design, guarantee);
    if (design.subjects != nullptr) guarantee.Assume({assumption::kTableRowsFixed});
    return guarantee;
  };
  Figure figure{.value = value, .less_is_better = true};
  if (design.obstacle != nullptr) {
    figure.obstacle = *design.obstacle;
  } else if (design.has_sampling_weights()) {
    figure.obstacle.caveat = "With sampling weights, no guarantee applies to a concentration";
  } else {
    figure.guaranteed =
        Promising(promise("concentration/1", GuaranteeKind::kFiniteSample), std::move(interval));
  }
  if (standard_error == 0) return figure;
  figure.approximate = Approximating(
      promise("normal-concentration/1", GuaranteeKind::kApproximate),
      [=](Delta delta, Sides sides) {
        return NormalInterval(value, standard_error, delta, sides, {0, 1});
      },
      standard_error);
  return figure;
}

}  // namespace

Concentration Concentration::Of(std::span<const double> shares, const TableMasses& table,
                                const RowDesign& design) {
  ShareNorms norms{.squared_units = table.sum_of_squares, .largest_unit = table.largest_share};
  for (const double summed : shares) {
    const double share = std::min(1.0, summed);
    norms.largest = std::max(norms.largest, share);
    norms.squares += share * share;
    norms.cubes += share * share * share;
  }
  const auto error_of = [&](double variance) {
    return variance < 1e-9 ? 0 : std::sqrt(variance * table.sum_of_squares);
  };
  Concentration result{
      ConcentrationFigure(norms.squares, std::bind_front(&ShareNorms::Herfindahl, norms),
                          2 * error_of(norms.cubes - norms.squares * norms.squares), design),
      ConcentrationFigure(norms.largest, std::bind_front(&ShareNorms::LargestShare, norms),
                          error_of(norms.largest * (1 - norms.largest)), design)};
  result.herfindahl.id = "herfindahl";
  result.herfindahl.name = "Herfindahl index";
  result.largest_share.id = "largest_grade_share";
  result.largest_share.name = "largest grade's share";
  return result;
}

}  // namespace rankbound
