#include <google/protobuf/util/field_comparator.h>
#include <google/protobuf/util/message_differencer.h>

#include "absl/strings/str_split.h"
#include "rankbound/v1/dataset.pb.h"
#include "server/app/model/certificate_message.h"
#include "server/app/model/model_store.h"
#include "server/app/model/models.h"

namespace rankbound::server {
namespace {

// The last bits of exp and of sums vary by processor.
constexpr double kVerifyTolerance = 1e-6;
constexpr size_t kMostDifferences = 10;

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
  compare("model", ModelDigest(loaded.model), certificate.model_digest());
  RB_ASSIGN_OR_RETURN(const v1::Dataset data, datasets.Get(request.dataset()));
  compare("data", data.digest(), certificate.data().digest());
  if (!request.holdout_dataset().empty()) {
    RB_ASSIGN_OR_RETURN(const v1::Dataset holdout, datasets.Get(request.holdout_dataset()));
    compare("hold-out file", holdout.digest(), certificate.holdout_digest());
  }
  return differences;
}

absl::StatusOr<Certified> Recompute(const LoadedModel& loaded,
                                    const v1::VerifyCertificateRequest& request,
                                    const Backend& backend, Work& work) {
  const v1::Certificate& stored = loaded.file.certificate();
  RB_ASSIGN_OR_RETURN(const CertificatePlan plan, PlanOf(stored));
  const ColumnChoice choice{ColumnsOf(loaded.model)};
  RB_ASSIGN_OR_RETURN(LabelledData data,
                      ReadLabelledData(request.dataset(), stored.data(), choice, backend, work));
  // They were used, over whatever the data set itself was uploaded with.
  *data.description.mutable_options() = stored.data().options();
  std::optional<LabelledData> holdout;
  if (!request.holdout_dataset().empty()) {
    RB_ASSIGN_OR_RETURN(
        holdout, ReadLabelledData(request.holdout_dataset(), stored.data(), choice, backend, work));
  }
  return CertifyOn(loaded.model, data, holdout ? &*holdout : nullptr, plan, work);
}

std::vector<std::string> FigureDifferences(const v1::ModelFile& file, const Certified& recomputed) {
  v1::Model sides[2];
  *sides[0].mutable_certificate() = file.certificate();
  *sides[0].mutable_training_bounds() = file.training_bounds();
  *sides[1].mutable_certificate() = recomputed.certificate;
  *sides[1].mutable_training_bounds() = recomputed.training_bounds;
  std::string report;
  {
    google::protobuf::util::DefaultFieldComparator comparator;
    comparator.set_float_comparison(google::protobuf::util::DefaultFieldComparator::APPROXIMATE);
    comparator.SetDefaultFractionAndMargin(kVerifyTolerance, kVerifyTolerance);
    google::protobuf::util::MessageDifferencer differencer;
    differencer.set_field_comparator(&comparator);
    differencer.ReportDifferencesToString(&report);
    differencer.Compare(sides[0], sides[1]);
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
    return InvalidArgument("the model has no certificate; make one with certify --out");
  }
  if (stored.version() != kCertificateVersion) {
    return InvalidArgument("the certificate has version {}, and this rankbound verifies version {}",
                           stored.version(), kCertificateVersion);
  }
  if (stored.holdout_digest().empty() != request.holdout_dataset().empty()) {
    return InvalidArgument("this certificate {} --holdout-file",
                           stored.holdout_digest().empty() ? "used no" : "needs its");
  }
  v1::VerifyCertificateResponse response;
  response.set_tolerance(kVerifyTolerance);
  RB_ASSIGN_OR_RETURN(std::vector<std::string> differences,
                      DigestDifferences(loaded, request, backend_));
  if (differences.empty()) {
    const absl::StatusOr<Certified> recomputed = Recompute(loaded, request, backend_, work);
    if (absl::IsInvalidArgument(recomputed.status())) {
      differences = {
          fmt::format("It cannot be recomputed: {}.", std::string(recomputed.status().message()))};
    } else {
      RB_RETURN_IF_ERROR(recomputed.status());
      differences = FigureDifferences(loaded.file, *recomputed);
      *response.mutable_certificate() = recomputed->certificate;
    }
  }
  response.set_verified(differences.empty());
  response.mutable_differences()->Add(differences.begin(), differences.end());
  response.set_summary(
      differences.empty()
          ? fmt::format("Verified: the model and the data are the certified ones, and every figure "
                        "agrees within {}. {}",
                        kVerifyTolerance, SummaryOf(response.certificate()))
          : "Not verified: the certificate does not follow from this model and this data.");
  return response;
}

}  // namespace rankbound::server
