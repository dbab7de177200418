#include "client/cpp/drift_client.h"

#include "client/cpp/calls.h"
#include "rankbound/v1/drift.grpc.pb.h"

namespace rankbound::client {

absl::StatusOr<v1::DriftResponse> DriftClient::Drift(const v1::DriftRequest& options,
                                                     ByteSource* table,
                                                     ByteSource* baseline) const {
  return internal::Upload(connection_, &v1::DriftService::Stub::DriftStream, options,
                          {{table, internal::kInTable}, {baseline, internal::kInBaseline}});
}

}  // namespace rankbound::client
