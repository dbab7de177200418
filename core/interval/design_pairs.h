#ifndef RANKBOUND_CORE_INTERVAL_DESIGN_PAIRS_H_
#define RANKBOUND_CORE_INTERVAL_DESIGN_PAIRS_H_

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "core/base/guarantee.h"
#include "core/bound/pair_terms.h"
#include "core/sample/row_design.h"

namespace rankbound {

// A pair bet writes counted rows out one by one, and so takes no more than these.
inline constexpr double kMostRowsFromCounts = 2e6;

// The means to make some rows' pairs when a bet on them is asked for.
struct PairsRecipe {
  std::function<std::unique_ptr<const FixedPairs>()> make;
  size_t bytes = 0;  // For the pairs and for a bet on them.
  double rows_from_counts = 0;
  // What such a bet takes of the rows. It lacks a method, a confidence and sides.
  Guarantee promise;
};

// Whether the design has a guarantee, and one that holds the mass of every row fixed. Censored
// outcomes do not count.
bool FixesMasses(const RowDesign& design);

// The pairs of the AUC under `a` or, if `b` is not empty, of its difference from that under `b`.
// Each subject is a unit, or else each row. A counted row is that many units.
PairTerms PairTermsOf(const RowDesign& design, std::span<const double> a,
                      std::span<const double> b = {});

// A recipe for pairs that take so many `columns` of scores, without its `make`. Empty unless
// FixesMasses, and for counts of too many rows.
std::optional<PairsRecipe> BlankRecipe(const RowDesign& design, size_t columns);

// The recipe for PairTermsOf. The scores, and what the design points to, must outlive it.
std::optional<PairsRecipe> RecipeOfScorers(const RowDesign& design, std::span<const double> a,
                                           std::span<const double> b = {});

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_DESIGN_PAIRS_H_
