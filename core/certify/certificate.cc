#include "core/certify/certificate.h"

#include <algorithm>
#include <span>
#include <string_view>
#include <utility>

#include "core/base/status.h"
#include "core/certify/repeats.h"
#include "core/certify/row_bounds.h"
#include "core/model/scoring.h"

namespace rankbound {
namespace {

// Empty if the bounds on training rows apply.
std::string_view WhyNoTrainingBounds(const Model& model, const Examples& examples,
                                     const CertificatePlan& plan) {
  if (plan.training_rows_are_made_up) return "rows that were made from each other";
  if (model.kernel_ranker() == nullptr) return "a boosted model";
  if (model.is_sparse()) return "a sparse model";
  if (model.has_value_tables()) return "a model with tables of many categories";
  if (!examples.weights.empty()) return "rows that have weights";
  return examples.times.empty() ? "" : "a hold-out by time";
}

absl::StatusOr<RowSet> UnseenRows(const Examples& examples, const CertificatePlan& plan,
                                  Work& work) {
  if (!examples.subject || plan.version == kFirstCertificateVersion) {
    return HoldOutEveryRow(examples, plan.seed, work);
  }
  return RowsWhere(examples.is_positive, [](uint32_t) { return true; });
}

absl::Status OnlyRepeatsAreLeft() {
  return absl::FailedPreconditionError(
      "nearly every row of one class repeats a row that the model saw");
}

// The rows that a certificate's bounds count.
struct CountedRows {
  RowSet held_out;
  RowSet training;  // Empty if the bounds on training rows do not apply.
};

// `is_marked` is empty, or has an entry for each row of the table.
RowSet WithoutMarkedRows(const RowSet& rows, const std::vector<bool>& is_marked) {
  if (is_marked.empty()) return rows;
  RowSet kept;
  for (size_t place = 0; place < rows.size(); ++place) {
    if (is_marked[rows.rows[place]]) continue;
    kept.rows.push_back(rows.rows[place]);
    kept.positive_count += place < rows.positive_count;
  }
  return kept;
}

// Those that are still independent if equal rows are copies.
absl::StatusOr<CountedRows> WithoutRepeats(const CountedRows& rows, const Split& split,
                                           const Examples& examples, const Examples* holdout,
                                           const CertificatePlan& plan, Work& work) {
  RB_ASSIGN_OR_RETURN(const EqualRows equal, EqualRows::Of(examples, work));
  const std::vector<uint64_t> seen =
      plan.is_from_training() ? equal.HashesOf(split.training) : std::vector<uint64_t>();
  CountedRows once{.training = equal.UnseenOnce(rows.training, equal.HashesOf(split.pilot))};
  if (holdout == nullptr) {
    once.held_out = equal.UnseenOnce(rows.held_out, seen);
  } else {
    RB_ASSIGN_OR_RETURN(const EqualRows in_holdout, EqualRows::Of(*holdout, work));
    once.held_out = in_holdout.UnseenOnce(rows.held_out, seen);
  }
  if (!once.training.has_both_classes()) once.training = {};
  if ((plan.holds_rows_out() ? once.held_out : once.training).has_both_classes()) return once;
  return OnlyRepeatsAreLeft();
}

void KeepTheLower(Certificate without_repeats, Certificate& certificate) {
  const auto lower = [](const AucBound& other, AucBound& bound) {
    bound.terms.push_back({"bound_on_all_rows", bound.auc_lower_bound});
    bound.terms.push_back({"bound_without_repeats", other.auc_lower_bound});
    bound.auc_lower_bound = std::min(bound.auc_lower_bound, other.auc_lower_bound);
  };
  lower(without_repeats.bound, certificate.bound);
  certificate.auc_without_repeats = without_repeats.auc;
  certificate.training_bounds.resize(without_repeats.training_bounds.size());
  for (size_t index = 0; index < certificate.training_bounds.size(); ++index)
    lower(without_repeats.training_bounds[index], certificate.training_bounds[index]);
  if (certificate.rank_criterion && without_repeats.rank_criterion) {
    certificate.rank_criterion->lower_bound = std::min(certificate.rank_criterion->lower_bound,
                                                       without_repeats.rank_criterion->lower_bound);
  }
  certificate.independent_holdout.reset();
  for (CountedScores& reading : without_repeats.readings)
    certificate.readings.push_back(std::move(reading));
}

}  // namespace

absl::Status CheckCertifiable(const Examples& examples, const CertificatePlan& plan) {
  if (!examples.times.empty() && plan.basis != Basis::kHoldoutSplit) {
    return InvalidArgument(
        "`holdout_by_time` holds out the latest rows of the table, so it goes with neither "
        "`holdout=0` nor `holdout_dataset`");
  }
  const bool has_weights = !examples.weights.empty();
  if (has_weights && !plan.holds_rows_out())
    return InvalidArgument(
        "`weight` needs held-out rows, because the bounds on training rows take no weights");
  if (has_weights && plan.phi)
    return InvalidArgument(
        "`weight` goes with neither `phi` nor rank-ascent, which take no weights");
  Work unlimited;
  return StatedDesign(examples, plan, unlimited).status();
}

absl::StatusOr<Certificate> Certify(const Model& model, const Examples& examples,
                                    const Examples* holdout, const CertificatePlan& plan,
                                    Work& work, const std::vector<bool>& equals_a_training_row) {
  RB_RETURN_IF_ERROR(CheckPlan(plan));
  RB_ASSIGN_OR_RETURN(const Delta delta, Delta::FromConfidence(plan.confidence));
  if ((plan.basis == Basis::kHoldoutFile) != (holdout != nullptr)) {
    return InvalidArgument(
        holdout == nullptr
            ? fmt::runtime("this certificate used a hold-out file; give it as `holdout_dataset`")
            : fmt::runtime("this certificate used no hold-out file; leave out `holdout_dataset`"));
  }
  RB_RETURN_IF_ERROR(CheckCertifiable(holdout != nullptr ? *holdout : examples, plan));
  const std::string_view obstacle = WhyNoTrainingBounds(model, examples, plan);
  if (!plan.holds_rows_out() && !obstacle.empty()) {
    return InvalidArgument("the kernel bounds do not apply to {}; certify it on rows it never saw",
                           obstacle);
  }
  RB_ASSIGN_OR_RETURN(const Split split, SplitRows(examples, plan.split_options(), work));
  const Examples& unseen = holdout != nullptr ? *holdout : examples;
  CountedRows all{split.holdout, obstacle.empty() ? split.counted : RowSet()};
  if (plan.holds_rows_out() && plan.basis != Basis::kHoldoutSplit) {
    RB_ASSIGN_OR_RETURN(all.held_out, UnseenRows(unseen, plan, work));
  }
  const RowSet& main_rows = plan.holds_rows_out() ? all.held_out : all.training;
  const double prevalence = 1.0 * main_rows.positive_count / main_rows.size();
  const auto certify_on = [&](const CountedRows& rows) -> absl::StatusOr<Certificate> {
    Certificate made{.rows = rows.held_out, .period = split.period};
    if (plan.holds_rows_out()) {
      RB_ASSIGN_OR_RETURN(std::vector<double> scores,
                          ScoreExamples(model, unseen, made.rows.rows, work));
      RB_RETURN_IF_ERROR(
          BoundOnHeldOutRows(std::move(scores), unseen, plan, prevalence, delta, made, work));
    }
    if (rows.training.size() > 0) {
      RB_RETURN_IF_ERROR(
          BoundOnTrainingRows(model, examples, rows.training, plan, prevalence, delta, made, work));
    }
    return made;
  };
  RB_ASSIGN_OR_RETURN(Certificate certificate, certify_on(all));
  if (plan.allows_for_copies) {
    const CountedRows fresh{WithoutMarkedRows(all.held_out, equals_a_training_row), all.training};
    RB_ASSIGN_OR_RETURN(const CountedRows once,
                        WithoutRepeats(fresh, split, examples, holdout, plan, work));
    RB_ASSIGN_OR_RETURN(Certificate without_repeats, certify_on(once));
    KeepTheLower(std::move(without_repeats), certificate);
  }
  certificate.class_counts_were_set =
      plan.basis == Basis::kHoldoutSplit && !examples.subject && !split.period;
  if (!obstacle.empty()) {
    certificate.training_bounds_note =
        fmt::format("The bounds from training rows alone do not apply to {}.", obstacle);
  }
  if (plan.corollary7_constants) {
    certificate.rank_criterion->corollary7 =
        Corollary7With(*plan.corollary7_constants, split.training.positive_count,
                       split.training.negative_count(), delta);
  }
  return certificate;
}

absl::StatusOr<Certificate> CertifyScores(std::span<const double> scores, const Examples& examples,
                                          const Examples* training, const CertificatePlan& plan,
                                          Work& work) {
  RB_RETURN_IF_ERROR(CheckPlan(plan));
  RB_RETURN_IF_ERROR(CheckCertifiable(examples, plan));
  RB_ASSIGN_OR_RETURN(const Delta delta, Delta::FromConfidence(plan.confidence));
  RB_ASSIGN_OR_RETURN(const RowSet all, UnseenRows(examples, plan, work));
  const double prevalence = 1.0 * all.positive_count / all.size();
  const auto certify_on = [&](const RowSet& rows) -> absl::StatusOr<Certificate> {
    Certificate made{.rows = rows};
    std::vector<double> own;
    own.reserve(rows.size());
    for (const uint32_t row : rows.rows) own.push_back(scores[row]);
    RB_RETURN_IF_ERROR(
        BoundOnHeldOutRows(std::move(own), examples, plan, prevalence, delta, made, work));
    return made;
  };
  RB_ASSIGN_OR_RETURN(Certificate certificate, certify_on(all));
  if (!plan.allows_for_copies) return certificate;
  RB_ASSIGN_OR_RETURN(const EqualRows equal, EqualRows::Of(examples, work));
  std::vector<uint64_t> seen;
  if (training != nullptr) {
    RB_ASSIGN_OR_RETURN(const EqualRows in_training, EqualRows::Of(*training, work));
    seen.assign(in_training.hashes().begin(), in_training.hashes().end());
  }
  const RowSet once = equal.UnseenOnce(all, seen);
  if (!once.has_both_classes()) return OnlyRepeatsAreLeft();
  RB_ASSIGN_OR_RETURN(Certificate without_repeats, certify_on(once));
  KeepTheLower(std::move(without_repeats), certificate);
  return certificate;
}

}  // namespace rankbound
