#ifndef RANKBOUND_CORE_CERTIFY_PAC_BAYES_H_
#define RANKBOUND_CORE_CERTIFY_PAC_BAYES_H_

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/delta.h"
#include "core/base/work.h"
#include "core/certify/auc_bound.h"

namespace rankbound {

inline constexpr std::string_view kPacBayesMethod = "pac-bayes/2";

// A PAC-Bayes-kl bound on the AUC of the ranker itself, not of a randomised copy.
//
// Holds with probability 1 - delta for all rankers in the kernel's space at once, if rows are
// independent and the kernel and the prior were fixed before they were seen. Derived in
// docs/certificates.md. Where pairs are many it takes MatchedPairsOf them, and holds for any
// `seed`.
absl::StatusOr<AucBound> PacBayesBound(const RankedRows& sample, Delta delta, uint64_t seed,
                                       Work& work);

// The bound "pac-bayes/1", which is kept so that earlier certificates verify. Where pairs are many
// it samples them, and so holds only on average over the seed.
absl::StatusOr<AucBound> FirstPacBayesBound(const RankedRows& sample, Delta delta, uint64_t seed,
                                            Work& work);

// The free parameters of the bound.
struct PacBayesPoint {
  double posterior_length = 0;
  double prior_length = 0;
  double margin = 0;
  // An estimate, good for choosing among points and rankers. It is not a bound.
  double estimated_error = 1;
};

// The best point for each length of the prior, shortest first, from a few of the pairs.
absl::StatusOr<std::vector<PacBayesPoint>> SearchPacBayes(const RankedRows& sample, Delta delta,
                                                          uint64_t seed, Work& work);
PacBayesPoint BestOf(std::span<const PacBayesPoint> points);

// What the bound adds to the divergence: ln(2 sqrt(k) statements / delta).
double PacBayesLogTerm(const RankedRows& sample, Delta delta);

// The mean of NormalCdf(margin - posterior_length t) over the normalised margins t.
double GibbsRisk(std::span<const double> margins, const PacBayesPoint& point);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_CERTIFY_PAC_BAYES_H_
