#include "client/cpp/model_client.h"

#include <thread>

#include "client/cpp/calls.h"
#include "rankbound/v1/model.grpc.pb.h"

namespace rankbound::client {

using internal::Length;
using ModelStub = v1::ModelService::Stub;

absl::StatusOr<v1::Model> ModelClient::Get(const std::string& name) const {
  return internal::Unary(connection_, Length::kShort, &ModelStub::GetModel,
                         internal::Named<v1::GetModelRequest>(name));
}

absl::StatusOr<v1::Model> ModelClient::Get(const v1::GetModelRequest& request) const {
  return internal::Unary(connection_, Length::kShort, &ModelStub::GetModel, request);
}

absl::StatusOr<v1::ListModelsResponse> ModelClient::List() const {
  return internal::ListAll(connection_, &ModelStub::ListModels);
}

absl::Status ModelClient::Delete(const std::string& name) const {
  return internal::Unary(connection_, Length::kShort, &ModelStub::DeleteModel,
                         internal::Named<v1::DeleteModelRequest>(name))
      .status();
}

absl::StatusOr<v1::Model> ModelClient::Import(const v1::ImportModelRequest& options,
                                              ByteSource& file) const {
  return internal::Upload(connection_, &ModelStub::ImportModel, internal::WithRequestId(options),
                          {{&file, std::mem_fn(&v1::ImportModelRequest::mutable_data)}});
}

absl::StatusOr<std::string> ModelClient::Export(const std::string& name) const {
  return Export(name, v1::MODEL_FORMAT_UNSPECIFIED);
}

absl::StatusOr<std::string> ModelClient::Export(const std::string& name,
                                                v1::ModelFormat format) const {
  auto request = internal::Named<v1::ExportModelRequest>(name);
  request.set_format(format);
  std::string file;
  const auto receive = [&](const v1::ExportModelResponse& piece) {
    file += piece.data();
    return absl::OkStatus();
  };
  const absl::Status status = internal::ServerStreaming(
      connection_, &ModelStub::ExportModel, request,
      absl::FunctionRef<absl::Status(const v1::ExportModelResponse&)>(receive), [&] {
        file.clear();
        return true;
      });
  if (!status.ok()) return status;
  return file;
}

absl::Status ModelClient::Predict(
    const v1::PredictRequest& options, ByteSource& table,
    absl::FunctionRef<absl::Status(const v1::PredictResponse&)> receive) const {
  bool received_any = false;
  const auto attempt = [&](grpc::ClientContext& context) {
    ModelStub stub(connection_.CurrentChannel());
    const auto stream = stub.PredictStream(&context);
    absl::Status status;
    std::thread writer([&] {
      status = internal::WriteAll(context, *stream, [&](internal::Send<v1::PredictRequest> send) {
        return internal::SendBytes(options, table, send, internal::kInTable);
      });
    });
    const absl::Status read = internal::ReadAll<v1::PredictResponse>(
        context, *stream, [&](const v1::PredictResponse& response) {
          received_any = true;
          return receive(response);
        });
    writer.join();
    status.Update(read);
    status.Update(internal::FromGrpc(stream->Finish()));
    return status;
  };
  return internal::Retry(connection_, Length::kGrowsWithData, attempt,
                         [&] { return !received_any && table.Rewind(); });
}

absl::StatusOr<v1::CertifyResponse> ModelClient::Certify(const v1::CertifyRequest& request) const {
  return internal::Unary(connection_, Length::kGrowsWithData, &ModelStub::Certify,
                         internal::WithRequestId(request));
}

absl::StatusOr<v1::VerifyCertificateResponse> ModelClient::VerifyCertificate(
    const v1::VerifyCertificateRequest& request) const {
  return internal::Unary(connection_, Length::kGrowsWithData, &ModelStub::VerifyCertificate,
                         request);
}

}  // namespace rankbound::client
