#ifndef RANKBOUND_CORE_CERTIFY_PLAN_H_
#define RANKBOUND_CORE_CERTIFY_PLAN_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "core/certify/margin_bound.h"
#include "core/certify/split.h"
#include "core/metric/phi.h"
#include "core/sample/weighting.h"

namespace rankbound {

// Why a bound from these rows applies to this model.
enum class Basis {
  kHoldoutSplit,  // Trained on part of the rows, certified on the rest.
  kHoldoutFile,   // Trained on one table, certified on another.
  kTrainingRows,  // Trained on all rows, with the kernel and the prior from a pilot slice.
  kFixedModel,    // The caller states that the model never saw these rows.
  kFixedKernel,   // The caller states that only the model's coefficients did.
};

// The pilot's share of the training rows, unless the caller sets it. With no hold-out the pilot
// also trains the prior, which needs more rows than scaling does.
inline double DefaultPilotShare(Basis basis) { return basis == Basis::kTrainingRows ? 0.3 : 0.2; }

// With the model and the rows, everything that a certificate depends on.
struct CertificatePlan {
  bool is_from_training() const {
    return basis != Basis::kFixedModel && basis != Basis::kFixedKernel;
  }
  bool holds_rows_out() const {
    return basis != Basis::kTrainingRows && basis != Basis::kFixedKernel;
  }
  SplitOptions split_options() const {
    return {.holdout_share = basis == Basis::kHoldoutSplit ? holdout_share : 0,
            .pilot_share = is_from_training() ? pilot_share : 0,
            .seed = seed,
            .version = version};
  }

  Basis basis = Basis::kHoldoutSplit;
  double confidence = 0.95;
  uint64_t seed = 1;
  double holdout_share = 0.3;
  double pilot_share = 0.2;
  // The kernel, or the prior, was picked with the counted rows in sight from a list this long.
  int64_t choices = 1;
  MarginOptions margin;
  // Bound W_phi as well as the AUC.
  std::optional<Phi> phi;
  std::optional<std::array<double, 4>> corollary7_constants;
  // The interval to use on held-out rows. Empty: the recommended one.
  std::string holdout_method;
  int version = kCurrentCertificateVersion;
  // The caps on the rows' weights, as the caller states them.
  WeightingOptions weighting;
  // Nobody chose the seed, so the split is random whatever the order of the rows and their names.
  bool seed_is_drawn = false;
  // Equal rows may be copies. Each bound is then the lower of that on all its rows, and that on
  // those which repeat no row that the model saw.
  bool allows_for_copies = false;
  // As by oversampling. A separate hold-out file can still certify the model.
  bool training_rows_are_made_up = false;
};

// The bounds on training rows hold all the rows that they count in memory. Beside a hold-out they
// are not the certificate, so by default the pilot takes what exceeds half a million rows.
double DefaultPilotShare(const CertificatePlan& plan, size_t row_count);

absl::Status CheckPlan(const CertificatePlan& plan);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_CERTIFY_PLAN_H_
