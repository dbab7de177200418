#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/status.h"
#include "core/certify/rademacher.h"
#include "core/model/unknown_categories.h"
#include "core/sample/copied_scores.h"
#include "rankbound/v1/dataset.pb.h"
#include "server/app/common/conversions.h"
#include "server/app/model/caller_scores.h"
#include "server/app/model/certificate_gates.h"
#include "server/app/model/certificate_message.h"
#include "server/app/model/enum_table.h"
#include "server/app/model/inspected_data.h"
#include "server/app/model/model_store.h"
#include "server/app/model/models.h"
#include "server/app/model/numbered_columns.h"
#include "server/app/model/prediction_guard.h"
#include "server/app/model/repeated_looks.h"
#include "server/app/model/training_rows.h"
#include "server/report/bound_details.h"
#include "server/report/model_report.h"
#include "server/report/notices.h"

namespace rankbound::server {
namespace {

constexpr size_t kMostListedScorers = 1000;

constexpr EnumTable<Basis, 2> kFixedTable = {"fixed", {Basis::kFixedModel, Basis::kFixedKernel}};

absl::StatusOr<CertificatePlan> RequestedPlan(const v1::CertifyRequest& request) {
  CertificatePlan plan;
  RB_ASSIGN_OR_RETURN(plan.basis, kFixedTable.FindOrFirst(request.fixed()));
  if (request.has_confidence()) plan.confidence = request.confidence();
  plan.weighting = WeightingOf(request);
  SetSeed(IfSet(request.has_seed(), request.seed()), plan);
  if (request.has_choices()) plan.choices = request.choices();
  if (request.has_choices() && plan.basis != Basis::kFixedKernel) {
    return InvalidArgument("`choices` needs `fixed=kernel`");
  }
  if (!request.phi().empty()) {
    RB_ASSIGN_OR_RETURN(plan.phi, Phi::Parse(request.phi()));
  }
  RB_RETURN_IF_ERROR(ReadBoundOptions(request.bound_options(), plan));
  RB_RETURN_IF_ERROR(CheckPlan(plan));
  return plan;
}

// Where no column is a feature by default, to ignore one is to say that it is no part of the
// design.
v1::CertifiedData ReadingOfNamedColumns(const v1::CertifyRequest& request) {
  v1::CertifiedData reading = ReadingOf(request);
  reading.mutable_feature_columns()->MergeFrom(request.ignore());
  return reading;
}

absl::Status SettleCopies(LabelledData& data, CertificatePlan& plan) {
  if (data.obstacle) {
    return InvalidArgument("these rows can certify nothing. {}. For a certificate, {}",
                           data.obstacle->caveat, data.obstacle->remedy);
  }
  if (data.may_have_copies) AllowForCopies(plan, data);
  return absl::OkStatus();
}

absl::StatusOr<LabelledData> ReadForClass(const v1::CertifyRequest& request, const Backend& backend,
                                          Work& work) {
  const v1::TableInput table = DatasetTable(request.dataset());
  if (request.stumps()) {
    RB_ASSIGN_OR_RETURN(LabelledData data, ReadWithItsDesign(table, ReadingOf(request), {},
                                                             ReadMode::kColumns, backend, work));
    const RowSet all = RowsWhere(data.examples.is_positive, [](uint32_t) { return true; });
    RB_RETURN_IF_ERROR(InspectFeatureColumns(all, data, work).status());
    RB_RETURN_IF_ERROR(InspectCopies(data, work).status());
    return data;
  }
  std::vector<WantedColumn> wanted;
  for (const std::string& name : request.scores()) wanted.push_back({name, ReadAs::kNumber, true});
  RB_ASSIGN_OR_RETURN(LabelledData data,
                      ReadWithItsDesign(table, ReadingOfNamedColumns(request), wanted,
                                        ReadMode::kScores, backend, work));
  if (data.obstacle || data.examples.subject || request.independent_rows() ||
      request.genuine_copies())
    return data;
  const size_t rows = data.examples.is_positive.size();
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(sizeof(double) * rows * wanted.size(), "looking for copies"));
  std::vector<std::vector<double>> scores;
  for (const Column& column : data.examples.columns) {
    std::vector<double>& own = scores.emplace_back(rows);
    for (size_t row = 0; row < rows; ++row) own[row] = column.number(row);
  }
  data.obstacle = CopiesAmongScores(scores, data.examples.is_positive);
  return data;
}

absl::StatusOr<v1::CertifyResponse> CertifyClass(const v1::CertifyRequest& request,
                                                 CertificatePlan plan,
                                                 const CertificateGates& gates,
                                                 const Backend& backend, Work& work) {
  if (request.save() || plan.phi || request.fixed() != v1::FIXED_UNSPECIFIED ||
      request.bound_options().ByteSizeLong() > 0) {
    return InvalidArgument(
        "without a model there is nothing to save, and `fixed`, `phi` and the margin's options do "
        "not apply");
  }
  RB_ASSIGN_OR_RETURN(LabelledData data, ReadForClass(request, backend, work));
  if (data.description.has_weight() || plan.weighting.max_weight ||
      plan.weighting.sampled_by_class) {
    return WithFindings(
        InvalidArgument(
            "`weight` needs a model; to bound weighted score columns, evaluate or compare them"),
        data.description, request.stumps());
  }
  RB_RETURN_IF_ERROR(CheckSubjectsMayCountOnce(data));
  RB_RETURN_IF_ERROR(SettleCopies(data, plan));
  RB_ASSIGN_OR_RETURN(const Delta delta, DeltaOf(request));
  const ScorerClass scorers = request.stumps() ? ScorerClass::kStumps : ScorerClass::kColumns;
  RB_ASSIGN_OR_RETURN(ClassBound bound, RademacherBound(data.examples, scorers, delta, plan, work));
  v1::CertifyResponse response;
  v1::Certificate& certificate = *response.mutable_certificate();
  AssumeOfCopies(data, plan, bound.best.guarantee);
  certificate = CertificateOf(bound.best, bound.positive_count, bound.negative_count);
  certificate.set_training_auc(bound.members.front().auc);
  certificate.mutable_plan()->set_seed(plan.seed);
  certificate.mutable_plan()->set_seed_was_drawn(plan.seed_is_drawn);
  certificate.mutable_plan()->set_allows_for_copies(plan.allows_for_copies);
  *certificate.mutable_data() = data.description;
  bound.members.resize(std::min(bound.members.size(), kMostListedScorers));
  for (const ClassMember& member : bound.members) {
    v1::CertifiedScorer& scorer = *response.add_scorers();
    scorer.set_column(member.column);
    if (member.threshold) scorer.set_threshold(*member.threshold);
    scorer.set_rising(member.rising);
    scorer.set_auc(member.auc);
    scorer.set_auc_lower_bound(member.auc_lower_bound);
  }
  response.mutable_warnings()->Add(data.warnings.begin(), data.warnings.end());
  const Certificate of_best{.bound = bound.best, .auc = certificate.training_auc()};
  RB_RETURN_IF_ERROR(gates.Judge(&of_best, std::nullopt, work, response));
  return response;
}

absl::StatusOr<v1::CertifyResponse> ResponseOf(const Certified& certified,
                                               const std::vector<std::string>& warnings,
                                               const CertificateGates& gates,
                                               std::optional<Calibration> calibration, Work& work) {
  v1::CertifyResponse response;
  *response.mutable_certificate() = certified.certificate;
  *response.mutable_training_bounds() = certified.training_bounds;
  response.mutable_warnings()->Add(warnings.begin(), warnings.end());
  RB_RETURN_IF_ERROR(gates.Judge(&certified.source, calibration, work, response));
  return response;
}

v1::CertificateNotes NotesToKeep(const v1::CertifyRequest& request, const Certified& certified,
                                 const v1::CertifyResponse& response) {
  const std::vector<std::string> warnings(response.warnings().begin(), response.warnings().end());
  v1::CertificateNotes notes = NotesOf(certified, request.file_name(), warnings);
  NoteMissedGates(response.figures(), notes);
  return notes;
}

// Returns the model's name. A stored record of the same model file gets the new certificate.
absl::StatusOr<std::string> SaveExternalModel(const v1::CertifyRequest& request,
                                              const Certified& certified,
                                              v1::CertificateNotes notes, const Backend& backend) {
  const ModelStore store(backend);
  RB_ASSIGN_OR_RETURN(const std::string name,
                      store.Name(request.model_id().empty() ? FreshId() : request.model_id()));
  if (const absl::StatusOr<v1::Model> stored = store.Get(name); stored.ok()) {
    if (!stored->has_external_model() || stored->digest() != request.external_model().digest()) {
      return Error(absl::StatusCode::kAlreadyExists,
                   "{} is another model; delete it, or choose another `model_id`", name);
    }
    RB_RETURN_IF_ERROR(store.ReplaceCertificate(name, certified, std::move(notes)));
    return name;
  }
  LoadedModel loaded{.file = FileOf(request.external_model())};
  *loaded.file.mutable_certificate() = certified.certificate;
  *loaded.file.mutable_certificate_notes() = std::move(notes);
  NewContent content = backend.resources.StartContent();
  RB_ASSIGN_OR_RETURN(const v1::Model record, store.Prepare(name, std::move(loaded), content));
  RB_ASSIGN_OR_RETURN(const v1::Model created,
                      store.Create(record, request.request_id(), &content));
  return created.name();
}

absl::StatusOr<v1::CertifyResponse> CertifyCallerScores(const v1::CertifyRequest& request,
                                                        CertificatePlan plan,
                                                        CertificateGates gates,
                                                        const Backend& backend, Work& work) {
  if (request.has_external_model())
    RB_RETURN_IF_ERROR(CheckExternalModel(request.external_model()));
  if (request.save() && !request.has_external_model())
    return InvalidArgument("a certificate that is kept must name its model; add `external_model`");
  if (plan.basis != Basis::kFixedModel || request.bound_options().ByteSizeLong() > 0) {
    return InvalidArgument(
        "scores need rows that the model never saw, so `fixed=kernel` and the margin's options do "
        "not apply");
  }
  RB_ASSIGN_OR_RETURN(
      LabelledData read,
      ReadWithItsDesign(DatasetTable(request.dataset()), ReadingOfNamedColumns(request),
                        {{request.scores(0), ReadAs::kNumber, true}}, ReadMode::kScores, backend,
                        work));
  RB_RETURN_IF_ERROR(
      WithFindings(CheckCertifiable(read.examples, plan), read.description, /*is_training=*/false));
  v1::CallerScores stated;
  stated.set_lower_is_positive(request.lower_is_positive());
  *stated.mutable_training()->mutable_options() = request.table_options();
  stated.mutable_training()->set_new_subjects(request.new_subjects());
  RB_ASSIGN_OR_RETURN(ScoredTables tables,
                      ScoredTables::Of(std::move(read), request.dataset(),
                                       request.training_dataset(), stated, backend, work));
  RB_RETURN_IF_ERROR(tables.InspectCopies(work));
  RB_RETURN_IF_ERROR(SettleCopies(tables.data(), plan));
  RB_ASSIGN_OR_RETURN(const Certified certified,
                      tables.Certify(plan, request.external_model().digest(), work));
  if (request.lower_is_positive()) gates.TurnThreshold();
  const std::vector<std::string>& warnings = tables.data().warnings;
  RB_ASSIGN_OR_RETURN(v1::CertifyResponse response,
                      ResponseOf(certified, warnings, gates, std::nullopt, work));
  v1::CertifiedScorer& only = *response.add_scorers();
  only.set_column(request.scores(0));
  only.set_auc(certified.certificate.holdout_auc());
  only.set_auc_lower_bound(certified.certificate.auc_lower_bound());
  if (!request.save()) return response;
  RB_ASSIGN_OR_RETURN(
      *response.mutable_model(),
      SaveExternalModel(request, certified, NotesToKeep(request, certified, response), backend));
  return response;
}

// The columns that had a role in training have it again, if the table has them.
absl::Status InheritDesign(const v1::CertifiedData& own, const std::string& dataset,
                           const Backend& backend, v1::CertifiedData& reading) {
  RB_ASSIGN_OR_RETURN(const v1::Dataset stored,
                      Collection<v1::Dataset>(backend.resources, "datasets").Get(dataset));
  const Header header({stored.columns().begin(), stored.columns().end()});
  const Header ordinary({reading.feature_columns().begin(), reading.feature_columns().end()});
  const auto applies = [&](const std::string& name) {
    return !name.empty() && header.Has(name) && !ordinary.Has(name);
  };
  if (reading.subject().empty() && !reading.independent_rows() && applies(own.subject())) {
    reading.set_subject(own.subject());
    reading.set_subject_was_found(true);
    reading.add_findings(
        fmt::format("Column {} was taken as the subjects, as in training.", Quoted(own.subject())));
  }
  if (reading.subject().empty() && !reading.independent_rows() && !own.subject().empty() &&
      !ordinary.Has(own.subject())) {
    return InvalidArgument(
        "the model's training rows had the subjects {}, and this table has no such column; name "
        "its subjects with `subject`, or use `independent_rows=true` if each row is about a "
        "different one",
        Quoted(own.subject()));
  }
  if (!reading.has_weight() && applies(own.weight())) {
    reading.set_weight(own.weight());
    reading.add_findings(fmt::format("Column {} was taken as sampling weights, as in training.",
                                     Quoted(own.weight())));
  }
  reading.mutable_feature_columns()->MergeFrom(own.feature_columns());
  return absl::OkStatus();
}

absl::StatusOr<LabelledData> ReadForModel(const LoadedModel& loaded, const std::string& dataset,
                                          v1::CertifiedData reading, const Backend& backend,
                                          Work& work) {
  const v1::CertifiedData& own = loaded.own_data();
  RB_RETURN_IF_ERROR(InheritDesign(own, dataset, backend, reading));
  if (!loaded.model.is_sparse()) {
    reading.mutable_ignored_columns()->MergeFrom(own.ignored_columns());
    return ReadWithItsDesign(DatasetTable(dataset), reading, ColumnsOf(loaded.model),
                             ReadMode::kColumns, backend, work);
  }
  // A training row is recognised by all its cells but those that training left out.
  std::vector<std::string> left_out = {own.subject(), own.weight(), own.holdout_by_time()};
  left_out.insert(left_out.end(), own.ignored_columns().begin(), own.ignored_columns().end());
  for (const std::string& name : left_out) {
    if (NumberOfColumn(name)) reading.add_ignored_columns(name);
  }
  return ReadWithItsDesign(DatasetTable(dataset), reading, {}, ReadMode::kSparse, backend, work);
}

absl::StatusOr<v1::CertifyResponse> CertifyModel(const v1::CertifyRequest& request,
                                                 CertificatePlan plan,
                                                 const CertificateGates& gates,
                                                 const Backend& backend, Work& work) {
  const ModelStore store(backend);
  RB_ASSIGN_OR_RETURN(const LoadedModel loaded, store.Load(request.name(), work));
  RB_RETURN_IF_ERROR(CheckCanRun(loaded, "score rows to certify"));
  v1::CertifiedData reading = ReadingOfNamedColumns(request);
  reading.mutable_options()->mutable_missing_values()->MergeFrom(loaded.file.missing_values());
  if (reading.options().label_map().empty()) {
    *reading.mutable_options()->mutable_label_map() = loaded.own_data().options().label_map();
  }
  if (reading.label().empty()) reading.set_label(loaded.file.label());
  if (reading.positive().empty()) reading.set_positive(loaded.file.positive());

  RB_ASSIGN_OR_RETURN(LabelledData data,
                      ReadForModel(loaded, request.dataset(), std::move(reading), backend, work));
  RB_RETURN_IF_ERROR(CheckRowsAreFresh(loaded, request.new_subjects(), data, work));
  if (!plan.holds_rows_out()) RB_RETURN_IF_ERROR(CheckSubjectsMayCountOnce(data));
  RB_RETURN_IF_ERROR(
      WithFindings(CheckCertifiable(data.examples, plan), data.description, /*is_training=*/false));
  RB_RETURN_IF_ERROR(InspectCopies(data, work).status());
  RB_RETURN_IF_ERROR(SettleCopies(data, plan));
  if (plan.allows_for_copies && plan.holds_rows_out())
    RB_RETURN_IF_ERROR(RecogniseTrainingRows(loaded, data, work));
  RB_ASSIGN_OR_RETURN(const Certified certified,
                      CertifyOn(loaded.model, data, nullptr, plan, work));
  if (auto empty = EmptyColumnsWarning(loaded.file, data.examples.columns))
    data.warnings.push_back(*std::move(empty));
  if (auto shifted = ShiftedColumnsWarning(loaded, data.description))
    data.warnings.push_back(*std::move(shifted));
  UnknownCategories unknown(loaded.model);
  unknown.Count(data.examples.columns);
  for (std::string& warning : unknown.Warnings()) data.warnings.push_back(std::move(warning));
  RB_ASSIGN_OR_RETURN(v1::CertifyResponse response, ResponseOf(certified, data.warnings, gates,
                                                               CalibrationOf(loaded.file), work));
  if (!request.save()) return response;
  RB_ASSIGN_OR_RETURN(*response.mutable_model(), store.Name(request.name()));
  RB_RETURN_IF_ERROR(store.ReplaceCertificate(request.name(), certified,
                                              NotesToKeep(request, certified, response)));
  return response;
}

absl::StatusOr<v1::CertifyResponse> CertifyAsAsked(const v1::CertifyRequest& request,
                                                   const Backend& backend, Work& work) {
  RB_RETURN_IF_ERROR(CheckFileName(request.file_name()));
  RB_ASSIGN_OR_RETURN(const CertificatePlan plan, RequestedPlan(request));
  RB_ASSIGN_OR_RETURN(const CertificateGates gates, CertificateGates::Of(request));
  // An HTTP path cannot leave the name out.
  const bool names_a_model = !request.name().empty() && IdOf(request.name()) != "-";
  if (names_a_model + request.stumps() + !request.scores().empty() > 1) {
    return InvalidArgument(
        "certify only one of these: a model, every stump (`stumps=true`), or the columns in "
        "`scores`");
  }
  if (!request.model_id().empty() && !request.save())
    return InvalidArgument("`model_id` names a stored certificate, so it needs `save=true`");
  if (request.scores_size() == 1) return CertifyCallerScores(request, plan, gates, backend, work);
  if (request.has_external_model() || !request.training_dataset().empty() ||
      request.lower_is_positive() || !request.model_id().empty()) {
    return InvalidArgument(
        "`external_model`, `training_dataset`, `lower_is_positive=true` and `model_id` are for a "
        "model that was made elsewhere; name the one column of its scores with `scores`");
  }
  return request.stumps() || !request.scores().empty()
             ? CertifyClass(request, plan, gates, backend, work)
             : CertifyModel(request, plan, gates, backend, work);
}

}  // namespace

absl::StatusOr<v1::CertifyResponse> Models::Certify(const v1::CertifyRequest& request, Work& work) {
  RB_RETURN_IF_ERROR(CheckRequestId(request.request_id()));
  RB_ASSIGN_OR_RETURN(v1::CertifyResponse response, CertifyAsAsked(request, backend_, work));
  RB_RETURN_IF_ERROR(CountLook(backend_.resources, response.certificate(), request.request_id()));
  if (auto repeated = RepeatedLooksWarning(backend_.resources, response.certificate()))
    response.add_warnings(*std::move(repeated));
  DetailWarnings(response);
  response.set_summary(SummaryOf(response));
  response.set_details(DetailsOf(response));
  response.set_bound_details(BoundDetailsOf(response.certificate(), response.training_bounds()));
  return response;
}

}  // namespace rankbound::server
