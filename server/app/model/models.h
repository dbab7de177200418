#ifndef RANKBOUND_SERVER_APP_MODEL_MODELS_H_
#define RANKBOUND_SERVER_APP_MODEL_MODELS_H_

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "rankbound/v1/model.pb.h"
#include "server/app/common/backend.h"
#include "server/app/common/stream.h"

namespace rankbound::server {

struct LoadedModel;

// The use cases of ModelService. Thread-safe.
class Models {
 public:
  explicit Models(const Backend& backend);
  ~Models();

  absl::StatusOr<v1::Model> Get(const v1::GetModelRequest& request);
  absl::StatusOr<v1::ListModelsResponse> List(const v1::ListModelsRequest& request, Work& work);
  absl::Status Delete(const v1::DeleteModelRequest& request);
  absl::StatusOr<v1::Model> Import(RequestStream<v1::ImportModelRequest>& requests, Work& work);
  absl::Status Export(const v1::ExportModelRequest& request,
                      ResponseSink<v1::ExportModelResponse> send);
  absl::Status Predict(RequestStream<v1::PredictRequest>& requests,
                       ResponseSink<v1::PredictResponse> send, Work& work);
  // The same with a model that the caller holds.
  absl::Status Predict(const LoadedModel& loaded, RequestStream<v1::PredictRequest>& requests,
                       ResponseSink<v1::PredictResponse> send, Work& work);
  absl::StatusOr<v1::CertifyResponse> Certify(const v1::CertifyRequest& request, Work& work);
  absl::StatusOr<v1::VerifyCertificateResponse> VerifyCertificate(
      const v1::VerifyCertificateRequest& request, Work& work);

 private:
  const Backend& backend_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MODEL_MODELS_H_
