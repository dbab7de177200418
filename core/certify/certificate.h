#ifndef RANKBOUND_CORE_CERTIFY_CERTIFICATE_H_
#define RANKBOUND_CORE_CERTIFY_CERTIFICATE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/certify/auc_bound.h"
#include "core/certify/plan.h"
#include "core/certify/rank_criterion.h"
#include "core/model/examples.h"
#include "core/model/model.h"
#include "core/sample/row_design.h"

namespace rankbound {

struct RankCriterionBound {
  double prevalence = 0;  // W_phi depends on it. That of the certifying rows.
  double empirical = 0;
  // Holds together with the certificate's AUC bound, at the certificate's confidence.
  double lower_bound = 0;
  std::string method;
  std::optional<UniformRankBound> uniform;  // On the training rows, for a linear model.
  std::optional<Corollary7> corollary7;
};

// The scores of the held-out rows that a bound counts, the positives first.
struct CountedScores {
  // It points into this.
  RowDesign design() const {
    return {.labels = labels,
            .weights = masses,
            .subjects = subjects ? &*subjects : nullptr,
            .weighting = weighting,
            .subjects_have_weights = has_weights};
  }

  std::vector<double> scores;
  std::vector<uint8_t> labels;
  std::vector<double> masses;
  std::optional<Subjects> subjects;
  Weighting weighting;
  bool has_weights = false;
};

struct Certificate {
  AucBound bound;
  // Of the rows that `bound` counts: the held-out ones, if there are any.
  double auc = 0;
  std::optional<double> auc_without_repeats;  // If the bound allows for copies.
  RowSet rows;
  RocCurve roc;                                    // Thinned, for a plot.
  std::optional<ScoreSample> independent_holdout;  // Unless there are subjects.
  std::optional<RankCriterionBound> rank_criterion;

  // Each holds by itself at the plan's confidence. Picking the best of them is not covered.
  std::vector<AucBound> training_bounds;
  std::string training_bounds_note;
  int64_t counted_positives = 0;
  int64_t counted_negatives = 0;
  std::optional<Interval> period;  // As in Split.
  // The held-out rows and, if they may be copies, again without those. A bound must hold for each.
  std::vector<CountedScores> readings;
  // A split took a fixed share of each class, so the rows' share of positives is no random draw.
  bool class_counts_were_set = false;
};

// Bounds the true AUC of `model`, which has passed CheckModel. The result depends on the arguments
// alone, so calling it again is how a certificate is verified. `holdout` is for
// Basis::kHoldoutFile, and null otherwise. FAILED_PRECONDITION, with a clause that says why, if
// allowing for copies leaves no rows of one class. With Basis::kFixedModel the training rows are
// not at hand, so `equals_a_training_row` may say which rows would be copies of them.
absl::StatusOr<Certificate> Certify(const Model& model, const Examples& examples,
                                    const Examples* holdout, const CertificatePlan& plan,
                                    Work& work,
                                    const std::vector<bool>& equals_a_training_row = {});

// The same for a model that is known only by its score for each row of `examples`, with
// Basis::kFixedModel. `training` is null, or the rows that it saw in the same columns.
absl::StatusOr<Certificate> CertifyScores(std::span<const double> scores, const Examples& examples,
                                          const Examples* training, const CertificatePlan& plan,
                                          Work& work);

// Refuses weights and times that `plan` can give no certificate for. Certify does so too; this lets
// a caller find out before training.
absl::Status CheckCertifiable(const Examples& examples, const CertificatePlan& plan);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_CERTIFY_CERTIFICATE_H_
