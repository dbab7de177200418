#ifndef RANKBOUND_CORE_DRIFT_STABILITY_H_
#define RANKBOUND_CORE_DRIFT_STABILITY_H_

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "core/base/delta.h"
#include "core/drift/stacked_rows.h"
#include "core/table/table.h"

namespace rankbound {

// Some of a column's values, and how much of each table has them.
struct ValueBin {
  enum class Kind { kNumbers, kCategory, kOtherCategories, kMissing };

  Kind kind = Kind::kNumbers;
  Interval numbers = {HUGE_VAL, -HUGE_VAL};  // The least and the largest that either table has.
  std::string category;
  std::array<double, 2> shares = {0, 0};  // Of the newer table, and of the baseline.
  double psi = 0;                         // This bin's term.
};

// The population stability index of one column of stacked tables. Nothing about it is guaranteed.
struct Stability {
  enum class Reading { kWithinChance, kSmall, kModerate, kLarge };

  // Numbers are cut at the baseline's deciles, and the `most_categories` commonest categories get a
  // bin each. Two samples of one population exceed `by_chance` with a chance of about `delta`.
  static Stability Of(const Column& column, const MassesOfBoth& tables, size_t most_categories,
                      Delta delta);

  Reading reading() const;

  std::vector<ValueBin> bins;  // None is empty in both tables.
  double psi = 0;
  double by_chance = 0;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_DRIFT_STABILITY_H_
