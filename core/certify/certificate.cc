#include "core/certify/certificate.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <string_view>
#include <utility>

#include "core/base/status.h"
#include "core/bound/rate_slack.h"
#include "core/certify/assumptions.h"
#include "core/certify/pac_bayes.h"
#include "core/certify/repeats.h"
#include "core/earlier/designs.h"
#include "core/interval/guaranteed.h"
#include "core/interval/roc_band.h"
#include "core/interval/scorer_estimate.h"
#include "core/metric/auc.h"
#include "core/metric/rank_statistic.h"
#include "core/model/scoring.h"

namespace rankbound {
namespace {

// roc-band/1, which certificates of version 1 name. Each side of each class gets a quarter of
// delta.
RocBand FirstBand(const ScoreSample& sample, const RocCurve& curve, Delta delta) {
  const double steps = std::clamp(60 * std::sqrt(sample.rarer_count()), 500.0, 60'000.0);
  return BandAround(curve, SlackByInequalities(sample.positive_mass(), delta.Split(4)),
                    SlackByInequalities(sample.negative_mass(), delta.Split(4)),
                    static_cast<int>(steps));
}

constexpr size_t kPlottedPoints = 200;

absl::StatusOr<ScoreSample> SampleOfRows(std::span<const double> scores, const RowSet& set,
                                         Work& work) {
  RB_RETURN_IF_ERROR(
      work.Reserve((sizeof(double) + sizeof(ScoreGroup) + sizeof(RocPoint)) * scores.size(),
                   "the certificate's scores"));
  return ScoreSample::FromClasses(scores.first(set.positive_count),
                                  scores.subspan(set.positive_count), work);
}

// Starts the bound on W_phi from the bound on the AUC, which costs no share of delta.
RankCriterionBound CriterionFromAuc(const ScoreSample& sample, const Phi& phi, double auc_bound,
                                    double prevalence) {
  return {.prevalence = prevalence,
          .empirical = RankStatistic(sample, phi),
          .lower_bound = RankCriterionFromAuc(auc_bound, prevalence, phi),
          .method = std::string(kFromAucMethod)};
}

absl::StatusOr<Subjects> SubjectsOfRows(const Column& subject, const RowSet& set,
                                        std::span<const uint8_t> labels, Work& work) {
  std::vector<uint64_t> ids;
  ids.reserve(set.size());
  for (const uint32_t row : set.rows) ids.push_back(SubjectId(subject.text(row)));
  return Subjects::Group(ids, labels, work);
}

// Whether the rows meet what the caller states. The design points to nothing.
absl::StatusOr<RowDesign> StatedDesign(const Examples& examples, const CertificatePlan& plan,
                                       Work& work) {
  const bool is_earlier = plan.version < kCurrentCertificateVersion;
  std::optional<Subjects> subjects;
  if (examples.subject) {
    RB_ASSIGN_OR_RETURN(subjects,
                        SubjectsOfRows(*examples.subject, FirstRows(examples.is_positive.size(), 0),
                                       examples.is_positive, work));
  }
  RowDesign design{.weights = examples.weights,
                   .subjects = subjects ? &*subjects : nullptr,
                   .subjects_have_weights = !examples.weights.empty()};
  RB_ASSIGN_OR_RETURN(
      design.weighting,
      Weighting::Of(examples.is_positive, examples.weights, design.subjects,
                    is_earlier ? EarlierWeighting(examples, plan.weighting) : plan.weighting));
  if (const std::optional<Obstacle> obstacle = design.WhyNoGuarantee(); obstacle && !is_earlier)
    return InvalidArgument("a certificate needs more than the weights themselves; {}",
                           obstacle->remedy);
  return RowDesign{.weighting = design.weighting,
                   .subjects_have_weights = design.subjects_have_weights};
}

absl::StatusOr<CountedScores> CountedScoresOf(std::vector<double> scores, const RowSet& rows,
                                              const Examples& examples, const CertificatePlan& plan,
                                              Work& work) {
  CountedScores counted{.scores = std::move(scores), .labels = std::vector<uint8_t>(rows.size())};
  std::fill_n(counted.labels.begin(), rows.positive_count, 1);
  if (!examples.subject && examples.weights.empty()) return counted;
  RB_ASSIGN_OR_RETURN(const RowDesign stated, StatedDesign(examples, plan, work));
  counted.weighting = stated.weighting;
  counted.has_weights = stated.subjects_have_weights;
  if (examples.subject) {
    RB_ASSIGN_OR_RETURN(counted.subjects,
                        SubjectsOfRows(*examples.subject, rows, counted.labels, work));
  }
  counted.masses = counted.weighting.Masses(counted.labels, WeightsOfRows(examples, rows.rows),
                                            counted.design().subjects);
  return counted;
}

// For rows that have subjects, weights or both.
absl::Status BoundByDesign(const CountedScores& counted, const CertificatePlan& plan, Delta delta,
                           Certificate& certificate, Work& work) {
  const RowDesign design = counted.design();
  const std::span<const double> scores = counted.scores;
  const std::optional<Subjects>& subjects = counted.subjects;
  const auto record = [&certificate](const Tally& tally, const Bound& bound) {
    certificate.auc = Auc(tally);
    certificate.roc = Thinned(RocOf(tally), kPlottedPoints);
    certificate.bound = {.guarantee = bound.guarantee, .auc_lower_bound = bound.interval.lower};
  };
  if (subjects && plan.version < kCurrentCertificateVersion) {
    RB_ASSIGN_OR_RETURN(const SubjectBound earlier,
                        EarlierSubjectBound(plan.version, scores, design, delta, work));
    record(earlier.tally, earlier.bound);
  } else {
    RB_ASSIGN_OR_RETURN(const ScorerEstimate estimate, ScorerEstimate::Of(scores, design, work));
    RB_ASSIGN_OR_RETURN(const Bound bound, estimate.Guaranteed(delta, Sides::kLower));
    record(estimate.tally(), bound);
  }
  if (!subjects) return absl::OkStatus();
  certificate.bound.terms = {
      {"positive_subjects", static_cast<double>(subjects->positive_count())},
      {"negative_subjects", static_cast<double>(subjects->negative_count())}};
  return absl::OkStatus();
}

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

// W_phi is taken at `prevalence`.
absl::Status BoundOnHeldOutRows(std::vector<double> scores, const Examples& examples,
                                const CertificatePlan& plan, double prevalence, Delta delta,
                                Certificate& certificate, Work& work) {
  RB_ASSIGN_OR_RETURN(const ScoreSample sample, SampleOfRows(scores, certificate.rows, work));
  RB_ASSIGN_OR_RETURN(certificate.readings.emplace_back(),
                      CountedScoresOf(std::move(scores), certificate.rows, examples, plan, work));
  const bool with_band = plan.phi && plan.phi->kind() != Phi::Kind::kMww && !examples.subject;
  const Delta share = with_band ? delta.Split(2) : delta;
  const RocCurve curve = RocOf(sample);
  AucBound& bound = certificate.bound;
  if (examples.subject || !examples.weights.empty()) {
    RB_RETURN_IF_ERROR(BoundByDesign(certificate.readings[0], plan, share, certificate, work));
  } else {
    RB_ASSIGN_OR_RETURN(const Bound interval,
                        plan.holdout_method.empty()
                            ? GuaranteedInterval(sample, share, Sides::kLower)
                            : IntervalByMethod(plan.holdout_method, sample, share, Sides::kLower));
    bound = {.guarantee = interval.guarantee, .auc_lower_bound = interval.interval.lower};
    certificate.auc = Auc(sample);
    certificate.roc = Thinned(curve, kPlottedPoints);
    certificate.independent_holdout = sample;
  }
  bound.guarantee.confidence = plan.confidence;
  if (certificate.period) {
    AssumeForLatestRows(examples.subject.has_value(), bound.guarantee);
  } else {
    AssumeForHoldout(plan, examples.subject.has_value(), bound.guarantee);
  }
  bound.terms.push_back({"holdout_auc", certificate.auc});
  bound.terms.push_back({"deviation", certificate.auc - bound.auc_lower_bound});
  bound.delta_spent = {{"auc", share.value()}};
  if (!plan.phi) return absl::OkStatus();

  RankCriterionBound& criterion = certificate.rank_criterion.emplace(
      CriterionFromAuc(sample, *plan.phi, bound.auc_lower_bound, prevalence));
  if (with_band) {
    const bool is_first = plan.version == kFirstCertificateVersion;
    const RocBand band =
        is_first ? FirstBand(sample, curve, share) : GuaranteedBand(sample, curve, share);
    criterion.lower_bound = std::max(
        criterion.lower_bound, RankStatisticOfCurve(band.lower, criterion.prevalence, *plan.phi));
    criterion.method = is_first ? "roc-band/1" : BandGuarantee(share).method;
    bound.delta_spent.push_back({"roc_band", share.value()});
  }
  return absl::OkStatus();
}

absl::Status BoundOnTrainingRows(const Model& model, const Examples& examples,
                                 const RowSet& counted, const CertificatePlan& plan,
                                 double prevalence, Delta delta, Certificate& certificate,
                                 Work& work) {
  const KernelRanker& ranker = *model.kernel_ranker();
  RB_ASSIGN_OR_RETURN(const FeatureMatrix x,
                      ReadFeatures(model.features, examples.columns, counted.rows, work));
  RB_ASSIGN_OR_RETURN(const std::vector<double> scores, ScoreFeatures(ranker, x.view(), work));
  RB_ASSIGN_OR_RETURN(const RankerGeometry geometry, GeometryOf(ranker, work));
  const RankedRows ranked{.rows = {x.view(), counted.positive_count},
                          .scores = scores,
                          .kernel = ranker.kernel,
                          .geometry = geometry,
                          .has_prior = !ranker.prior.empty(),
                          .choices = plan.choices};
  RB_ASSIGN_OR_RETURN(const auto by_margin, MarginBounds(ranked, plan.margin, delta, work));
  const auto pac_bayes_bound =
      plan.version == kFirstCertificateVersion ? FirstPacBayesBound : PacBayesBound;
  RB_ASSIGN_OR_RETURN(const AucBound pac_bayes, pac_bayes_bound(ranked, delta, plan.seed, work));
  certificate.training_bounds = {by_margin[0], by_margin[1], pac_bayes};
  const bool by_subject = examples.subject.has_value();
  for (AucBound& bound : certificate.training_bounds) {
    AssumeForTrainingRows(plan, by_subject, bound.guarantee);
  }
  certificate.training_bounds_note =
      "Each bound on the training rows holds by itself. Picking the best of several bounds is not "
      "covered.";
  certificate.counted_positives = counted.positive_count;
  certificate.counted_negatives = counted.negative_count();
  if (plan.holds_rows_out() && !plan.phi) return absl::OkStatus();

  RB_ASSIGN_OR_RETURN(const ScoreSample sample, SampleOfRows(scores, counted, work));
  if (!plan.holds_rows_out()) {
    certificate.bound = certificate.training_bounds.back();
    certificate.auc = Auc(sample);
    certificate.rows = counted;
    certificate.roc = Thinned(RocOf(sample), kPlottedPoints);
    if (!plan.phi) return absl::OkStatus();
    certificate.rank_criterion =
        CriterionFromAuc(sample, *plan.phi, pac_bayes.auc_lower_bound, prevalence);
  }
  std::optional<UniformRankBound>& uniform = certificate.rank_criterion->uniform;
  if (ranker.is_linear() && !plan.allows_for_copies) {
    uniform = VcBandBound(sample, *plan.phi, model.features.size(), plan.choices, delta);
  }
  if (uniform) AssumeForTrainingRows(plan, by_subject, uniform->guarantee);
  return absl::OkStatus();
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
