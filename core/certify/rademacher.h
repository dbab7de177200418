#ifndef RANKBOUND_CORE_CERTIFY_RADEMACHER_H_
#define RANKBOUND_CORE_CERTIFY_RADEMACHER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/delta.h"
#include "core/base/work.h"
#include "core/certify/auc_bound.h"
#include "core/certify/plan.h"
#include "core/model/examples.h"

namespace rankbound {

inline constexpr std::string_view kFiniteSetMethod = "rademacher-finite/2";
inline constexpr std::string_view kStumpsMethod = "rademacher-stumps/2";

enum class ScorerClass {
  kColumns,  // Each number column is a scorer.
  kStumps,   // Every threshold on every number column, in both directions.
};

// A column's best scorer of the class.
struct ClassMember {
  std::string column;
  // Of a stump: it scores 1 above the threshold if `rising`, else at or below it.
  std::optional<double> threshold;
  bool rising = true;
  double auc = 0;
  double auc_lower_bound = 0;
};

struct ClassBound {
  AucBound best;                     // For members.front().
  std::vector<ClassMember> members;  // One a column, from the highest AUC down.
  int64_t positive_count = 0;
  int64_t negative_count = 0;
};

// Theorem 1 with Lemma 4 of Usunier, Amini and Gallinari (2005). With probability 1 - delta it
// holds for every scorer of the class at once, so also for the one picked as best on these rows.
//
// The Rademacher average of their equation 4 is bounded from above by Massart's lemma, so no sign
// is drawn. A missing cell counts as the lowest value. With subjects, one row of each is used, and
// the plan's seed helps to pick it. Of the plan it also reads whether to allow for copies. Derived
// in docs/certificates.md.
absl::StatusOr<ClassBound> RademacherBound(const Examples& examples, ScorerClass scorers,
                                           Delta delta, const CertificatePlan& plan, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_CERTIFY_RADEMACHER_H_
