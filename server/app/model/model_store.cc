#include "server/app/model/model_store.h"

#include <algorithm>
#include "server/app/common/conversions.h"
#include "server/app/model/certificate_message.h"
#include "server/app/model/explanation_message.h"
#include "server/report/model_report.h"
#include "server/store/errors.h"

namespace rankbound::server {

absl::StatusOr<v1::Model> ModelStore::Prepare(std::string_view id, LoadedModel loaded,
                                              NewContent& content) const {
  v1::ModelFile& file = loaded.file;
  v1::Model record;
  RB_ASSIGN_OR_RETURN(*record.mutable_name(), Name(id));
  if (file.has_external_model()) {
    *record.mutable_external_model() = file.external_model();
    record.set_description(
        fmt::format("A model made elsewhere ({})", Quoted(file.external_model().file_name())));
  } else {
    record.set_description(file.description().empty()
                               ? fmt::format("Imported model ({})", ShapeOf(loaded.model))
                               : file.description());
  }
  record.set_digest(loaded.digest());
  record.set_allocated_certificate_notes(file.release_certificate_notes());
  record.set_allocated_certificate(file.release_certificate());
  record.mutable_training_bounds()->Swap(file.mutable_training_bounds());
  record.set_feature_count(loaded.model.feature_count());
  if (file.has_calibration()) *record.mutable_calibration() = file.calibration();
  if (file.has_training()) {
    *record.mutable_training() = file.training();
    record.mutable_warnings()->Swap(record.mutable_training()->mutable_warnings());
  }
  Explain(loaded, record);
  *record.mutable_create_time() = ToProto(backend_.now());
  record.set_summary(SummaryOf(record));
  RB_RETURN_IF_ERROR(content.Append(file.SerializeAsString()));
  return record;
}

absl::StatusOr<LoadedModel> ModelStore::Load(std::string_view name, Work& work) const {
  RB_ASSIGN_OR_RETURN(v1::Model record, Get(name));
  std::string bytes;
  RB_RETURN_IF_ERROR(ReadContent(name, [&](std::string_view chunk) {
    RB_RETURN_IF_ERROR(work.Reserve(8 * chunk.size(), "the model"));
    bytes += chunk;
    return absl::OkStatus();
  }));
  LoadedModel loaded;
  if (!loaded.file.ParseFromString(bytes)) return Damaged("the file of " + record.name());
  RB_ASSIGN_OR_RETURN(loaded.model, ModelOf(loaded.file));
  if (loaded.digest() != record.digest()) return Damaged("the file of " + record.name());
  // A certificate that was saved later may need a later layout.
  loaded.file.set_version(
      std::max(loaded.file.version(), std::min(record.certificate().version(), kModelVersion)));
  loaded.file.set_allocated_certificate(record.release_certificate());
  loaded.file.set_allocated_certificate_notes(record.release_certificate_notes());
  loaded.file.mutable_training_bounds()->Swap(record.mutable_training_bounds());
  return loaded;
}

absl::Status ModelStore::ReplaceCertificate(std::string_view name, const Certified& certified,
                                            v1::CertificateNotes notes) const {
  RB_ASSIGN_OR_RETURN(v1::Model record, Get(name));
  if (record.digest() != certified.certificate.model_digest())
    return Error(absl::StatusCode::kAborted, "{} was replaced meanwhile", record.name());
  *record.mutable_certificate() = certified.certificate;
  *record.mutable_training_bounds() = certified.training_bounds;
  *record.mutable_certificate_notes() = std::move(notes);
  record.set_certificate_imported(false);
  record.set_summary(SummaryOf(record));
  return backend_.resources.Commit({Change(Kind::kUpdate, record)});
}

}  // namespace rankbound::server
