#include "server/app/model/models.h"

namespace rankbound::server {

Models::Models(const Backend& backend) : backend_(backend) {}
Models::~Models() = default;

absl::StatusOr<v1::Model> Models::Get(const v1::GetModelRequest&) {
  return absl::UnimplementedError("Get");
}

absl::StatusOr<v1::ListModelsResponse> Models::List(const v1::ListModelsRequest&) {
  return absl::UnimplementedError("List");
}

absl::Status Models::Delete(const v1::DeleteModelRequest&) {
  return absl::UnimplementedError("Delete");
}

absl::StatusOr<v1::Model> Models::Import(RequestStream<v1::ImportModelRequest>&, Work&) {
  return absl::UnimplementedError("Import");
}

absl::Status Models::Export(const v1::ExportModelRequest&, ResponseSink<v1::ExportModelResponse>) {
  return absl::UnimplementedError("Export");
}

absl::Status Models::Predict(RequestStream<v1::PredictRequest>&, ResponseSink<v1::PredictResponse>,
                             Work&) {
  return absl::UnimplementedError("Predict");
}

absl::StatusOr<v1::CertifyResponse> Models::Certify(const v1::CertifyRequest&, Work&) {
  return absl::UnimplementedError("Certify");
}

absl::StatusOr<v1::VerifyCertificateResponse> Models::VerifyCertificate(
    const v1::VerifyCertificateRequest&, Work&) {
  return absl::UnimplementedError("VerifyCertificate");
}

}  // namespace rankbound::server
