#ifndef RANKBOUND_SERVER_APP_MODEL_MODEL_FILE_H_
#define RANKBOUND_SERVER_APP_MODEL_MODEL_FILE_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/certify/row_fingerprint.h"
#include "core/model/calibration.h"
#include "core/model/model.h"
#include "rankbound/v1/model_file.pb.h"

namespace rankbound::server {

inline constexpr int kModelVersion = 4;
inline constexpr int64_t kLargestModelFile = int64_t{256} << 20;

// A model file and the checked model in it.
struct LoadedModel {
  // How the table that the model was trained on was read. Files before version 3 say so only in
  // their certificate.
  const v1::CertifiedData& own_data() const {
    return file.training().has_data() ? file.training().data() : file.certificate().data();
  }

  std::string digest() const {
    return file.has_external_model() ? file.external_model().digest() : ModelDigest(model);
  }

  v1::ModelFile file;
  Model model;  // Empty if the file has an external model.
};

// Refuses an external model. `what` is such as "score rows".
absl::Status CheckCanRun(const LoadedModel& loaded, std::string_view what);
absl::Status CheckExternalModel(const v1::ExternalModel& external);
// The name of a file, which a request gives for a report.
absl::Status CheckFileName(std::string_view name);

// Any bytes are safe to pass. A certificate in the file is taken as it is, not verified.
absl::StatusOr<LoadedModel> ParseModelFile(std::string_view json, Work& work);

// Refuses what CheckModel does.
absl::StatusOr<Model> ModelOf(const v1::ModelFile& file);

v1::ModelFile FileOf(const v1::ExternalModel& external);
// With the format, version, features and ranker filled in.
v1::ModelFile FileOf(const Model& model);

std::optional<Calibration> CalibrationOf(const v1::ModelFile& file);

// Refuses numbers that are out of range.
absl::StatusOr<RowFingerprint> FingerprintOf(const v1::RowFingerprint& message);
v1::RowFingerprint FingerprintMessage(const RowFingerprint& fingerprint);

// Such as "RBF kernel, 57 features".
std::string ShapeOf(const Model& model);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MODEL_MODEL_FILE_H_
