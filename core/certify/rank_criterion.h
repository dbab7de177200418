#ifndef RANKBOUND_CORE_CERTIFY_RANK_CRITERION_H_
#define RANKBOUND_CORE_CERTIFY_RANK_CRITERION_H_

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/delta.h"
#include "core/base/guarantee.h"
#include "core/metric/phi.h"
#include "core/metric/roc.h"
#include "core/sample/score_sample.h"

namespace rankbound {

inline constexpr std::string_view kFromAucMethod = "from-auc/1";
inline constexpr std::string_view kVcBandMethod = "vc-band/1";

// The least W_phi of any scorer whose AUC is at least `auc`, or a number below it.
double RankCriterionFromAuc(double auc, double prevalence, const Phi& phi);

// A computable stand-in for Corollary 7 of Clemencon, Limnios and Vayatis.
struct UniformRankBound {
  Guarantee guarantee;
  double lower_bound = 0;  // On W_phi of the given scorer.
  // How far the scorer that maximises W_phi of the sample's ROC curve can fall short of the best
  // linear scorer. A learner's output need not be that maximiser.
  double excess_bound = 0;
  double positive_slack = 0;
  double negative_slack = 0;
};

// Holds with probability 1 - delta for all linear scorers of `dimension` features at once, if rows
// are independent and the features were fixed beforehand, or picked from `choices` sets. Empty if
// a class has no more rows than features. Derived in docs/certificates.md.
std::optional<UniformRankBound> VcBandBound(const ScoreSample& sample, const Phi& phi,
                                            size_t dimension, int64_t choices, Delta delta);

// Corollary 7 as printed. The source does not give its constants, so this is no guarantee.
struct Corollary7 {
  double excess = 0;
  bool conditions_met = false;
};
// `constants` are C1 to C4.
Corollary7 Corollary7With(const std::array<double, 4>& constants, double positives,
                          double negatives, Delta delta);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_CERTIFY_RANK_CRITERION_H_
