#include "client/cpp/dataset_client.h"

#include "client/cpp/calls.h"
#include "rankbound/v1/dataset.grpc.pb.h"

namespace rankbound::client {

using internal::Length;
using DatasetStub = v1::DatasetService::Stub;

absl::StatusOr<v1::Dataset> DatasetClient::Upload(const v1::UploadDatasetRequest& options,
                                                  ByteSource& table) const {
  return internal::Upload(connection_, &DatasetStub::UploadDataset,
                          internal::WithRequestId(options), {{&table, internal::kInTable}});
}

absl::StatusOr<v1::Dataset> DatasetClient::Get(const std::string& name) const {
  return internal::Unary(connection_, Length::kShort, &DatasetStub::GetDataset,
                         internal::Named<v1::GetDatasetRequest>(name));
}

absl::StatusOr<v1::ListDatasetsResponse> DatasetClient::List() const {
  return internal::ListAll(connection_, &DatasetStub::ListDatasets);
}

absl::Status DatasetClient::Delete(const std::string& name) const {
  return internal::Unary(connection_, Length::kShort, &DatasetStub::DeleteDataset,
                         internal::Named<v1::DeleteDatasetRequest>(name))
      .status();
}

}  // namespace rankbound::client
