#ifndef RANKBOUND_CORE_CERTIFY_MARGIN_BOUND_H_
#define RANKBOUND_CORE_CERTIFY_MARGIN_BOUND_H_

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/base/delta.h"
#include "core/base/work.h"
#include "core/certify/auc_bound.h"

namespace rankbound {

inline constexpr std::string_view kTheorem6Method = "theorem-6/1";
inline constexpr std::string_view kEquation14Method = "equation-14/1";

enum class MarginLoss { kRamp, kHinge };

struct MarginOptions {
  MarginLoss loss = MarginLoss::kRamp;
  double margin = 1;
  // A bound B on the ranker's norm that was fixed before the rows were seen. Without one, the
  // ranker is scaled to each B of a fixed grid, and delta pays for the grid.
  std::optional<double> norm_bound;
};

// Theorem 6 and equation 14 of Usunier, Amini and Gallinari (2005), in that order. Each holds with
// probability 1 - delta for all rankers in the kernel's space at once, if rows are independent and
// the kernel was fixed before they were seen. Derived in docs/certificates.md. Refuses a ranker
// whose norm is above `norm_bound`.
absl::StatusOr<std::array<AucBound, 2>> MarginBounds(const RankedRows& sample,
                                                     const MarginOptions& options, Delta delta,
                                                     Work& work);

// The sum over all pairs of the squared distance in the kernel's space, which Lemma 5 needs. An
// upper bound where a kernel that is not linear has too many pairs to visit.
absl::StatusOr<double> PairDistanceSum(LabelledView rows, const Kernel& kernel, Work& work);

// The last term of both bounds: the deviations of Theorem 1 and Lemma 4, at delta / 2 each.
double ConfidenceTerm(double positives, double negatives, Delta delta);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_CERTIFY_MARGIN_BOUND_H_
