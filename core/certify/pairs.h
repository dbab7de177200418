#ifndef RANKBOUND_CORE_CERTIFY_PAIRS_H_
#define RANKBOUND_CORE_CERTIFY_PAIRS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/random.h"
#include "core/base/work.h"
#include "core/certify/auc_bound.h"

namespace rankbound {

// A positive row and a negative row of a LabelledView.
struct RowPair {
  uint32_t positive = 0;
  uint32_t negative = 0;
};

// Every pair if there are at most `limit`; else `limit` independent, uniform draws.
std::vector<RowPair> PairsOf(LabelledView rows, size_t limit, Random random);

// Every pair if there are at most `limit`. Otherwise about that many, and at least one for each row
// of the rarer class, that make up whole matchings. They depend on the rows' places alone, so their
// mean loss concentrates as that of all pairs does, whatever `random` gives.
std::vector<RowPair> MatchedPairsOf(LabelledView rows, size_t limit, Random random);

// The distance between each pair's rows in the kernel's space.
absl::StatusOr<std::vector<double>> PairDistances(FeatureView x, const Kernel& kernel,
                                                  std::span<const RowPair> pairs, Work& work);

// (f(positive) - f(negative)) / (|f| distance), in [-1, 1]; 0 where the divisor is.
absl::StatusOr<std::vector<double>> NormalisedMargins(const RankedRows& sample,
                                                      std::span<const RowPair> pairs, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_CERTIFY_PAIRS_H_
