#include <fmt/ranges.h>
#include <google/protobuf/util/field_comparator.h>
#include <google/protobuf/util/message_differencer.h>

#include "absl/strings/str_split.h"
#include "rankbound/v1/dataset.pb.h"
#include "server/app/model/caller_scores.h"
#include "server/app/model/certificate_gates.h"
#include "server/app/model/certificate_message.h"
#include "server/app/model/earlier_faults.h"
#include "server/app/model/model_store.h"
#include "server/app/model/models.h"
#include "server/app/model/row_selection.h"
#include "server/app/model/training_rows.h"
#include "server/report/model_report.h"
#include "server/report/notices.h"

namespace rankbound::server {
namespace {

// The last bits of exp and of sums vary by processor.
constexpr double kVerifyTolerance = 1e-6;
constexpr size_t kMostDifferences = 10;

// An edited certificate cannot be told from a file that is now read differently.
constexpr char kReadDifferently[] =
    "The model and the data are the certified ones. Unless the certificate was edited, the file "
    "can no longer be read exactly as release 0.1.0 read it: for example, a label such as "
    "\"unknown\" is now missing, and 7 and 7.0 are now one category. To certify again, train on "
    "this file again, or certify this model on rows that it never saw.";

constexpr char kMadeFromAFrame[] =
    "A certificate that Python made from a frame has the digest of the columns as they were sent, "
    "which no file has. To get one that a file verifies, train or certify on a saved file with the "
    "command.";

absl::StatusOr<std::vector<std::string>> DigestDifferences(
    const LoadedModel& loaded, const v1::VerifyCertificateRequest& request,
    const Backend& backend) {
  const v1::Certificate& certificate = loaded.file.certificate();
  const Collection<v1::Dataset> datasets(backend.resources, "datasets");
  std::vector<std::string> differences;
  const auto compare = [&](const char* what, const std::string& found, const std::string& named) {
    if (found == named) return;
    differences.push_back(
        fmt::format("The {} is not the one that was certified: its digest is {}.", what, found));
  };
  compare("model", loaded.digest(), certificate.model_digest());
  if (request.has_external_model() && differences.empty())
    compare("model's file", request.external_model().digest(), certificate.model_digest());
  if (!request.training_dataset().empty()) {
    RB_ASSIGN_OR_RETURN(const v1::Dataset training, datasets.Get(request.training_dataset()));
    compare("training table", training.digest(), certificate.caller_scores().training().digest());
  }
  RB_ASSIGN_OR_RETURN(const v1::Dataset data, datasets.Get(request.dataset()));
  compare("data", data.digest(), certificate.data().digest());
  if (data.digest() != certificate.data().digest() && loaded.file.version() == kModelVersion &&
      loaded.file.certificate_notes().file_name().empty())
    differences.emplace_back(kMadeFromAFrame);
  if (!request.holdout_dataset().empty()) {
    RB_ASSIGN_OR_RETURN(const v1::Dataset holdout, datasets.Get(request.holdout_dataset()));
    compare("hold-out file", holdout.digest(), certificate.holdout_digest());
  }
  return differences;
}

absl::Status CheckGivesWhatWasCertified(const v1::ModelFile& file,
                                        const v1::VerifyCertificateRequest& request) {
  const v1::Certificate& stored = file.certificate();
  if (stored.holdout_digest().empty() != request.holdout_dataset().empty()) {
    return InvalidArgument("this certificate used {} `holdout_dataset`",
                           stored.holdout_digest().empty() ? "no hold-out file; leave out"
                                                           : "a hold-out file; give it as");
  }
  if (stored.caller_scores().has_training() == request.training_dataset().empty()) {
    return InvalidArgument("this certificate was checked against {} `training_dataset`",
                           request.training_dataset().empty() ? "a training table; give it as"
                                                              : "no training table; leave out");
  }
  if (file.has_external_model() != request.has_external_model()) {
    return InvalidArgument("this certificate is for {} `external_model`",
                           file.has_external_model()
                               ? "a model that was made elsewhere; give its file as"
                               : "the model that it comes with; leave out");
  }
  return absl::OkStatus();
}

absl::StatusOr<Certified> RecomputeFromScores(const v1::Certificate& stored,
                                              const v1::VerifyCertificateRequest& request,
                                              const Backend& backend, Work& work) {
  RB_ASSIGN_OR_RETURN(const CertificatePlan plan, PlanOf(stored));
  if (plan.basis != Basis::kFixedModel || plan.version != kCurrentCertificateVersion)
    return InvalidArgument("its plan is not that of a model that was made elsewhere");
  RB_ASSIGN_OR_RETURN(LabelledData data,
                      ReadLabelledData(DatasetTable(request.dataset()), stored.data(),
                                       {{stored.caller_scores().column(), ReadAs::kNumber, true}},
                                       ReadMode::kScores, backend, work));
  SettleSubjects(data);
  *data.description.mutable_options() = stored.data().options();
  RB_ASSIGN_OR_RETURN(
      const ScoredTables tables,
      ScoredTables::Of(std::move(data), request.dataset(), request.training_dataset(),
                       stored.caller_scores(), backend, work));
  RB_ASSIGN_OR_RETURN(Certified certified, tables.Certify(plan, stored.model_digest(), work));
  if (stored.caller_scores().has_training()) {
    *certified.certificate.mutable_caller_scores()->mutable_training()->mutable_options() =
        stored.caller_scores().training().options();
  }
  return certified;
}

// Reads the tables with the options that the certificate records. Copies are found among all the
// columns that training saw, and version 1 did not look for them.
absl::StatusOr<Certified> Recompute(const LoadedModel& loaded,
                                    const v1::VerifyCertificateRequest& request,
                                    const Backend& backend, Work& work, Doubts& doubts) {
  const v1::Certificate& stored = loaded.file.certificate();
  if (loaded.file.has_external_model()) return RecomputeFromScores(stored, request, backend, work);
  RB_ASSIGN_OR_RETURN(const CertificatePlan plan, PlanOf(stored));
  const bool is_first_version = plan.version == kFirstCertificateVersion;
  const bool is_earlier = plan.version < kCurrentCertificateVersion;
  const bool takes_every_column =
      loaded.model.is_sparse() || (plan.is_from_training() && !is_first_version);
  const ReadMode mode = loaded.model.is_sparse() ? ReadMode::kSparse : ReadMode::kColumns;
  const auto settle = [&](LabelledData& read) {
    if (!is_earlier) SettleSubjects(read);
    if (is_earlier) read.description.clear_dropped_rows();
    return is_earlier && !is_first_version ? RemoveCopies(read, work) : absl::OkStatus();
  };
  RB_ASSIGN_OR_RETURN(
      LabelledData data,
      ReadLabelledData(DatasetTable(request.dataset()), stored.data(),
                       takes_every_column ? std::vector<WantedColumn>() : ColumnsOf(loaded.model),
                       mode, backend, work));
  RB_RETURN_IF_ERROR(settle(data));
  // They were used, over whatever the data set itself was uploaded with.
  *data.description.mutable_options() = stored.data().options();
  if (plan.basis == Basis::kFixedModel &&
      std::ranges::count(stored.assumption_ids(), kCopiesAreRecognised.id) > 0)
    RB_RETURN_IF_ERROR(RecogniseTrainingRows(loaded, data, work));
  std::optional<LabelledData> holdout;
  if (!request.holdout_dataset().empty()) {
    RB_ASSIGN_OR_RETURN(holdout, ReadHoldoutFile(request.holdout_dataset(), data, backend, work,
                                                 stored.holdout_digest()));
    RB_RETURN_IF_ERROR(settle(*holdout));
  }
  RB_ASSIGN_OR_RETURN(Certified certified,
                      CertifyOn(loaded.model, data, holdout ? &*holdout : nullptr, plan, work));
  if (is_earlier) {
    RB_ASSIGN_OR_RETURN(doubts, DoubtsAbout(loaded, plan, data, holdout ? *holdout : data, work));
  }
  return certified;
}

// What is verified: the numbers and the ids, without the sentences. Version 1 has no ids.
v1::Model WithoutWording(const v1::Certificate& certificate,
                         const google::protobuf::RepeatedPtrField<v1::TrainingBound>& bounds) {
  const auto strip = [&](auto& message) {
    message.clear_assumptions();
    if (certificate.version() == kFirstCertificateVersion) message.clear_assumption_ids();
  };
  v1::Model model;
  v1::Certificate& bare = *model.mutable_certificate() = certificate;
  strip(bare);
  bare.clear_training_bounds_note();
  bare.mutable_data()->clear_first_numbered_column();
  bare.mutable_data()->clear_last_numbered_column();
  if (bare.rank_criterion().has_uniform()) strip(*bare.mutable_rank_criterion()->mutable_uniform());
  if (bare.rank_criterion().has_corollary_7()) {
    bare.mutable_rank_criterion()->mutable_corollary_7()->clear_note();
  }
  for (v1::TrainingBound& bound : *model.mutable_training_bounds() = bounds) strip(bound);
  return model;
}

// Version 1 always is, so saying so would tell nothing.
bool IsWordedDifferently(const v1::Certificate& stored, const v1::Certificate& recomputed) {
  return stored.version() != kFirstCertificateVersion &&
         !std::equal(stored.assumptions().begin(), stored.assumptions().end(),
                     recomputed.assumptions().begin(), recomputed.assumptions().end());
}

std::vector<std::string> FigureDifferences(const v1::ModelFile& file, const Certified& recomputed) {
  std::string report;
  {
    google::protobuf::util::DefaultFieldComparator comparator;
    comparator.set_float_comparison(google::protobuf::util::DefaultFieldComparator::APPROXIMATE);
    comparator.SetDefaultFractionAndMargin(kVerifyTolerance, kVerifyTolerance);
    google::protobuf::util::MessageDifferencer differencer;
    differencer.set_field_comparator(&comparator);
    differencer.ReportDifferencesToString(&report);
    v1::Certificate certificate = recomputed.certificate;
    // No bound rests on it, and not every stored certificate has it.
    if (!file.certificate().has_auc_without_repeats()) certificate.clear_auc_without_repeats();
    differencer.Compare(WithoutWording(file.certificate(), file.training_bounds()),
                        WithoutWording(certificate, recomputed.training_bounds));
  }
  std::vector<std::string> differences;
  for (const absl::string_view line : absl::StrSplit(report, '\n', absl::SkipEmpty())) {
    if (differences.size() == kMostDifferences) break;
    differences.push_back("Stored -> recomputed, " + std::string(line.substr(0, 300)));
  }
  return differences;
}

}  // namespace

absl::StatusOr<v1::VerifyCertificateResponse> Models::VerifyCertificate(
    const v1::VerifyCertificateRequest& request, Work& work) {
  RB_ASSIGN_OR_RETURN(const LoadedModel loaded, ModelStore(backend_).Load(request.name(), work));
  const v1::Certificate& stored = loaded.file.certificate();
  if (!loaded.file.has_certificate()) {
    return InvalidArgument(
        "the model has no certificate; make one by certifying it on rows that it never saw");
  }
  if (stored.version() < kFirstCertificateVersion ||
      stored.version() > kCurrentCertificateVersion) {
    return InvalidArgument(
        "the certificate has version {}, and this rankbound verifies versions 1 to {}",
        stored.version(), kCurrentCertificateVersion);
  }
  RB_RETURN_IF_ERROR(CheckGivesWhatWasCertified(loaded.file, request));
  v1::VerifyCertificateResponse response;
  response.set_tolerance(kVerifyTolerance);
  RB_ASSIGN_OR_RETURN(std::vector<std::string> differences,
                      DigestDifferences(loaded, request, backend_));
  if (differences.empty()) {
    Doubts doubts;
    const absl::StatusOr<Certified> recomputed = Recompute(loaded, request, backend_, work, doubts);
    response.mutable_warnings()->Add(doubts.faults.begin(), doubts.faults.end());
    if (doubts.remark) response.add_warnings(*doubts.remark);
    response.set_is_in_doubt(!doubts.faults.empty());
    if (absl::IsInvalidArgument(recomputed.status()) ||
        absl::IsFailedPrecondition(recomputed.status())) {
      differences = {
          fmt::format("It cannot be recomputed: {}.", std::string(recomputed.status().message()))};
    } else {
      RB_RETURN_IF_ERROR(recomputed.status());
      differences = FigureDifferences(loaded.file, *recomputed);
      *response.mutable_certificate() = recomputed->certificate;
      if (differences.empty() && !response.is_in_doubt() &&
          IsWordedDifferently(stored, recomputed->certificate)) {
        response.add_warnings(fmt::format(
            "The certificate words its assumptions differently from this release. It assumes: {}",
            fmt::join(recomputed->certificate.assumptions(), " ")));
      }
    }
    if (!differences.empty() && stored.version() == kFirstCertificateVersion)
      differences.insert(differences.begin(), kReadDifferently);
  }
  if (auto missed = MissedGatesOf(loaded.file.certificate_notes()))
    response.add_warnings(*std::move(missed));
  response.set_verified(differences.empty());
  response.mutable_differences()->Add(differences.begin(), differences.end());
  DetailWarnings(response);
  response.set_summary(SummaryOf(response));
  return response;
}

}  // namespace rankbound::server
