#ifndef RANKBOUND_CLIENT_CPP_DATASET_CLIENT_H_
#define RANKBOUND_CLIENT_CPP_DATASET_CLIENT_H_

#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "client/cpp/byte_source.h"
#include "client/cpp/connection.h"
#include "rankbound/v1/dataset.pb.h"

namespace rankbound::client {

// Stores tables on a server. Thread-safe.
class DatasetClient {
 public:
  explicit DatasetClient(Connection connection) : connection_(std::move(connection)) {}

  absl::StatusOr<v1::Dataset> Upload(const v1::UploadDatasetRequest& options,
                                     ByteSource& table) const;
  absl::StatusOr<v1::Dataset> Get(const std::string& name) const;
  // Every page.
  absl::StatusOr<v1::ListDatasetsResponse> List() const;
  absl::Status Delete(const std::string& name) const;

 private:
  Connection connection_;
};

}  // namespace rankbound::client

#endif  // RANKBOUND_CLIENT_CPP_DATASET_CLIENT_H_
