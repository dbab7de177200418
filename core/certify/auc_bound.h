#ifndef RANKBOUND_CORE_CERTIFY_AUC_BOUND_H_
#define RANKBOUND_CORE_CERTIFY_AUC_BOUND_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/base/guarantee.h"
#include "core/model/feature_matrix.h"
#include "core/model/kernel.h"
#include "core/model/scoring.h"

namespace rankbound {

// A named number that went into a bound.
struct Term {
  std::string name;
  double value = 0;
};

// A lower bound on the true AUC, with its working.
struct AucBound {
  bool beats_chance() const { return auc_lower_bound > 0.5; }

  Guarantee guarantee;
  double auc_lower_bound = 0;  // Never below 0.
  std::vector<Term> terms;
  std::vector<Term> delta_spent;  // Sums to 1 - guarantee.confidence.
};

// What a bound on a kernel ranker's own training rows looks at. Both classes are present.
struct RankedRows {
  std::span<const double> positive_scores() const { return scores.first(rows.positive_count); }
  std::span<const double> negative_scores() const { return scores.subspan(rows.positive_count); }

  LabelledView rows;
  std::span<const double> scores;
  Kernel kernel;
  RankerGeometry geometry;
  bool has_prior = false;
  // The kernel, or the prior, was picked with these rows in sight from a list of this length.
  int64_t choices = 1;
};

// The guarantee of a lower bound that holds for a whole class of scorers at once.
inline Guarantee UniformGuarantee(std::string_view method, Delta delta) {
  return {.method = std::string(method),
          .confidence = delta.confidence(),
          .sides = Sides::kLower,
          .kind = GuaranteeKind::kUniform};
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_CERTIFY_AUC_BOUND_H_
