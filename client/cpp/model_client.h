#ifndef RANKBOUND_CLIENT_CPP_MODEL_CLIENT_H_
#define RANKBOUND_CLIENT_CPP_MODEL_CLIENT_H_

#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "client/cpp/byte_source.h"
#include "client/cpp/connection.h"
#include "rankbound/v1/model.pb.h"

namespace rankbound::client {

// Moves models to and from a server, scores rows and certifies. Thread-safe.
class ModelClient {
 public:
  explicit ModelClient(Connection connection) : connection_(std::move(connection)) {}

  absl::StatusOr<v1::Model> Get(const std::string& name) const;
  // The same with options, such as for a report.
  absl::StatusOr<v1::Model> Get(const v1::GetModelRequest& request) const;
  // Every page.
  absl::StatusOr<v1::ListModelsResponse> List() const;
  absl::Status Delete(const std::string& name) const;
  absl::StatusOr<v1::Model> Import(const v1::ImportModelRequest& options, ByteSource& file) const;
  // The bytes of the model file.
  absl::StatusOr<std::string> Export(const std::string& name) const;
  // The same in another format, such as ONNX.
  absl::StatusOr<std::string> Export(const std::string& name, v1::ModelFormat format) const;

  // `receive` gets the scores in order, on this thread, while `table` is read on another.
  absl::Status Predict(const v1::PredictRequest& options, ByteSource& table,
                       absl::FunctionRef<absl::Status(const v1::PredictResponse&)> receive) const;
  absl::StatusOr<v1::CertifyResponse> Certify(const v1::CertifyRequest& request) const;
  absl::StatusOr<v1::VerifyCertificateResponse> VerifyCertificate(
      const v1::VerifyCertificateRequest& request) const;

 private:
  Connection connection_;
};

}  // namespace rankbound::client

#endif  // RANKBOUND_CLIENT_CPP_MODEL_CLIENT_H_
