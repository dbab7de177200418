#ifndef RANKBOUND_CORE_DRIFT_SHIFT_RANKER_H_
#define RANKBOUND_CORE_DRIFT_SHIFT_RANKER_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/certify/split.h"
#include "core/drift/changed_pairs.h"
#include "core/model/examples.h"

namespace rankbound {

// At most this many rows are trained on, and fewer of a wide table.
inline constexpr size_t kMostShiftTrainingRows = 40'000;

// What became of a ranker that was trained to tell two stacked tables apart.
struct ShiftRanking {
  std::vector<double> holdout_scores;
  size_t training_rows = 0;
  // Each column's share in telling the tables apart. A pair's share goes half to each of its
  // columns.
  std::map<std::string, double> importances;
  std::vector<ChangedPair> pairs;  // Those that it relies on.
};

// Trains boosted trees on a bounded random part of `split.training`, and scores `split.holdout`.
// The examples are left as they were. The same seed gives the same result at any thread count.
absl::StatusOr<ShiftRanking> RankByTable(Examples& stacked, const Split& split, uint64_t seed,
                                         Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_DRIFT_SHIFT_RANKER_H_
