#include "server/app/model/certificate_message.h"

#include <algorithm>
#include <cmath>
#include <random>

#include <utility>
#include "absl/time/time.h"
#include "core/base/digest.h"
#include "core/base/status.h"
#include "core/interval/roc_band.h"
#include "server/app/common/conversions.h"
#include "server/app/model/enum_table.h"
#include "server/app/model/training_rows.h"

namespace rankbound::server {
namespace {

constexpr size_t kMostListedLines = 20'000;

constexpr EnumTable<Basis, 5> kBasisTable = {
    "the plan's basis",
    {Basis::kHoldoutSplit, Basis::kHoldoutFile, Basis::kTrainingRows, Basis::kFixedModel,
     Basis::kFixedKernel}};
constexpr EnumTable<MarginLoss, 2> kMarginLossTable = {"the bound's loss",
                                                       {MarginLoss::kRamp, MarginLoss::kHinge}};

void WriteTerms(const std::vector<Term>& terms, google::protobuf::RepeatedPtrField<v1::Term>& out) {
  for (const Term& term : terms) {
    v1::Term& message = *out.Add();
    message.set_name(term.name);
    message.set_value(term.value);
  }
}

// The fields that a certificate and a training bound share.
template <typename Message>
Message BoundMessage(const AucBound& bound, int64_t positives, int64_t negatives) {
  Message message;
  message.set_auc_lower_bound(bound.auc_lower_bound);
  message.set_method(bound.guarantee.method);
  message.set_confidence(bound.guarantee.confidence);
  message.set_sides(ToProto(bound.guarantee.sides));
  message.set_kind(ToProto(bound.guarantee.kind));
  WriteAssumptions(bound.guarantee, message);
  WriteTerms(bound.terms, *message.mutable_terms());
  WriteTerms(bound.delta_spent, *message.mutable_delta_spent());
  message.set_positive_count(positives);
  message.set_negative_count(negatives);
  return message;
}

v1::RankCriterionBound CriterionMessage(const RankCriterionBound& bound, const Phi& phi) {
  v1::RankCriterionBound message;
  message.set_phi(phi.spec());
  message.set_prevalence(bound.prevalence);
  message.set_empirical(bound.empirical);
  message.set_lower_bound(bound.lower_bound);
  message.set_method(bound.method);
  if (bound.uniform) {
    *message.mutable_uniform() =
        ToProto(Bound{{bound.uniform->lower_bound, phi.Value(1)}, bound.uniform->guarantee});
    message.set_uniform_excess_bound(bound.uniform->excess_bound);
  }
  if (bound.corollary7) {
    v1::Corollary7& corollary = *message.mutable_corollary_7();
    corollary.set_excess(bound.corollary7->excess);
    corollary.set_conditions_met(bound.corollary7->conditions_met);
    corollary.set_note("No guarantee: the constants are the caller's, and the source gives none.");
  }
  return message;
}

v1::CertificatePlan PlanMessage(const CertificatePlan& plan) {
  v1::CertificatePlan message;
  message.set_basis(kBasisTable.NumberOf<v1::Basis>(plan.basis));
  message.set_seed(plan.seed);
  message.set_holdout(plan.split_options().holdout_share);
  message.set_pilot(plan.split_options().pilot_share);
  message.set_choices(plan.choices);
  message.set_seed_was_drawn(plan.seed_is_drawn);
  message.set_allows_for_copies(plan.allows_for_copies);
  message.set_training_rows_are_made_up(plan.training_rows_are_made_up);
  if (plan.phi) message.set_phi(plan.phi->spec());
  v1::BoundOptions& options = *message.mutable_options();
  options.set_loss(kMarginLossTable.NumberOf<v1::MarginLoss>(plan.margin.loss));
  options.set_margin(plan.margin.margin);
  if (plan.margin.norm_bound) options.set_norm_bound(*plan.margin.norm_bound);
  if (const auto& constants = plan.corollary7_constants) {
    options.mutable_corollary_7()->Add(constants->begin(), constants->end());
  }
  return message;
}

v1::HeldOutRows HeldOutMessage(const RowSet& set, const LineMap& lines, std::string_view method) {
  std::vector<uint32_t> rows(set.size());
  const auto middle = set.rows.begin() + set.positive_count;
  std::merge(set.rows.begin(), middle, middle, set.rows.end(), rows.begin());
  v1::HeldOutRows message;
  message.set_method(std::string(method));
  Digest digest;
  for (const uint32_t row : rows) {
    digest.Add(std::to_string(lines.Line(row)) + "\n");
    if (set.size() <= kMostListedLines) message.add_lines(lines.Line(row));
  }
  message.set_digest(digest.Finish());
  return message;
}

std::string TimeText(double time, bool is_date) {
  if (!is_date) return fmt::format("{}", time);
  const absl::Time moment = absl::FromUnixMillis(std::llround(time * 86'400'000));
  return absl::FormatTime(time == std::floor(time) ? "%Y-%m-%d" : "%Y-%m-%d %H:%M:%E*S UTC", moment,
                          absl::UTCTimeZone());
}

}  // namespace

void AssumeOfCopies(const LabelledData& data, const CertificatePlan& plan, Guarantee& guarantee) {
  if (plan.allows_for_copies) guarantee.Assume({assumption::kRepeatsEitherWay});
  if (!data.equals_a_training_row.empty()) guarantee.Assume({kCopiesAreRecognised});
  if (data.description.independent_rows()) guarantee.Assume({assumption::kStatedIndependentRows});
  if (data.description.genuine_copies()) guarantee.Assume({assumption::kStatedGenuineCopies});
  if (data.description.copy_count() > 0) guarantee.Assume({assumption::kCopiesCountOnce});
}

v1::Certificate CertificateOf(const AucBound& bound, int64_t positives, int64_t negatives) {
  auto message = BoundMessage<v1::Certificate>(bound, positives, negatives);
  message.set_version(kCurrentCertificateVersion);
  return message;
}

absl::StatusOr<Certified> CertifyOn(const Model& model, const LabelledData& data,
                                    const LabelledData* holdout, const CertificatePlan& plan,
                                    Work& work) {
  RB_ASSIGN_OR_RETURN(Certificate result, Certify(model, data.examples,
                                                  holdout == nullptr ? nullptr : &holdout->examples,
                                                  plan, work, data.equals_a_training_row));
  Certified certified =
      CertifiedOf(std::move(result), data, holdout == nullptr ? data : *holdout, plan);
  certified.certificate.set_model_digest(ModelDigest(model));
  return certified;
}

Certified CertifiedOf(Certificate result, const LabelledData& data, const LabelledData& counted,
                      const CertificatePlan& plan) {
  AssumeOfCopies(counted, plan, result.bound.guarantee);
  for (AucBound& bound : result.training_bounds) AssumeOfCopies(data, plan, bound.guarantee);
  if (result.rank_criterion && result.rank_criterion->uniform) {
    AssumeOfCopies(data, plan, result.rank_criterion->uniform->guarantee);
  }
  Certified certified{.certificate = CertificateOf(result.bound, result.rows.positive_count,
                                                   result.rows.negative_count())};
  v1::Certificate& message = certified.certificate;
  message.set_version(plan.version);
  if (plan.holds_rows_out()) {
    message.set_holdout_auc(result.auc);
  } else {
    message.set_training_auc(result.auc);
  }
  if (result.auc_without_repeats) message.set_auc_without_repeats(*result.auc_without_repeats);
  if (result.rank_criterion) {
    *message.mutable_rank_criterion() = CriterionMessage(*result.rank_criterion, *plan.phi);
  }
  *message.mutable_data() = data.description;
  if (&counted != &data) message.set_holdout_digest(counted.description.digest());
  if (plan.basis == Basis::kHoldoutSplit) {
    const bool by_class = !data.examples.subject || plan.version == kFirstCertificateVersion;
    *message.mutable_holdout_rows() =
        HeldOutMessage(result.rows, data.lines, by_class ? kSplitMethod : kSubjectSplitMethod);
  }
  if (result.period) {
    v1::HeldOutRows& held_out = *message.mutable_holdout_rows();
    held_out.set_method(std::string(kTimeSplitMethod));
    held_out.set_later_than(TimeText(result.period->lower, data.times_are_dates));
    held_out.set_until(TimeText(result.period->upper, data.times_are_dates));
  }
  *message.mutable_plan() = PlanMessage(plan);
  message.set_training_bounds_note(result.training_bounds_note);
  for (const AucBound& bound : result.training_bounds) {
    v1::TrainingBound& added = *certified.training_bounds.Add();
    added =
        BoundMessage<v1::TrainingBound>(bound, result.counted_positives, result.counted_negatives);
    added.set_beats_chance(bound.beats_chance());
  }
  certified.source = std::move(result);
  return certified;
}

v1::CertificateNotes NotesOf(const Certified& certified, const std::string& file_name,
                             std::span<const std::string> warnings) {
  constexpr size_t kMostWarnings = 50;
  constexpr int kBandSteps = 100;
  v1::CertificateNotes notes;
  notes.set_file_name(file_name.substr(file_name.rfind('/') + 1));
  for (const std::string& warning : warnings.first(std::min(warnings.size(), kMostWarnings)))
    notes.add_warnings(warning);
  // Five decimals are finer than any plot, and keep a model file short.
  const auto write = [](const RocCurve& curve, auto& points) {
    for (const RocPoint& point : curve) {
      v1::RocPoint& added = *points.Add();
      added.set_fpr(std::round(point.fpr * 1e5) / 1e5);
      added.set_tpr(std::round(point.tpr * 1e5) / 1e5);
    }
  };
  v1::RocCurve& curve = *notes.mutable_curve();
  write(certified.source.roc, *curve.mutable_points());
  if (const std::optional<ScoreSample>& sample = certified.source.independent_holdout) {
    const Delta delta = Delta::FromConfidence(certified.certificate.confidence()).value();
    const RocBand band = GuaranteedBand(*sample, RocOf(*sample), delta, kBandSteps);
    write(band.lower, *curve.mutable_lower());
    write(band.upper, *curve.mutable_upper());
  }
  return notes;
}

uint64_t DrawnSeed() { return std::random_device()() >> 1; }

void SetSeed(std::optional<uint64_t> given, CertificatePlan& plan) {
  plan.seed_is_drawn = !given;
  plan.seed = given ? *given : DrawnSeed();
}

absl::Status ReadBoundOptions(const v1::BoundOptions& options, CertificatePlan& plan) {
  RB_ASSIGN_OR_RETURN(plan.margin.loss, kMarginLossTable.FindOrFirst(options.loss()));
  plan.margin.margin = options.has_margin() ? options.margin() : 1;
  plan.margin.norm_bound = IfSet(options.has_norm_bound(), options.norm_bound());
  const auto& constants = options.corollary_7();
  if (constants.empty()) return absl::OkStatus();
  if (constants.size() != 4)
    return InvalidArgument("`corollary_7` needs four numbers: C1,C2,C3,C4");
  plan.corollary7_constants = {constants[0], constants[1], constants[2], constants[3]};
  return absl::OkStatus();
}

absl::StatusOr<CertificatePlan> PlanOf(const v1::Certificate& certificate) {
  const v1::CertificatePlan& message = certificate.plan();
  CertificatePlan plan{.confidence = certificate.confidence(),
                       .seed = message.seed(),
                       .holdout_share = message.holdout(),
                       .pilot_share = message.pilot(),
                       .choices = message.choices(),
                       .holdout_method = certificate.method(),
                       .version = certificate.version(),
                       .weighting = WeightingOf(certificate.data()),
                       .seed_is_drawn = message.seed_was_drawn(),
                       .allows_for_copies = message.allows_for_copies(),
                       .training_rows_are_made_up = message.training_rows_are_made_up()};
  RB_ASSIGN_OR_RETURN(plan.basis, kBasisTable.FindOrFirst(message.basis()));
  RB_RETURN_IF_ERROR(ReadBoundOptions(message.options(), plan));
  if (!message.phi().empty()) {
    RB_ASSIGN_OR_RETURN(plan.phi, Phi::Parse(message.phi()));
  }
  return plan;
}

}  // namespace rankbound::server
