#ifndef RANKBOUND_CORE_INTERVAL_PAIRED_BLOCK_H_
#define RANKBOUND_CORE_INTERVAL_PAIRED_BLOCK_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/random.h"

namespace rankbound {

// One row's scores by scorers A and B.
using ScorePair = std::array<double, 2>;

// No bound of rankbound uses this class, as its estimate needs truly random draws. It stays for
// programs that call it.
//
// A block of rows and at least as many columns, all scored twice. The lead of a (row, column) pair
// is its outcome under A less its outcome under B, where the outcome is 1, 1/2 or 0 as the row
// scores above, level with or below the column. At most 2^22 columns.
class PairedBlock {
 public:
  PairedBlock(std::span<const ScorePair> rows, std::span<const ScorePair> columns);

  // The logarithm of an unbiased estimate of the mean, over all matchings of the rows with distinct
  // columns, of the product of 1 + bet * lead. Needs |bet| < 1. O(columns + rows log columns).
  double LogProductEstimate(double bet, Random& random) const;

 private:
  // A row beats the columns ranked before `below`, and ties from there up to `through`.
  struct Cut {
    uint32_t below = 0;
    uint32_t through = 0;
  };

  void Rank(int scorer, std::span<const ScorePair> rows, std::span<const ScorePair> columns);
  std::vector<uint32_t> ColumnWeights(double bet) const;

  std::vector<std::array<Cut, 2>> cuts_;
  std::vector<std::array<uint32_t, 2>> ranks_;
  std::vector<double> column_leads_;  // Each column's mean lead over the rows.
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_PAIRED_BLOCK_H_
