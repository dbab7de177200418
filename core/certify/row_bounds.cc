#include "core/certify/row_bounds.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <string_view>
#include <utility>

#include "core/base/status.h"
#include "core/bound/rate_slack.h"
#include "core/certify/assumptions.h"
#include "core/certify/pac_bayes.h"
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

}  // namespace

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

}  // namespace rankbound
