#ifndef RANKBOUND_CLIENT_CPP_DRIFT_CLIENT_H_
#define RANKBOUND_CLIENT_CPP_DRIFT_CLIENT_H_

#include <utility>

#include "absl/status/statusor.h"
#include "client/cpp/byte_source.h"
#include "client/cpp/connection.h"
#include "rankbound/v1/drift.pb.h"

namespace rankbound::client {

// Tells whether two tables differ. They may have any size. Thread-safe.
class DriftClient {
 public:
  explicit DriftClient(Connection connection) : connection_(std::move(connection)) {}

  // A null table is one that `options` names as a data set.
  absl::StatusOr<v1::DriftResponse> Drift(const v1::DriftRequest& options, ByteSource* table,
                                          ByteSource* baseline) const;

 private:
  Connection connection_;
};

}  // namespace rankbound::client

#endif  // RANKBOUND_CLIENT_CPP_DRIFT_CLIENT_H_
